package soak

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// isSoak picks the full size of the tests under load and under faults. In either size they do not
// run in parallel, since they would starve the other tests.
var isSoak = os.Getenv("TABWIRE_SOAK") == "1"

func sized[T any](quick, soak T) T {
	if isSoak {
		return soak
	}
	return quick
}

// send is client.Do for a caller that needs the reply's id.
func send[P, R any](ctx context.Context, c *client.Client, command api.Def[P, R], params P) (id string, result R, err error) {
	encoded, err := json.Marshal(params)
	if err != nil {
		return "", result, err
	}
	response, err := c.Send(ctx, api.Request{Command: command.Name, Params: encoded})
	if err != nil {
		return "", result, err
	}
	if response.Error != nil {
		return response.ID, result, response.Error
	}
	err = json.Unmarshal(response.Result, &result)
	return response.ID, result, err
}

type auditRecord struct{ ID, Session, Command, Outcome string }

// auditTrail is the whole audit record, by id.
type auditTrail map[string]auditRecord

func readAuditTrail(t *testing.T, m *harness.Machine) auditTrail {
	t.Helper()
	trail := auditTrail{}
	for line := range strings.Lines(m.CLI(t, "audit", "--json", "--limit", "-1")) {
		var record auditRecord
		expect.OK(t, json.Unmarshal([]byte(line), &record))
		if _, isTaken := trail[record.ID]; isTaken {
			t.Fatalf("two audit records have the id %s", record.ID)
		}
		trail[record.ID] = record
	}
	return trail
}

func (trail auditTrail) count(matches func(auditRecord) bool) (count int) {
	for _, record := range trail {
		if matches(record) {
			count++
		}
	}
	return count
}

// wantSuccesses fails unless the ids of these replies differ, and each is on record as a success.
func (trail auditTrail) wantSuccesses(t *testing.T, ids []string) {
	t.Helper()
	seen := map[string]bool{}
	for _, id := range ids {
		if seen[id] {
			t.Fatalf("two replies have the id %s", id)
		}
		seen[id] = true
		if trail[id].Outcome != "ok" {
			t.Fatalf("the call %s was acknowledged, but its audit record is %+v", id, trail[id])
		}
	}
}
