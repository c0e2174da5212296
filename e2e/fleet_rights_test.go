package e2e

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
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const noisyPage = `<input type=file aria-label=File onchange="files[0].arrayBuffer().then((data) => crypto.subtle.digest('SHA-256', data)).then((sum) => did(new Uint8Array(sum).toHex()))">
	<canvas id=noise width=800 height=600></canvas><script>
	const image = new ImageData(800, 600); image.data.forEach((_, i) => image.data[i] = i % 4 === 3 ? 255 : Math.random() * 256); noise.getContext("2d").putImageData(image, 0, 0)</script>`

func TestAnotherNodesBrowserIsUsedWithinBothKeysRights(t *testing.T) {
	t.Parallel()
	url, s := startNATS(t, "").Nats[0], newSite(t)
	laptop, cloud := startNode(t, upHeadless, "laptop", url), startNode(t, serveOnLoopback, "cloud", url)
	const browser = "laptop/chromium-managed"
	owner := on(browser, cloud.owner("work"))

	t.Log("joining shares nothing")
	expect.Contains(t, cloud.cli(t, "fleet", "nodes"), "this node", "laptop (", "no key")
	expect.Equal(t, browsersOf(t, cloud.owner("")), "")
	expect.Contains(t, sendText(t, owner, "tab.list", args{}), "forbidden", "[fleet.keys]")
	cloud.takeKey(t, laptop, "--scopes", "read,act,evaluate", "--deny-sites", "bank.localhost")
	expect.Equal(t, browsersOf(t, cloud.owner("")), browser)

	t.Log("by MCP, with what is larger than a message of NATS's")
	a := agentOn(t, cloud.mcpOverStdio(), "")
	expect.Contains(t, a.call("browser_list", args{}), browser, "labels=chromium,managed")
	a.call("browser_use", args{"name": "laptop/"})
	expect.Contains(t, a.call("navigate", args{"url": s.page(noisyPage)}), "File")
	content, path := make([]byte, 3<<20), filepath.Join(t.TempDir(), "large.bin")
	rand.Read(content)
	expect.OK(t, os.WriteFile(path, content, 0o600))
	a.call(api.FileSet.Tool, args{"selector": "input", "paths": []string{path}})
	s.expect(fmt.Sprintf("%x", sha256.Sum256(content)))
	do(t, owner, api.Navigate, api.NavigateParams{URL: s.page(noisyPage)})
	shot := do(t, owner, api.Screenshot, api.ScreenshotParams{FullPage: true})
	_, err := png.Decode(bytes.NewReader(shot.Data))
	expect.OK(t, err)
	expect.Equal(t, len(shot.Data) > 1<<20, true)

	t.Log("the owning node's rules hold for the other node's owner")
	shop, bank := at("shop", s.page(`<form method=post action=/did><button>Send</button></form>`)), at("bank", s.page("<p>Bank"))
	expect.Contains(t, sendText(t, owner, "navigate", args{"url": bank}), "forbidden")
	expect.Contains(t, sendText(t, owner, "cookie.get", args{"url": shop}), "forbidden", `"cloud" lacks`)
	expect.Contains(t, sendText(t, owner, "approval.list", args{}), "forbidden", "admin")

	t.Log("and the caller's own key narrows them, also in a batch and in its events")
	narrow, name := cloud.issueKey(t, "--scopes", "read,act", "--sites", "shop.localhost")
	awaitEvent := followEvents(t, narrow)
	narrow.Session, narrow.Browser = "work", browser
	expect.Contains(t, sendText(t, narrow, "batch", args{"steps": []args{{"command": "navigate", "params": args{"url": shop}}, {"command": "evaluate", "params": args{"expression": "1"}}}}), "Step 2", "forbidden")
	expect.Lacks(t, sendText(t, narrow, "tab.list", args{}), s.origin)
	expect.Contains(t, sendText(t, narrow, "navigate", args{"url": s.origin}), "forbidden")
	expect.Contains(t, sendText(t, owner, "navigate", args{"url": s.page("<p>Unseen") + "?unseen"}), "Unseen")

	t.Log("the person at the browser is asked")
	outcome := make(chan string)
	go func() { outcome <- sendText(t, narrow, "click", args{"selector": "button"}) }()
	asked := laptop.awaitApproval(t, func(a api.Approval) bool { return a.Kind == "submit" })
	expect.Equal(t, asked.Key+" "+asked.Session, "cloud cloud/"+name+"/work")
	laptop.answer(t, asked, "deny")
	expect.Contains(t, <-outcome, "denied")
	awaitEvent("approval_closed", `"node":"laptop"`)
	expect.Lacks(t, awaitEvent("tab_navigated", `"browser":"`+browser, shop), "?unseen", "cloud/owner")

	t.Log("both nodes keep a record")
	expect.Contains(t, laptop.cli(t, "audit", "--key", "cloud", "--outcome", "denied"), "click", "shop.localhost")
	expect.Contains(t, cloud.cli(t, "audit", "--key", name, "--outcome", "denied"), "click", "on "+browser)
	_, metrics := laptop.get(t, "/metrics", laptop.Key)
	expect.Contains(t, metrics, `tabwire_calls_total{command="click",outcome="denied"} 1`, `tabwire_call_duration_seconds_bucket{command="click",le="+Inf"} 1`,
		`tabwire_refusals_total{code="denied"} 1`, "tabwire_browser_links 1", "tabwire_nats_connected 1", "# TYPE tabwire_calls_total counter")

	t.Log("a plugin runs where it was called, and its steps go to the browser")
	cloud.putPlugin(t, "where.js", `export default {name: "where", commands: {now: {execute: async (_, ctx) => (await ctx.send("tab.get")).url}}}`)
	expect.Contains(t, sendText(t, cloud.owner("work"), "where.now", args{}), "?unseen")

	t.Log("a wrong name does not move the session, and no browser here takes the place of its own")
	expect.Contains(t, sendText(t, on("chromium-managed", owner), "tab.list", args{}), "no_browser")
	cloud.stop()
	expect.Contains(t, sendText(t, cloud.start(t, serveOnLoopback...).owner("work"), "snapshot", args{}), "browser_lost", "has not joined")
	cloud.cli(t, "stop")
	cloud.restart(t)
	owner = on(browser, cloud.owner("work"))

	laptop.cli(t, "keys", "revoke", "cloud")
	expect.Contains(t, sendText(t, owner, "tab.list", args{}), "forbidden", "revoked")
	expect.Equal(t, strings.Contains(laptop.cli(t, "audit", "--command", "nats"), "unauthorized"), true)
	expect.Lacks(t, cloud.log()+laptop.log(), "bby_")
}
