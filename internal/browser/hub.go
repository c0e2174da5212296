package browser

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/metrics"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

const (
	// reconnectGrace is how long after losing a link, or after starting, calls wait for the browser.
	reconnectGrace = 5 * time.Second
	maxName        = 40
	launchLimit    = 45 * time.Second
)

// Launcher starts the managed browser.
type Launcher interface {
	// Ensure starts the browser unless it runs. The channel closes when it exits. onRemote gets a Firefox's WebDriver BiDi messages.
	Ensure(ctx context.Context, onRemote func(message string)) (exited <-chan struct{}, err error)
	// Remote passes a WebDriver BiDi command to it, if it is a Firefox.
	Remote(command string)
}

// Handlers take what an extension begins by itself.
type Handlers struct {
	// Call runs a command that the person has given in the extension.
	Call func(context.Context, api.Request) api.Response
	// Page hears what web pages ask, in order. It must not block.
	Page func(context.Context, *Link, wire.PageCall)
	// Held runs when a tab's page waits to send a request.
	Held func(ctx context.Context, link *Link, tabID int)
	// Closed hears which of a browser's tabs are gone. It must not block.
	Closed func(link *Link, isClosed func(TabKey) bool)
	// Join runs for each link, with a context that ends when the link does.
	Join func(context.Context, *Link)
}

// Options say how a Hub comes by a browser.
type Options struct {
	// Launcher is nil where no browser may be started.
	Launcher Launcher
	// PreferManaged makes the managed browser the default, although the person has paired their own.
	PreferManaged bool
	// NewProfile gives the launcher of the profile with that id, of which MaxProfiles run at once.
	NewProfile  func(id string) ProfileLauncher
	MaxProfiles int
}

// Hub knows the browsers, and decides which one a call goes to.
type Hub struct {
	*Sessions
	Options
	Events *events.Bus

	store *store.Store
	log   *slog.Logger

	// claims has the session that each profile was last given to.
	claiming sync.Mutex
	claims   map[string]SessionID

	mu       sync.Mutex
	labels   []string
	paired   []store.Browser
	profiles map[string]*profile
	links    map[string]*Link
	lostAt   map[string]time.Time
	// joined closes, and is replaced, whenever a browser connects.
	joined      chan struct{}
	hasLaunched bool
	// controls are by profile, also for those that are closed.
	controls map[string]wire.Controls
	// unpaused ends, and is replaced, whenever the person pauses.
	unpaused context.Context
	pause    context.CancelCauseFunc
}

// NewHub loads the pairings and sessions of earlier runs.
func NewHub(ctx context.Context, db *store.Store, log *slog.Logger, options Options) (*Hub, error) {
	paired, err := db.Browsers(ctx)
	if err != nil {
		return nil, err
	}
	controls, err := loadControls(ctx, db)
	if err != nil {
		return nil, err
	}
	sessions, err := loadSessions(ctx, db, log)
	hub := &Hub{
		Sessions: sessions, Options: options, Events: new(events.Bus), store: db, log: log, paired: paired, controls: controls,
		claims: map[string]SessionID{}, profiles: map[string]*profile{}, links: map[string]*Link{}, lostAt: map[string]time.Time{}, joined: make(chan struct{}),
	}
	hub.unpaused, hub.pause = context.WithCancelCause(context.Background())
	for _, browser := range paired {
		hub.lostAt[browser.Profile] = time.Now()
	}
	return hub, cmp.Or(err, hub.loadProfiles(ctx))
}

// Serve runs a link until it is lost.
func (h *Hub) Serve(ctx context.Context, handshake *Handshake, handlers Handlers) error {
	name, err := h.pair(ctx, handshake.hello)
	if err == nil {
		handshake.welcome.Name, handshake.welcome.Controls = name, h.restoreControls(handshake.hello)
		err = writeJSON(ctx, handshake.conn, handshake.welcome)
	}
	if err != nil {
		return err
	}
	// The link leaves the hub before its pending calls fail, so that a retry waits for the next one.
	ctx, end := context.WithCancel(ctx)
	defer end()
	link := newLink(ctx, handshake.conn, handshake.hello, name)
	h.resync(link)
	handlers.Closed(link, func(tab TabKey) bool { return tab.Run != link.Run || !slices.Contains(link.Tabs, tab.ID) })
	h.setControls(ctx, link, handshake.welcome.Controls)
	h.mu.Lock()
	if old := h.links[link.Profile]; old != nil {
		go old.conn.Close()
	}
	h.links[link.Profile], h.hasLaunched = link, h.hasLaunched || link.Managed && !isProfile(link.Profile)
	close(h.joined)
	h.joined = make(chan struct{})
	h.mu.Unlock()
	metrics.Links.Inc()
	defer metrics.Links.Dec()
	defer metrics.LinksLost.Inc()
	h.log.Info("browser connected", "name", name, "product", link.Product)

	h.emit(link, api.Event{Type: api.EventBrowserConnected})
	defer h.emit(link, api.Event{Type: api.EventBrowserLost})
	go handlers.Join(ctx, link)
	err = link.serve(ctx, func(event wire.Message) { h.hear(ctx, link, event, handlers) })
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.links[link.Profile] == link {
		delete(h.links, link.Profile)
		h.lostAt[link.Profile] = time.Now()
	}
	h.log.Info("browser disconnected", "name", name, "cause", err)
	return nil
}

// pair returns the profile's name: the person's choice unless another has that, else one given on its first visit.
func (h *Hub) pair(ctx context.Context, hello wire.Hello) (string, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	isFree := func(name string) bool {
		return name != "" && !slices.ContainsFunc(h.paired, func(b store.Browser) bool {
			return strings.EqualFold(b.Name, name) && b.Profile != hello.Profile
		})
	}
	chosen := words.Clip(strings.Join(strings.Fields(strings.Map(printable, hello.Name)), " "), maxName)
	if at := slices.IndexFunc(h.paired, func(b store.Browser) bool { return b.Profile == hello.Profile }); at >= 0 {
		if chosen == h.paired[at].Name || !isFree(chosen) || isProfile(hello.Profile) {
			return h.paired[at].Name, nil
		}
		h.paired[at].Name = chosen
		return chosen, h.store.RenameBrowser(ctx, hello.Profile, chosen)
	}
	if isProfile(hello.Profile) {
		return "", profileGone()
	}
	base := familyOf(hello)
	if hello.Managed {
		base += "-managed"
	}
	base = cmp.Or(chosen, base, "browser")
	browser := store.Browser{Profile: hello.Profile, Name: base, Managed: hello.Managed}
	for n := 2; !isFree(browser.Name); n++ {
		browser.Name = fmt.Sprintf("%s-%d", base, n)
	}
	if err := h.store.AddBrowser(ctx, browser); err != nil {
		return "", err
	}
	h.paired = append(h.paired, browser)
	return browser.Name, nil
}

// familyOf is the product without its version, such as "chromium".
func familyOf(hello wire.Hello) string {
	family, _, _ := strings.Cut(strings.ToLower(hello.Product), " ")
	return family
}

func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return -1
}

// Connected lists the links, in the order of pairing.
func (h *Hub) Connected() (links []*Link) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, browser := range h.paired {
		if link := h.links[browser.Profile]; link != nil {
			links = append(links, link)
		}
	}
	return links
}

// Link returns the browser with that name, else the session's, else the default one. It waits for
// one that is reconnecting or starting, and never puts another profile in its place.
func (h *Hub) Link(ctx context.Context, session SessionID, name string) (*Link, error) {
	profile := h.profileOf(session)
	var exited <-chan struct{}
	for giveUp := (<-chan time.Time)(nil); ; {
		h.mu.Lock()
		wanted, err := h.choose(profile, name)
		link, joined, patience := h.linkOf(wanted), h.joined, reconnectGrace-time.Since(h.lostAt[wanted.Profile])
		h.mu.Unlock()
		if err = cmp.Or(err, h.needHolder(ctx, session, wanted)); err != nil {
			return nil, err
		}
		h.touch(wanted.Profile)
		if link != nil && name == "" && profile != "" && link.Profile != profile {
			h.moveTo(session, link)
		}
		if link != nil {
			return link, nil
		}
		if wanted.Managed && h.Launcher != nil && exited == nil {
			if exited, err = h.launch(ctx, wanted); err != nil {
				return nil, err
			}
			patience = launchLimit
		}
		if giveUp == nil {
			giveUp = time.After(patience)
		}
		select {
		case <-joined:
		case <-exited:
			exited = nil
		case <-giveUp:
			return nil, h.absent(wanted)
		case <-ctx.Done():
			return nil, gaveUp()
		}
	}
}

func (h *Hub) launch(ctx context.Context, wanted store.Browser) (exited <-chan struct{}, err error) {
	if isProfile(wanted.Profile) {
		return h.startProfile(ctx, wanted.Profile)
	}
	return h.Launcher.Ensure(ctx, func(message string) { h.fromRemote("", message) })
}

// Profile is that of the browser which Link would give. It does not wait for one that is closed.
func (h *Hub) Profile(ctx context.Context, session SessionID, name string) (string, error) {
	profile := h.profileOf(session)
	h.mu.Lock()
	wanted, err := h.choose(profile, name)
	h.mu.Unlock()
	if wanted.Profile != "" || err != nil {
		return wanted.Profile, cmp.Or(err, h.needHolder(ctx, session, wanted))
	}
	link, err := h.Link(ctx, session, name)
	if err != nil {
		return "", err
	}
	return link.Profile, nil
}

// Find gives a profile's name, and its link if it is connected.
func (h *Hub) Find(profile string) (name string, link *Link) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if at := slices.IndexFunc(h.paired, func(b store.Browser) bool { return b.Profile == profile }); at >= 0 {
		name = h.paired[at].Name
	}
	return name, h.links[profile]
}

// choose names the browser that a call means. One without a profile is whichever managed one runs.
func (h *Hub) choose(profile, name string) (store.Browser, error) {
	var names []string
	var newestOwn store.Browser
	for _, browser := range h.paired {
		if strings.EqualFold(browser.Name, name) || name == "" && browser.Profile == profile && (!browser.Managed || isProfile(profile)) {
			return browser, nil
		}
		if !isProfile(browser.Profile) {
			names = append(names, browser.Name)
		}
		if !browser.Managed {
			newestOwn = browser
		}
	}
	switch {
	case name != "":
		return store.Browser{}, api.Errorf(api.CodeNoBrowser, "No browser is named %s.", words.Quote(name)).WithHint("The names are: %s.", strings.Join(names, ", "))
	case isProfile(profile):
		return store.Browser{}, profileGone()
	case h.links[profile] != nil:
		return store.Browser{Profile: profile}, nil
	// A session whose managed browser has crashed gets it back, and does not come upon the person's own.
	case newestOwn.Profile != "" && !h.PreferManaged && (profile == "" || !h.hasLaunched):
		return newestOwn, nil
	}
	return store.Browser{Managed: true}, nil
}

func (h *Hub) linkOf(wanted store.Browser) *Link {
	for _, link := range h.links {
		if link.Profile == wanted.Profile || wanted.Profile == "" && link.Managed && !isProfile(link.Profile) {
			return link
		}
	}
	return nil
}

func (h *Hub) absent(wanted store.Browser) error {
	if wanted.Name == "" {
		return api.Errorf(api.CodeNoBrowser, "No browser is connected.").
			WithHint("Run tabwire install to use your own, or tabwire stop and then tabwire up for a separate one. tabwire doctor finds what is missing.")
	}
	hint := "Open it, and see that its Tabwire popup says Connected."
	for _, link := range h.Connected() {
		if !isProfile(link.Profile) {
			hint += fmt.Sprintf(" To use %q instead, call browser.use.", link.Name)
		}
	}
	return api.Errorf(api.CodeNoBrowser, "The browser %q is not connected.", wanted.Name).WithHint("%s", hint)
}
