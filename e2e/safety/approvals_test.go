package safety

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const transferPage = `<form onsubmit="did('sent ' + amount.value); return false"><label>Amount <input id=amount value=10></label>
	<label>PIN <input type=password value=hunter22></label><button id=send>Send</button></form><button id=buy onclick="did('bought')">Buy</button>`

var (
	sendButton = args{"selector": "#send"}
	clickSend  = api.ClickParams{Target: api.Target{Selector: "#send"}}
)

func TestAnAnswerHoldsForOneRetryOfThatExactAction(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	d := g.Daemon
	g.Open(transferPage)
	first := g.Asks("submit", "click", sendButton)
	expect.Equal(t, [3]string{first.Key, first.Session, first.Origin}, [3]string{g.Name, "guest", harness.OnHost("shop", g.Origin)})
	expect.Contains(t, harness.JSONText(t, first), `Click \"Send\"`, "Amount: 10", "PIN: (filled)")
	g.Refused(api.CodeForbidden, "approval.resolve", args{"id": first.ID, "decision": "once"})
	d.Answer(t, first, "once")

	t.Log("it covers no other action, and what goes is what was shown, although the form has changed")
	g.Call("type", args{"selector": "#amount", "text": "00"})
	g.Asks("submit", "press", args{"selector": "#amount", "key": "Enter"})
	g.Call("click", sendButton)
	second := g.Asks("submit", "click", sendButton)
	expect.Contains(t, harness.JSONText(t, second), "Amount: 1000")
	d.Answer(t, second, "deny")
	expect.Equal(t, g.Refused(api.CodeDenied, "click", sendButton).Outcome, api.OutcomeNotDone)
	expect.Equal(t, fmt.Sprint(g.Reported()), "[sent 10]")
	expect.Contains(t, d.CLI(t, "audit", "--key", g.Name), "submit asked", "submit denied", "submit approved once")
}

func TestAWaitingBatchGoesOnOnceApproved(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(transferPage)
	pending := harness.InBackground(t.Context(), g.Client, api.Batch, api.BatchParams{Steps: []api.Step{
		{Command: "type", Params: []byte(`{"selector": "#amount", "text": "5", "submit": true}`)}, {Command: "click", Params: []byte(`{"selector": "#buy"}`)},
	}})
	request := g.Daemon.AwaitRequest(t, g.Name)
	expect.Contains(t, g.Daemon.CLI(t, "approval", "list", "--owner"), request.ID, `Enter in "Amount"`, "Amount: 105")
	g.Daemon.CLI(t, "approval", "resolve", request.ID, "once", "--owner")
	g.Daemon.Answer(t, g.Daemon.AwaitRequest(t, g.Name), "deny")
	expect.Contains(t, harness.WantFailure(t, <-pending, api.CodeDenied), "Step 2")
	expect.Equal(t, fmt.Sprint(g.Reported()), "[sent 105]")
}

func TestAnUnansweredCallIsPendingAndItsIdempotencyKeyStaysFree(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(transferPage)
	send := func() (harness.HTTPHead, api.Response) {
		return g.Daemon.Post(t, harness.CommandRoute, g.Key, []byte(`{"command": "click", "params": {"selector": "#send"}, "session": "guest"}`), "Idempotency-Key", "one")
	}
	head, reply := send()
	harness.WantRefusal(t, head, reply, http.StatusConflict, api.CodeConfirmationPending)
	g.Daemon.Answer(t, *reply.Error.Approval, "once")
	for range 2 {
		_, reply = send()
		expect.Equal(t, reply.OK, true)
	}
	expect.Equal(t, fmt.Sprint(g.Reported()), "[sent 10]")
}

func TestGrantsAreForOneKeySiteAndKindAndSurviveARestart(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, harness.DebuggableConfig)
	d := m.Start(t, harness.UpHeadless...)
	g := d.Guest(t)
	g.Open(transferPage)
	pending := harness.InBackground(t.Context(), g.Client, api.Click, clickSend)

	t.Log("the person answers in a window that agents neither see nor reach")
	tools := d.Devtools(t)
	window := &harness.PopupWindow{Devtools: tools, Popup: tools.Attach("/requests.html")}
	window.Shows("Amount: 10")
	window.Shows(g.Name)
	ids := (&harness.Person{Devtools: tools, Worker: tools.Attach("/background.js")}).Does(`(await chrome.tabs.query({windowType: "popup"})).flatMap((tab) => [tab.id, tab.windowId])`).([]any)
	owner := d.Owner("")
	expect.Equal(t, len(harness.Do(t, owner, api.WindowList, api.None{}).Windows), 1)
	expect.Equal(t, harness.Do(t, owner, api.TabGet, api.TabParams{}).URL, "about:blank")
	for _, command := range []string{"snapshot", "screenshot", "tab.activate", "tab.close"} {
		expect.Contains(t, m.CLIFailure(t, "call", command, harness.JSONText(t, args{"tabId": ids[0]}), "--owner"), "forbidden")
	}
	expect.Contains(t, m.CLIFailure(t, "call", "window.focus", harness.JSONText(t, args{"windowId": ids[1]}), "--owner"), "not_found")
	window.Press("Always")
	expect.OK(t, <-pending)
	_, reply := d.Post(t, harness.CommandRoute, g.Key, []byte(`{"command": "tab.create"}`), "Idempotency-Key", "before")
	expect.Equal(t, reply.OK, true)

	d.Stop()
	d = m.Start(t, harness.UpHeadless...)
	g.URL, g.Daemon = d.URL, d
	_, reply = d.Post(t, harness.CommandRoute, g.Key, []byte(`{"command": "tab.create"}`), "Idempotency-Key", "before")
	expect.Contains(t, harness.WantFailure(t, reply.Error, api.CodeBrowserLost), "not repeated")
	url := g.Page(transferPage)
	g.Call("navigate", args{"url": harness.OnHost("other", url)})
	g.Asks("submit", "click", sendButton)
	stranger := d.Guest(t)
	stranger.Call("navigate", args{"url": harness.OnHost("shop", url)})
	stranger.Asks("submit", "click", sendButton)
	g.Call("navigate", args{"url": harness.OnHost("shop", url)})
	g.Call("click", sendButton)
	g.Asks("pay", "click", args{"selector": "#buy"})

	expect.Contains(t, m.CLI(t, "grant", "list", "--owner"), harness.OnHost("shop", g.Origin)+"  submit")
	m.CLI(t, "grant", "revoke", "shop.localhost", "--owner")
	g.Asks("submit", "click", sendButton)
	m.CLI(t, "grant", "set", "shop.localhost", "submit,pay", "--key", g.Name, "--owner")
	g.Call("click", args{"selector": "#buy"})
	m.CLI(t, "keys", "revoke", g.Name)
	expect.Lacks(t, m.CLI(t, "grant", "list", "--owner"), g.Name)
}

func TestAnUnattendedKeyActsUnaskedOnItsSitesAlone(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t, "--unattended", "--sites", "Shop.Localhost")
	g.Open(transferPage)
	g.Call("click", sendButton)
	g.Call("evaluate", args{"expression": "buy.click()"})
	g.Expect("sent 10", "bought")
	g.Refused(api.CodeForbidden, "navigate", args{"url": g.Origin})
}

func TestTheConfigCanDenyAllAndCloseSitesToEveryKey(t *testing.T) {
	t.Parallel()
	config := "\ufeff[safety]\r\nconfirm = 'Deny'\r\ntrusted_sites = ['Shop.localhost']\r\ndeny_sites = ['https://bank.localhost/']\r\n[native]\r\nallow = ['true']\r\n"
	d := harness.NewMachine(t, config).Start(t, harness.UpHeadless...)
	a := d.WithKey(t, d.Key)
	a.Call("navigate", args{"url": harness.OnHost("shop", a.Page(transferPage))})
	a.Call("click", sendButton)
	a.Call("native_exec", args{"command": "true"})
	a.Refused(api.CodeForbidden, "navigate", args{"url": harness.OnHost("www.bank", a.Origin)})
	a.Open(transferPage)
	a.Refused(api.CodeDenied, "click", sendButton)
	t.Log("leaving the site does not make an agent that has read it trusted again")
	a.Call("navigate", args{"url": "about:blank"})
	a.Refused(api.CodeDenied, "native_exec", args{"command": "true"})
	d.CLI(t, "grant", "set", "127.0.0.1", "native", "--owner")
	a.Call("native_exec", args{"command": "true"})
}

func TestAnMCPClientAnswersOnlyWithTheOwnersLeave(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	for _, revision := range []string{"2026-07-28", "2025-06-18"} {
		c, name := d.IssueKey(t)
		var asked []string
		action := "accept"
		options := &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked = append(asked, request.Params.Message)
			return &mcp.ElicitResult{Action: action}, nil
		}}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, options).
			Connect(t.Context(), d.WithVariables("TABWIRE_KEY="+c.Key).MCPOverStdio(), &mcp.ClientSessionOptions{ProtocolVersion: revision})
		expect.OK(t, err)
		a := &harness.Agent{Site: harness.NewSite(t), Session: session}
		a.Call("navigate", args{"url": harness.OnHost("shop", a.Page(transferPage)), "session": "s"})
		click := args{"selector": "#send", "session": "s"}

		refusal := make(chan string)
		go func() { refusal <- a.Try("click", click).Text }()
		request := d.AwaitRequest(t, name)
		forged, err := c.Send(t.Context(), api.Request{Command: "click", Params: []byte(`{"name": "Send"}`), Session: "s", Answer: &api.Answer{ID: request.ID, Decision: "once"}})
		expect.OK(t, err)
		harness.WantFailure(t, forged.Error, api.CodeForbidden)
		d.Answer(t, request, "deny")
		expect.Contains(t, <-refusal, "denied")
		expect.Equal(t, len(asked), 0)

		d.CLI(t, "grant", "set", "*", "answer", "--key", name, "--owner")
		a.Call("click", click)
		action = "decline"
		a.Refused(api.CodeDenied, "click", click)
		expect.Contains(t, strings.Join(asked, "|"), "shop.localhost", "Amount: 10", "|")
		a.Expect("sent 10")
		expect.Equal(t, len(a.Seen()), 1)
		a.Call("tabs_close", args{"session": "s"})
		expect.OK(t, session.Close())
	}
}

func TestAHandoffResumesWhereThePersonLeftTheTab(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	home := g.Page(`<h1>Welcome back</h1><script>saw("home")</script>`)
	g.Open(`<h1>Log in</h1><script>held().then(() => location = "` + harness.OnHost("shop", home) + `")</script>`)
	handoff := args{"message": "Please log in.", "timeout": 1}
	request := g.Asks("handoff", "user.handoff", handoff)
	expect.Equal(t, [2]string{request.Action, request.Origin}, [2]string{"Please log in.", harness.OnHost("shop", g.Origin)})
	g.Release()
	g.Expect("home")
	expect.Equal(t, g.Asks("handoff", "user.handoff", handoff).ID, request.ID)
	g.Daemon.Answer(t, request, "once")
	expect.Contains(t, g.Call("user.handoff", handoff), "Welcome back")

	declined := harness.InBackground(t.Context(), g.Client, api.UserHandoff, api.UserHandoffParams{Message: "Solve this."})
	g.Daemon.Answer(t, g.Daemon.AwaitRequest(t, g.Name), "deny")
	harness.WantFailure(t, <-declined, api.CodeDenied)
	_, err := client.Do(t.Context(), g.Daemon.Owner(""), api.ApprovalResolve, api.Answer{ID: request.ID, Decision: "once"})
	harness.WantFailure(t, err, api.CodeNotFound)
}

func TestASuspendedBatchRepeatsNoStepAndLeavesItsTabFree(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	g.Open(transferPage)
	batch := args{"steps": []args{
		{"command": "type", "params": args{"selector": "#amount", "text": "5"}},
		{"command": "form.fill", "params": args{"fields": []args{{"label": "PIN", "value": "4711"}}}},
		{"command": "click", "params": sendButton},
	}}
	first := g.Asks("submit", "batch", batch)
	expect.Contains(t, g.Call("snapshot", nil), `value=\"105\"`)
	expect.Equal(t, g.Asks("submit", "batch", batch).ID, first.ID)

	g.Call("type", args{"selector": "#amount", "text": "0"})
	g.Daemon.Answer(t, first, "once")
	expect.Contains(t, g.Call("batch", batch), `"outcome":"done"`)
	expect.Equal(t, fmt.Sprint(g.Reported()), "[sent 105]")
}

func TestARequestIsWithdrawnWithItsTabOrItsSession(t *testing.T) {
	t.Parallel()
	g := harness.NewGuest(t)
	for _, end := range []string{"tab.close", "session.end"} {
		g.Open(transferPage)
		asked := g.Asks("submit", "click", sendButton)
		g.Call(end, nil)
		expect.Eventually(t, "the request is gone after "+end, func() bool {
			return !strings.Contains(g.Daemon.CLI(t, "approval", "list", "--owner"), asked.ID)
		})
	}
	expect.Equal(t, fmt.Sprint(g.Reported()), "[]")
}
