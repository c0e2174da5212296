package soak

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const noisyPage = `<input type=file aria-label=File onchange="files[0].arrayBuffer().then((data) => crypto.subtle.digest('SHA-256', data)).then((sum) => did(new Uint8Array(sum).toHex()))">
	<canvas id=noise width=800 height=600></canvas><script>
	const image = new ImageData(800, 600); image.data.forEach((_, i) => image.data[i] = i % 4 === 3 ? 255 : Math.random() * 256); noise.getContext("2d").putImageData(image, 0, 0)</script>`

func TestAnotherNodesBrowserIsUsedWithinBothKeysRights(t *testing.T) {
	t.Parallel()
	url, s := startNATS(t, "").Nats[0], harness.NewSite(t)
	laptop, cloud := startNode(t, harness.UpHeadless, "laptop", url), startNode(t, harness.ServeOnLoopback, "cloud", url)
	const browser = "laptop/chromium-managed"
	owner := on(browser, cloud.Owner("work"))

	t.Log("joining shares nothing")
	expect.Contains(t, cloud.CLI(t, "fleet", "nodes"), "this node", "laptop (", "no key")
	expect.Equal(t, browsersOf(t, cloud.Owner("")), "")
	expect.Contains(t, harness.SendText(t, owner, "tab.list", args{}), "forbidden", "[fleet.keys]")
	cloud.takeKey(t, laptop, "--scopes", "read,act,evaluate", "--deny-sites", "bank.localhost", "--sites", "*", "--unattended")
	expect.Equal(t, browsersOf(t, cloud.Owner("")), browser)

	t.Log("by MCP, with what is larger than a message of NATS's")
	a := harness.AgentOn(t, cloud.MCPOverStdio(), "")
	expect.Contains(t, a.Call("browser_list", args{}), browser, "labels=chromium,managed")
	a.Call("browser_use", args{"name": "laptop/"})
	expect.Contains(t, a.Call("navigate", args{"url": s.Page(noisyPage)}), "File")
	content, path := make([]byte, 3<<20), filepath.Join(t.TempDir(), "large.bin")
	rand.Read(content)
	expect.OK(t, os.WriteFile(path, content, 0o600))
	a.Call(api.FileSet.Tool, args{"selector": "input", "paths": []string{path}})
	s.Expect(fmt.Sprintf("%x", sha256.Sum256(content)))
	harness.Do(t, owner, api.Navigate, api.NavigateParams{URL: s.Page(noisyPage)})
	shot := harness.Do(t, owner, api.Screenshot, api.ScreenshotParams{FullPage: true})
	_, err := png.Decode(bytes.NewReader(shot.Data))
	expect.OK(t, err)
	expect.Equal(t, len(shot.Data) > 1<<20, true)

	t.Log("the owning node's rules hold for the other node's owner")
	shop, bank := harness.OnHost("shop", s.Page(`<form method=post action=/did><button>Send</button></form>`)), harness.OnHost("bank", s.Page("<p>Bank"))
	expect.Contains(t, harness.SendText(t, owner, "navigate", args{"url": bank}), "forbidden")
	expect.Contains(t, harness.SendText(t, owner, "cookie.get", args{"url": shop}), "forbidden", `"cloud" lacks`)
	expect.Contains(t, harness.SendText(t, owner, "approval.list", args{}), "forbidden", "admin")

	t.Log("and the caller's own key narrows them, also in a batch and in its events")
	narrow, name := cloud.IssueKey(t, "--scopes", "read,act", "--sites", "shop.localhost")
	awaitEvent := followEvents(t, narrow)
	narrow.Session, narrow.Browser = "work", browser
	expect.Contains(t, harness.SendText(t, narrow, "batch", args{"steps": []args{{"command": "navigate", "params": args{"url": shop}}, {"command": "evaluate", "params": args{"expression": "1"}}}}), "Step 2", "forbidden")
	expect.Lacks(t, harness.SendText(t, narrow, "tab.list", args{}), s.Origin)
	expect.Contains(t, harness.SendText(t, narrow, "navigate", args{"url": s.Origin}), "forbidden")
	expect.Contains(t, harness.SendText(t, owner, "navigate", args{"url": s.Page("<p>Unseen") + "?unseen"}), "Unseen")

	t.Log("the person at the browser is asked, unless both keys are unattended")
	unattended, _ := cloud.IssueKey(t, "--sites", "*", "--unattended")
	unattended.Session, unattended.Browser = "cron", browser
	harness.Do(t, unattended, api.Navigate, api.NavigateParams{URL: harness.OnHost("shop", s.Page(`<button onclick="did('unasked')">Send</button>`))})
	harness.Do(t, unattended, api.Click, api.ClickParams{Target: api.Target{Selector: "button"}})
	s.Expect("unasked")
	outcome := make(chan string)
	go func() { outcome <- harness.SendText(t, narrow, "click", args{"selector": "button"}) }()
	asked := laptop.AwaitApproval(t, func(a api.Approval) bool { return a.Kind == "submit" })
	expect.Equal(t, asked.Key+" "+asked.Session, "cloud cloud/"+name+"/work")
	laptop.Answer(t, asked, "deny")
	expect.Contains(t, <-outcome, "denied")
	awaitEvent("approval_closed", `"node":"laptop"`)
	expect.Lacks(t, awaitEvent("tab_navigated", `"browser":"`+browser, shop), "?unseen", "cloud/owner")

	t.Log("both nodes keep a record")
	expect.Contains(t, laptop.CLI(t, "audit", "--key", "cloud", "--outcome", "denied"), "click", "shop.localhost")
	expect.Contains(t, cloud.CLI(t, "audit", "--key", name, "--outcome", "denied"), "click", "on "+browser)
	_, metrics := laptop.Get(t, "/metrics", laptop.Key)
	expect.Contains(t, metrics, `tabwire_calls_total{command="click",outcome="denied"} 1`, `tabwire_call_duration_seconds_bucket{command="click",le="+Inf"} 2`,
		`tabwire_refusals_total{code="denied"} 1`, "tabwire_browser_links 1", "tabwire_nats_connected 1", "# TYPE tabwire_calls_total counter")

	t.Log("a plugin runs where it was called, and its steps go to the browser")
	cloud.PutPlugin(t, "where.js", `export default {name: "where", commands: {now: {execute: async (_, ctx) => (await ctx.send("tab.get")).url}}}`)
	expect.Contains(t, harness.SendText(t, cloud.Owner("work"), "where.now", args{}), "?unseen")

	t.Log("a wrong name does not move the session, and no browser here takes the place of its own")
	expect.Contains(t, harness.SendText(t, on("chromium-managed", owner), "tab.list", args{}), "no_browser")
	cloud.Stop()
	expect.Contains(t, harness.SendText(t, cloud.Start(t, harness.ServeOnLoopback...).Owner("work"), "snapshot", args{}), "browser_lost", "has not joined")
	cloud.CLI(t, "stop")
	cloud.restart(t)
	owner = on(browser, cloud.Owner("work"))

	laptop.CLI(t, "keys", "revoke", "cloud")
	expect.Contains(t, harness.SendText(t, owner, "tab.list", args{}), "forbidden", "revoked")
	expect.Equal(t, strings.Contains(laptop.CLI(t, "audit", "--command", "nats"), "unauthorized"), true)
	expect.Lacks(t, cloud.Log()+laptop.Log(), "bby_")
}
