package soak

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestUnderFaultsAnActionThatCannotBeAuditedIsRefused(t *testing.T) {
	t.Parallel()
	s, d := harness.NewSite(t), harness.NewMachine(t, "").Start(t, harness.UpHeadless...)
	c := d.Owner("agent")
	page := s.Page(`<script>const clicks = []</script><body onclick="clicks.push(event.target.id)"><button id=refused>A</button><button id=allowed>B</button>`)
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: page})
	db, err := sql.Open("sqlite", filepath.Join(d.Home, "tabwire.db")+"?_pragma=busy_timeout(60000)")
	expect.OK(t, err)
	defer db.Close()

	_, err = db.Exec(`CREATE TRIGGER unwritable BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'the disk is full'); END`)
	expect.OK(t, err)
	_, _, err = send(t.Context(), c, api.Click, api.ClickParams{Target: api.Target{Selector: "#refused"}})
	if err == nil || failureKind(err) != string(api.CodeInternal) || !strings.Contains(err.Error(), "audit record cannot be written") {
		t.Fatalf("the click should be refused for its audit record, but got: %v", err)
	}

	_, err = db.Exec(`DROP TRIGGER unwritable`)
	expect.OK(t, err)
	id, _, err := send(t.Context(), c, api.Click, api.ClickParams{Target: api.Target{Selector: "#allowed"}})
	expect.OK(t, err)
	expect.Equal(t, harness.ScriptValue(t, c, "clicks"), `["allowed"]`)
	readAuditTrail(t, d.Machine).wantSuccesses(t, []string{id})
}
