package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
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
	g := newGuest(t)
	d := g.daemon
	g.open(transferPage)
	first := g.asks("submit", "click", sendButton)
	expect.Equal(t, [3]string{first.Key, first.Session, first.Origin}, [3]string{g.name, "guest", at("shop", g.origin)})
	expect.Contains(t, jsonText(t, first), `Click \"Send\"`, "Amount: 10", "PIN: (filled)")
	g.refused(api.CodeForbidden, "approval.resolve", args{"id": first.ID, "decision": "once"})
	d.answer(t, first, "once")

	t.Log("it covers no other action, and not this one once the form has changed")
	g.asks("submit", "press", args{"selector": "#amount", "key": "Enter"})
	g.call("type", args{"selector": "#amount", "text": "00"})
	second := g.asks("submit", "click", sendButton)
	expect.Contains(t, jsonText(t, second), "Amount: 1000")
	d.answer(t, second, "deny")
	g.refused(api.CodeDenied, "click", sendButton)

	d.answer(t, g.asks("submit", "click", sendButton), "once")
	g.call("click", sendButton)
	g.asks("submit", "click", sendButton)
	expect.Equal(t, fmt.Sprint(g.reported()), "[sent 1000]")
	expect.Contains(t, d.cli(t, "audit", "--key", g.name), "submit asked", "submit denied", "submit approved once")
}

func TestAWaitingBatchGoesOnOnceApproved(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	g.open(transferPage)
	pending := inBackground(t.Context(), g.Client, api.Batch, api.BatchParams{Steps: []api.Step{
		{Command: "type", Params: []byte(`{"selector": "#amount", "text": "5", "submit": true}`)}, {Command: "click", Params: []byte(`{"selector": "#buy"}`)},
	}})
	request := g.daemon.awaitRequest(t, g.name)
	expect.Contains(t, g.daemon.cli(t, "approval", "list", "--owner"), request.ID, `Type "5" and press Enter`)
	g.daemon.cli(t, "approval", "resolve", request.ID, "once", "--owner")
	g.daemon.answer(t, g.daemon.awaitRequest(t, g.name), "deny")
	expect.Contains(t, wantFailure(t, <-pending, api.CodeDenied), "Step 2")
	expect.Equal(t, fmt.Sprint(g.reported()), "[sent 105]")
}

func TestAnUnansweredCallIsPendingAndItsIdempotencyKeyStaysFree(t *testing.T) {
	isSlow(t)
	t.Parallel()
	g := newGuest(t)
	g.open(transferPage)
	send := func() (httpHead, api.Response) {
		return g.daemon.post(t, commandRoute, g.Key, []byte(`{"command": "click", "params": {"selector": "#send"}, "session": "guest"}`), "Idempotency-Key", "one")
	}
	head, reply := send()
	wantRefusal(t, head, reply, http.StatusConflict, api.CodeConfirmationPending)
	g.daemon.answer(t, *reply.Error.Approval, "once")
	for range 2 {
		_, reply = send()
		expect.Equal(t, reply.OK, true)
	}
	expect.Equal(t, fmt.Sprint(g.reported()), "[sent 10]")
}

func TestGrantsAreForOneKeySiteAndKindAndSurviveARestart(t *testing.T) {
	t.Parallel()
	m := newMachine(t, debuggable)
	d := m.start(t, upHeadless...)
	g := d.guest(t)
	g.open(transferPage)
	pending := inBackground(t.Context(), g.Client, api.Click, clickSend)

	t.Log("the person answers in a window that agents neither see nor reach")
	tools := d.devtools(t)
	window := &ownBrowser{devtools: tools, popup: tools.attach("/requests.html")}
	window.shows("Amount: 10")
	window.shows(g.name)
	ids := (&person{tools, tools.attach("/background.js")}).does(`(await chrome.tabs.query({windowType: "popup"})).flatMap((tab) => [tab.id, tab.windowId])`).([]any)
	owner := d.owner("")
	expect.Equal(t, len(do(t, owner, api.WindowList, api.None{}).Windows), 1)
	expect.Equal(t, do(t, owner, api.TabGet, api.TabParams{}).URL, "about:blank")
	for _, command := range []string{"snapshot", "screenshot", "tab.activate", "tab.close"} {
		expect.Contains(t, m.cliFailure(t, "call", command, jsonText(t, args{"tabId": ids[0]}), "--owner"), "forbidden")
	}
	expect.Contains(t, m.cliFailure(t, "call", "window.focus", jsonText(t, args{"windowId": ids[1]}), "--owner"), "not_found")
	window.press("Always")
	expect.OK(t, <-pending)
	_, reply := d.post(t, commandRoute, g.Key, []byte(`{"command": "tab.create"}`), "Idempotency-Key", "before")
	expect.Equal(t, reply.OK, true)

	d.stop()
	d = m.start(t, upHeadless...)
	g.URL, g.daemon = d.URL, d
	_, reply = d.post(t, commandRoute, g.Key, []byte(`{"command": "tab.create"}`), "Idempotency-Key", "before")
	expect.Contains(t, wantFailure(t, reply.Error, api.CodeBrowserLost), "not repeated")
	url := g.page(transferPage)
	g.call("navigate", args{"url": at("other", url)})
	g.asks("submit", "click", sendButton)
	stranger := d.guest(t)
	stranger.call("navigate", args{"url": at("shop", url)})
	stranger.asks("submit", "click", sendButton)
	g.call("navigate", args{"url": at("shop", url)})
	g.call("click", sendButton)
	g.asks("pay", "click", args{"selector": "#buy"})

	expect.Contains(t, m.cli(t, "grant", "list", "--owner"), at("shop", g.origin)+"  submit")
	m.cli(t, "grant", "revoke", "shop.localhost", "--owner")
	g.asks("submit", "click", sendButton)
	m.cli(t, "grant", "set", "shop.localhost", "submit,pay", "--key", g.name, "--owner")
	g.call("click", args{"selector": "#buy"})
	m.cli(t, "keys", "revoke", g.name)
	expect.Lacks(t, m.cli(t, "grant", "list", "--owner"), g.name)
}

func TestAnUnattendedKeyActsUnaskedOnItsSitesAlone(t *testing.T) {
	t.Parallel()
	g := newGuest(t, "--unattended", "--sites", "Shop.Localhost")
	g.open(transferPage)
	g.call("click", sendButton)
	g.call("evaluate", args{"expression": "buy.click()"})
	g.expect("sent 10", "bought")
	g.refused(api.CodeForbidden, "navigate", args{"url": g.origin})
}

func TestTheConfigCanDenyAllAndCloseSitesToEveryKey(t *testing.T) {
	t.Parallel()
	config := "\ufeff[safety]\r\nconfirm = 'Deny'\r\ntrusted_sites = ['Shop.localhost']\r\ndeny_sites = ['https://bank.localhost/']\r\n[native]\r\nallow = ['true']\r\n"
	d := newMachine(t, config).start(t, upHeadless...)
	a := d.withKey(t, d.Key)
	a.call("navigate", args{"url": at("shop", a.page(transferPage))})
	a.call("click", sendButton)
	a.call("native_exec", args{"command": "true"})
	a.refused(api.CodeForbidden, "navigate", args{"url": at("www.bank", a.origin)})
	a.open(transferPage)
	a.refused(api.CodeDenied, "click", sendButton)
	t.Log("leaving the site does not make an agent that has read it trusted again")
	a.call("navigate", args{"url": "about:blank"})
	a.refused(api.CodeDenied, "native_exec", args{"command": "true"})
	d.cli(t, "grant", "set", "127.0.0.1", "native", "--owner")
	a.call("native_exec", args{"command": "true"})
}

func TestAnMCPClientAnswersOnlyWithTheOwnersLeave(t *testing.T) {
	t.Parallel()
	d := shared(t)
	for _, revision := range []string{"2026-07-28", "2025-06-18"} {
		c, name := d.issueKey(t)
		var asked []string
		action := "accept"
		options := &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			asked = append(asked, request.Params.Message)
			return &mcp.ElicitResult{Action: action}, nil
		}}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, options).
			Connect(t.Context(), d.withVariables("TABWIRE_KEY="+c.Key).mcpOverStdio(), &mcp.ClientSessionOptions{ProtocolVersion: revision})
		expect.OK(t, err)
		a := &agent{site: newSite(t), session: session}
		a.call("navigate", args{"url": at("shop", a.page(transferPage)), "session": "s"})
		click := args{"selector": "#send", "session": "s"}

		refusal := make(chan string)
		go func() { refusal <- a.try("click", click).text }()
		request := d.awaitRequest(t, name)
		forged, err := c.Send(t.Context(), api.Request{Command: "click", Params: []byte(jsonText(t, sendButton)), Session: "s", Answer: &api.Answer{ID: request.ID, Decision: "once"}})
		expect.OK(t, err)
		wantFailure(t, forged.Error, api.CodeForbidden)
		d.answer(t, request, "deny")
		expect.Contains(t, <-refusal, "denied")
		expect.Equal(t, len(asked), 0)

		d.cli(t, "grant", "set", "*", "answer", "--key", name, "--owner")
		a.call("click", click)
		action = "decline"
		a.refused(api.CodeDenied, "click", click)
		expect.Contains(t, strings.Join(asked, "|"), "shop.localhost", "Amount: 10", "|")
		a.expect("sent 10")
		expect.Equal(t, len(a.seen()), 1)
		a.call("tabs_close", args{"session": "s"})
		expect.OK(t, session.Close())
	}
}

func TestAHandoffResumesWhereThePersonLeftTheTab(t *testing.T) {
	t.Parallel()
	g := newGuest(t)
	home := g.page(`<h1>Welcome back</h1><script>did("home")</script>`)
	g.open(`<h1>Log in</h1><script>held().then(() => location = "` + at("shop", home) + `")</script>`)
	handoff := args{"message": "Please log in.", "timeout": 1}
	request := g.asks("handoff", "user.handoff", handoff)
	expect.Equal(t, [2]string{request.Action, request.Origin}, [2]string{"Please log in.", at("shop", g.origin)})
	g.release()
	g.expect("home")
	expect.Equal(t, g.asks("handoff", "user.handoff", handoff).ID, request.ID)
	g.daemon.answer(t, request, "once")
	expect.Contains(t, g.call("user.handoff", handoff), "Welcome back")

	declined := inBackground(t.Context(), g.Client, api.UserHandoff, api.UserHandoffParams{Message: "Solve this."})
	g.daemon.answer(t, g.daemon.awaitRequest(t, g.name), "deny")
	wantFailure(t, <-declined, api.CodeDenied)
	_, err := client.Do(t.Context(), g.daemon.owner(""), api.ApprovalResolve, api.Answer{ID: request.ID, Decision: "once"})
	wantFailure(t, err, api.CodeNotFound)
}
