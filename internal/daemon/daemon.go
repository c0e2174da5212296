// Package daemon wires the parts together, and starts and stops them.
package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/agent"
	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/install"
	"github.com/tabwire/tabwire/internal/browser/launch"
	"github.com/tabwire/tabwire/internal/commands"
	"github.com/tabwire/tabwire/internal/door/rest"
	"github.com/tabwire/tabwire/internal/fleet"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/mcphost"
	"github.com/tabwire/tabwire/internal/policy/access"
	"github.com/tabwire/tabwire/internal/routines"
	"github.com/tabwire/tabwire/internal/webagent"
)

// Mode says when the daemon starts a browser.
type Mode int

// The modes.
const (
	// OnDemand starts one when a call needs it, unless the person has paired their own.
	OnDemand Mode = iota
	// Up starts one at once, and makes it the default.
	Up
	// Relay starts none.
	Relay
)

// Options say how to run.
type Options struct {
	Home home.Dir
	Mode Mode
	// Listen is an address to listen on. A plain loopback listener is added unless this is one.
	Listen   rest.ControlRequest
	Browser  string
	Headless bool
	// Fleet takes the place of the settings in config.toml.
	Fleet config.Fleet
	Log   *slog.Logger
	// Ready is called with the URL of Listen, else of the loopback listener, once calls can be made.
	Ready func(url string) error
}

// Run serves until the context ends or the daemon is told to stop.
func Run(ctx context.Context, options Options) error { return store.ExplainFolder(run(ctx, options)) }

func run(ctx context.Context, options Options) error {
	file, err := config.Follow(options.Home.Config())
	if err != nil {
		return err
	}
	settings := file.Settings()
	for name, value := range settings.Environment {
		if err := os.Setenv(name, value); err != nil {
			return fmt.Errorf("%s under [environment] in config.toml: %w", name, err)
		}
	}
	for _, name := range settings.Ignored {
		options.Log.Warn("this release does not act on a setting in config.toml", "setting", name)
	}
	if _, err := settings.Fleet.With(options.Fleet); err != nil {
		return err
	}
	claim, err := options.Home.Claim(ctx)
	if err != nil {
		return err
	}
	defer claim.Release()
	// An extension that the person has loaded follows an upgrade of the binary.
	if err := install.Refresh(options.Home); err != nil {
		options.Log.Warn("the extension's folder was not brought up to date; run tabwire install", "error", err)
	}
	db, err := store.Open(ctx, options.Home.Database())
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	claim.Cover(options.Home.Database())
	d := &daemon{Options: options, settings: settings, config: file, db: db, stop: stop}
	if err := d.wire(ctx); err != nil {
		return err
	}
	claim.Cover(options.Home.Path("owner.key"))
	claim.Cover(options.Home.Path("local.key"))
	defer d.servers.Close()
	defer d.agents.Wait()
	defer stop()
	defer d.listeners.close()
	url, err := d.listeners.start(ctx, options.Listen)
	if err != nil {
		return err
	}
	defer d.managed.Stop()
	defer d.hub.StopProfiles(ctx)
	defer d.fleet.Leave()
	if err := d.fleet.Join(ctx, options.Fleet); err != nil {
		return err
	}
	defer claim.Withdraw()
	if err := claim.Announce("http://" + d.listeners.loopback); err != nil {
		return err
	}
	if options.Mode == Up {
		if _, err := d.hub.Link(ctx, browser.SessionID{}, ""); err != nil {
			return err
		}
	}
	if err := options.Ready(url); err != nil {
		return err
	}
	err = d.housekeep(ctx, claim)
	options.Log.Info("stopping")
	d.tools.DropHeld(ctx)
	return err
}

type daemon struct {
	Options
	// settings are as they were at the start.
	settings  config.Config
	config    *config.File
	db        *store.Store
	stop      func()
	hub       *browser.Hub
	gate      *gate.Gate
	approvals *approval.Approvals
	pairing   *browser.Pairing
	managed   *launch.Managed
	tools     *commands.Tools
	routines  *routines.Routines
	agents    *agent.Service
	servers   *mcphost.Host
	fleet     *fleet.Fleet
	pages     *webagent.Door
	listeners *listeners

	checking  sync.Mutex
	checkedAt time.Time
	checked   error
}

func (d *daemon) checkDatabase(ctx context.Context) error {
	d.checking.Lock()
	defer d.checking.Unlock()
	if time.Since(d.checkedAt) > time.Minute {
		d.checked, d.checkedAt = d.db.Check(context.WithoutCancel(ctx)), time.Now()
	}
	return d.checked
}

func (d *daemon) status(ctx context.Context, principal access.Principal) api.Status {
	status := d.tools.Status(ctx, principal)
	status.Fleet, status.Problem = d.fleet.Status(), api.AsError(d.checkDatabase(ctx))
	return status
}

func (d *daemon) control(ctx context.Context, request rest.ControlRequest) (response rest.ControlResponse, err error) {
	switch request.Action {
	case "stop":
		d.stop()
	case "variables":
		for _, entry := range os.Environ() {
			if name, value, _ := strings.Cut(entry, "="); value != "" {
				response.Variables = append(response.Variables, name)
			}
		}
	case "pair":
		_, port, _ := net.SplitHostPort(d.listeners.loopback)
		response.Code = d.pairing.NewCode(port)
	default:
		response.URL, err = d.listeners.add(ctx, request)
	}
	return response, err
}

// housekeep ends the daemon with its folder: it would go on taking keys that nobody can revoke.
func (d *daemon) housekeep(ctx context.Context, claim *home.Claim) error {
	debug.FreeOSMemory()
	unmapProgram()
	for second, unmap, minute := time.Tick(time.Second), time.Tick(5*time.Second), time.Tick(time.Minute); ; {
		select {
		case <-second:
			if lost := claim.Lost(); lost != "" {
				return fmt.Errorf("the daemon has stopped, because %s was deleted or replaced. The next command starts one on what is there now", lost)
			}
		case <-unmap:
			unmapProgram()
		case now := <-minute:
			d.tools.Tidy(ctx, now)
			d.routines.Tidy()
			d.hub.CloseIdleProfiles()
			d.approvals.Expire(now)
			d.gate.Expire(now)
			_ = d.db.ExpireIdempotencyKeys(ctx, now.Add(-rest.ReplayLifetime)) // or else in a minute
			_ = d.db.ExpireRemoteSessions(ctx, now.Add(-browser.SessionIdle))
			// Go would keep what one large page needed, and a daemon is idle for most of its life.
			debug.FreeOSMemory()
		case <-ctx.Done():
			return nil
		}
	}
}
