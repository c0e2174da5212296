package approval

import (
	"context"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/dev/expect"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

const order = `{"steps": [{"command": "hover", "params": {"name": "Menu"}}, {"command": "click", "params": {"name": "Pay", "timeout": 9}}]}`

// shop is a gate whose clicks need approval. It notes what has been done.
type shop struct {
	*Approvals
	t    *testing.T
	gate *gate.Gate
	done []string
}

func inShop(t *testing.T, test func(*shop)) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
		expect.OK(t, err)
		defer db.Close()
		settings, err := config.Follow(filepath.Join(t.TempDir(), "config.toml"))
		expect.OK(t, err)
		g := &gate.Gate{Config: settings, Catalog: gate.Catalog{}, Store: db, Events: new(events.Bus), Log: slog.New(slog.DiscardHandler)}
		s := &shop{Approvals: &Approvals{Config: settings, Store: db, Events: g.Events, OnChange: func() {}, OnPageGrants: func() {}}, t: t, gate: g}
		s.Register(g.Catalog)
		gate.Handle(g.Catalog, api.Batch, g.Batch)
		gate.Handle(g.Catalog, api.Hover, func(_ context.Context, _ *gate.Call, p api.HoverParams) (none api.ActionResult, _ error) {
			s.done = append(s.done, p.Name)
			return none, nil
		})
		gate.Handle(g.Catalog, api.Click, func(ctx context.Context, call *gate.Call, p api.ClickParams) (none api.ActionResult, err error) {
			if err = s.Need(ctx, call, Question{Approval: api.Approval{Kind: "pay", Origin: "https://shop.test"}}); err == nil {
				s.done = append(s.done, p.Name)
			}
			return none, err
		})
		test(s)
		g.Expire(time.Now().Add(time.Hour))
	})
}

func callOf(command, params string) *gate.Call {
	return &gate.Call{Request: api.Request{Command: command, Params: json.RawMessage(params), Session: "s"}, Principal: access.LocalAgent()}
}

func (s *shop) send(command, params string) *api.Error {
	return s.gate.Dispatch(s.t.Context(), callOf(command, params)).Error
}

func (s *shop) waiting() []api.Approval {
	synctest.Wait()
	open, err := gate.Do(s.t.Context(), s.gate, access.Owner(), api.ApprovalList, api.None{})
	expect.OK(s.t, err)
	return open.Approvals
}

func (s *shop) answer(decision string) {
	_, err := gate.Do(s.t.Context(), s.gate, access.Owner(), api.ApprovalResolve, api.Answer{ID: s.waiting()[0].ID, Decision: decision})
	expect.OK(s.t, err)
	synctest.Wait()
}

func TestABatchGoesOnFromTheStepThatWaitsOnceItsCallerIsBack(t *testing.T) {
	inShop(t, func(s *shop) {
		first := s.send("batch", order)
		expect.Failure(t, first, api.CodeConfirmationPending, "Step 2 of 2 (click) waits")
		expect.Equal(t, len(first.Result.Steps), 2)
		expect.Equal(t, s.send("batch", order), first)
		s.answer("once")
		expect.Equal(t, s.done, []string{"Menu"})
		expect.Equal(t, s.send("batch", order), nil)
		expect.Equal(t, s.done, []string{"Menu", "Pay"})
		expect.Failure(t, s.send("batch", order), api.CodeConfirmationPending)
		expect.Equal(t, s.done, []string{"Menu", "Pay", "Menu"})
	})
}

func TestTheStepThatWaitsMayBeSentAloneAndIsDoneOnce(t *testing.T) {
	for _, decision := range []string{"once", "always"} {
		inShop(t, func(s *shop) {
			expect.Failure(t, s.send("batch", order), api.CodeConfirmationPending)
			s.answer(decision)
			expect.Equal(t, s.send("click", `{"timeout": 5000, "name": "Pay"}`), nil)
			expect.Equal(t, s.done, []string{"Menu", "Pay"})
			t.Log("the same batch is then a new one, and not the rest of the old")
			_ = s.send("batch", order)
			expect.Equal(t, s.done[2], "Menu")
		})
	}
}

func TestARequestGoesWithTheCallThatWaitsForIt(t *testing.T) {
	inShop(t, func(s *shop) {
		expect.Failure(t, s.send("batch", order), api.CodeConfirmationPending)
		other := callOf("session.end", "")
		other.Session = "other"
		s.gate.EndSession(other)
		expect.Equal(t, len(s.waiting()), 1)
		s.gate.EndSession(callOf("session.end", ""))
		expect.Equal(t, len(s.waiting()), 0)
		expect.Equal(t, s.done, []string{"Menu"})
	})
}

func TestACallerWhoWaitsIsToldOfTheRequestAndWaitsUntilItExpires(t *testing.T) {
	inShop(t, func(s *shop) {
		asked, ended := 0, make(chan *api.Error)
		wait := func() {
			call := callOf("batch", order)
			call.Tree = &gate.CallTree{OnAsk: func(api.Approval) { asked++ }}
			ended <- s.gate.Dispatch(s.t.Context(), call).Error
		}
		go wait()
		time.Sleep(lifetime - time.Second)
		s.answer("once")
		expect.Equal(t, <-ended, nil)
		go wait()
		expect.Failure(t, <-ended, api.CodeConfirmationPending)
		expect.Equal(t, [2]int{asked, len(s.waiting())}, [2]int{2, 0})
		expect.Equal(t, s.done, []string{"Menu", "Pay", "Menu"})
	})
}

func TestAGrantThatIsRevokedBeforeTheCallerIsBackLetsNothingThrough(t *testing.T) {
	inShop(t, func(s *shop) {
		expect.Failure(t, s.send("batch", order), api.CodeConfirmationPending)
		s.answer("always")
		_, err := gate.Do(s.t.Context(), s.gate, access.Owner(), api.GrantRevoke, api.GrantRevokeParams{Origin: "shop.test"})
		expect.OK(t, err)
		expect.Failure(t, s.send("batch", order), api.CodeConfirmationPending)
		expect.Equal(t, s.done, []string{"Menu"})
	})
}
