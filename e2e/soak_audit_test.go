package e2e

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestUnderFaultsAnActionThatCannotBeAuditedIsRefused(t *testing.T) {
	t.Parallel()
	s, d := newSite(t), newMachine(t, "").start(t, upHeadless...)
	c := d.owner("agent")
	page := s.page(`<script>const clicks = []</script><body onclick="clicks.push(event.target.id)"><button id=refused>A</button><button id=allowed>B</button>`)
	do(t, c, api.Navigate, api.NavigateParams{URL: page})
	db, err := sql.Open("sqlite", filepath.Join(d.home, "tabwire.db")+"?_pragma=busy_timeout(60000)")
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
	expect.Equal(t, scriptValue(t, c, "clicks"), `["allowed"]`)
	d.auditTrail(t).wantSuccesses(t, []string{id})
}
