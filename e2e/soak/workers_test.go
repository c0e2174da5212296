package soak

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// A worker makes one kind of change again and again, while parts fail around it.
type worker interface {
	// change tries a change that has not been tried before. It returns the ids of the replies that succeeded.
	change(ctx context.Context) (acknowledged []string, err error)
	// verify checks, once all is calm, that no acknowledged change was lost.
	verify(t *testing.T, trail auditTrail)
}

const buttonsOnAPage = 20

// Each button reports its id. The request is synchronous, so a click that has been handled is known
// to the site even if the browser dies next.
var buttonsPage = fmt.Sprintf(`<body><script>
for (let i = 0; i < %d; i++) {
	const button = document.body.appendChild(document.createElement("button"));
	button.id = button.textContent = location.search.slice(1) + "-" + i;
	button.onclick = () => {
		const request = new XMLHttpRequest();
		request.open("POST", "/did", false);
		request.send(button.id);
	};
}</script>`, buttonsOnAPage)

// clicker tries each button once, in a session and on a site of its own.
type clicker struct {
	client *client.Client
	site   *harness.Site
	url    string

	tabID, pages, buttonsLeft int
	clicked                   []string
}

func newClicker(t *testing.T, c *client.Client) *clicker {
	s := harness.NewSite(t)
	return &clicker{client: c, site: s, url: s.Page(buttonsPage)}
}

func (c *clicker) pageName() string { return fmt.Sprint(c.client.Session, "-", c.pages) }

func (c *clicker) change(ctx context.Context) (acknowledged []string, err error) {
	// A call that runs into this has hung.
	timeout := int(expect.Patience.Milliseconds() / 2)
	if c.buttonsLeft == 0 {
		c.pages++
		id, opened, err := send(ctx, c.client, api.Navigate, api.NavigateParams{URL: c.url + "?" + c.pageName(), Page: api.Page{Timeout: timeout}})
		if err != nil {
			return nil, err
		}
		acknowledged, c.tabID, c.buttonsLeft = []string{id}, opened.TabID, buttonsOnAPage
	}
	c.buttonsLeft--
	button := fmt.Sprint(c.pageName(), "-", c.buttonsLeft)
	id, _, err := send(ctx, c.client, api.Click, api.ClickParams{Target: api.Target{Selector: "#" + button}, Page: api.Page{TabID: c.tabID, Timeout: timeout}})
	if err == nil {
		c.clicked = append(c.clicked, button)
		return append(acknowledged, id), nil
	}
	// The page stays unless its tab is gone, so that a click that came late or again would land.
	if kind := api.Code(failureKind(err)); kind == api.CodeNoTab || kind == api.CodeTabBusy {
		c.buttonsLeft = 0
	}
	return acknowledged, err
}

func (c *clicker) verify(t *testing.T, trail auditTrail) {
	happened := map[string]int{}
	for _, button := range c.site.Seen() {
		if happened[button]++; happened[button] == 2 {
			t.Errorf("the click on %s happened twice", button)
		}
	}
	for _, button := range c.clicked {
		if happened[button] == 0 {
			t.Errorf("the click on %s was acknowledged, but did not happen", button)
		}
	}
	if recorded := trail.count(func(r auditRecord) bool { return r.Session == c.client.Session && r.Command == api.Click.Name }); recorded < len(happened) {
		t.Errorf("%s: %d clicks happened, but %d are on record", c.client.Session, len(happened), recorded)
	}
	t.Logf("%s: %d clicks acknowledged, and %d more happened", c.client.Session, len(c.clicked), len(happened)-len(c.clicked))
}

// keyMaker generates keys over REST.
type keyMaker struct {
	client *client.Client
	tried  int
	// made has the secrets by name.
	made map[string]string
}

func newKeyMaker(c *client.Client) *keyMaker { return &keyMaker{client: c, made: map[string]string{}} }

// change returns no id, since this route's replies have none.
func (k *keyMaker) change(ctx context.Context) ([]string, error) {
	k.tried++
	name := fmt.Sprint("key-", k.tried)
	response, err := k.client.Keys(ctx, api.KeyRequest{Action: "generate", Name: name})
	if err == nil {
		k.made[name] = response.Key
	}
	return nil, err
}

func (k *keyMaker) verify(t *testing.T, trail auditTrail) {
	list, err := k.client.Keys(t.Context(), api.KeyRequest{Action: "list"})
	expect.OK(t, err)
	isListed := map[string]bool{}
	for _, key := range list.Keys {
		isListed[key.Name] = true
	}
	for name, secret := range k.made {
		if status, _ := (&harness.Daemon{URL: k.client.URL}).Get(t, "/metrics", secret); !isListed[name] || status != http.StatusOK {
			t.Errorf("%s was acknowledged, but it gets the status %d (listed: %v)", name, status, isListed[name])
		}
	}
	if recorded := trail.count(func(r auditRecord) bool { return r.Command == "keys.generate" && r.Outcome == "ok" }); recorded < len(k.made) {
		t.Errorf("%d keys were acknowledged, but %d are on record", len(k.made), recorded)
	}
	t.Logf("%d keys acknowledged", len(k.made))
}

// granter grants on one site after another.
type granter struct {
	client  *client.Client
	tried   int
	granted []string
}

func (g *granter) change(ctx context.Context) ([]string, error) {
	g.tried++
	origin := fmt.Sprintf("https://site-%d.test", g.tried)
	id, _, err := send(ctx, g.client, api.GrantSet, api.GrantSetParams{Origin: origin, Scopes: []string{"submit"}, Key: "local"})
	if err != nil {
		return nil, err
	}
	g.granted = append(g.granted, origin)
	return []string{id}, nil
}

func (g *granter) verify(t *testing.T, _ auditTrail) {
	list, err := client.Do(t.Context(), g.client, api.GrantList, api.None{})
	expect.OK(t, err)
	isListed := map[string]bool{}
	for _, grant := range list.Grants {
		isListed[grant.Origin] = true
	}
	for _, origin := range g.granted {
		if !isListed[origin] {
			t.Errorf("the grant on %s was acknowledged, but is not listed", origin)
		}
	}
	t.Logf("%d grants acknowledged", len(g.granted))
}
