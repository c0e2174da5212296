// Package gate is the one path of every call: authorize, count, decode, run, audit.
package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/url"
	"runtime/debug"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/command"
	"github.com/tabwire/tabwire/internal/config"
	"github.com/tabwire/tabwire/internal/home"
	"github.com/tabwire/tabwire/internal/store"
	"github.com/tabwire/tabwire/internal/words"
)

const (
	maxDepth       = 4
	maxSessionName = 100
)

// Gate runs calls.
type Gate struct {
	Catalog command.Catalog
	Store   *store.Store
	Config  config.Config
	Log     *slog.Logger
}

// Dispatch runs a call, and always replies.
func (g *Gate) Dispatch(ctx context.Context, call *command.Call) api.Response {
	record := newRecord(call)
	var row int64
	var result json.RawMessage
	entry, run, err := g.admit(call)
	if entry.Name != "" {
		record.Command = entry.Name
	}
	// What changes anything is on record before it happens.
	if err == nil && !entry.ReadOnly {
		if row, err = g.Store.Audit(record); err != nil {
			err = fmt.Errorf("the call was refused because its audit record cannot be written: %w", err)
		}
	}
	if err == nil {
		result, err = g.run(ctx, run)
	}
	record.Site = siteOf(call.URL)
	return g.conclude(row, record, result, err)
}

// Note records something that a door did or refused by itself, such as a request without a key.
func (g *Gate) Note(call *command.Call, err error) api.Response {
	return g.conclude(0, newRecord(call), nil, err)
}

func newRecord(call *command.Call) store.Record {
	return store.Record{
		Time: time.Now(), CallID: "cmd_" + home.RandomHex()[:16], Key: call.Principal.Name,
		Session: words.Clip(call.Session, maxSessionName), Command: words.Clip(call.Command, 30), Outcome: "started",
	}
}

func (g *Gate) admit(call *command.Call) (entry command.Entry, run command.Run, err error) {
	entry, unknown := g.Catalog.Find(call.Command)
	if call.Depth == 0 {
		err = call.Principal.Spend()
	}
	switch {
	case err != nil:
	case unknown != nil:
		err = unknown
	case call.Depth > maxDepth:
		err = api.Errorf(api.CodeBadRequest, "Calls are nested more than %d deep.", maxDepth).WithHint("Put the steps in one batch.")
	case len(call.Session) > maxSessionName:
		err = api.Errorf(api.CodeBadRequest, "A session's name is at most %d bytes.", maxSessionName).WithHint("Use a shorter one.")
	case entry.Scope == api.ScopeEvaluate && !g.Config.Safety.Evaluate:
		err = api.Errorf(api.CodeForbidden, "The owner has switched evaluate off.").WithHint("Use snapshot, query and the actions instead.")
	case entry.Scope != "":
		err = call.Principal.Need(entry.Scope)
	}
	if err == nil {
		run, err = entry.Decode(call)
	}
	return entry, run, err
}

func (g *Gate) run(ctx context.Context, run command.Run) (encoded json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			g.Log.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = api.Errorf(api.CodeInternal, "Tabwire failed: %v", cause).WithHint("This is a bug. The daemon's log has the details.")
		}
	}()
	result, err := run(ctx)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(result)
	return bytes.TrimSpace(out.Bytes()), err
}

func (g *Gate) conclude(row int64, record store.Record, result json.RawMessage, err error) api.Response {
	record.Outcome, record.Duration = "ok", time.Since(record.Time).Milliseconds()
	response := api.Response{ID: record.CallID, OK: err == nil, Result: result, Error: api.AsError(err), Duration: record.Duration}
	if err != nil {
		record.Outcome = string(response.Error.Code)
	}
	var auditErr error
	if row != 0 {
		auditErr = g.Store.FinishAudit(row, record)
	} else {
		_, auditErr = g.Store.Audit(record)
	}
	if auditErr != nil {
		g.Log.Error("audit record lost", "id", record.CallID, "command", record.Command, "error", auditErr)
	}
	if record.Outcome == string(api.CodeInternal) {
		g.Log.Error("call failed", "id", record.CallID, "command", record.Command, "error", response.Error.Message)
	}
	return response
}

// siteOf keeps a URL's origin alone, since paths and queries can hold secrets.
func siteOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" && parsed.Scheme != "file" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}
