package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	callLimit  = 45 * time.Second
	startLimit = 60 * time.Second
)

// bench is one whole run.
type bench struct {
	options
	site     string
	viewport size
	results  results
}

type section struct {
	name string
	run  func(context.Context, *arena) error
}

// sections is in running order: large pages come late, since they leave a tool's memory high.
func sections() []section {
	return []section{
		{"tools", runToolList},
		{"cli", runCLIOverhead},
		{"small", runSmallPage},
		{"headed", runSmallPage},
		{"firefox", runInFirefox},
		{"todo", runTodo},
		{"stream", runStream},
		{"plugin", runPlugin},
		{"agents", runAgents},
		{"web", runWeb},
		{"fleet", runFleet},
		{"large", runLargePages},
		{"scale", runScale},
		{"soak", runSoak},
	}
}

// An arena is one running contestant, its browser and its scratch folder.
type arena struct {
	*bench
	contestant contestant
	section    string
	dir        string
	driver     driver
	observer   *observer
	cleanups   []func()
	serial     int

	// The contestant's start function sets these.
	debugPort string
	mcp       *mcpClient
	toolPID   int
	rest      tabwireREST
}

// enter runs a contestant through the chosen sections. What goes wrong becomes part of the results.
func (b *bench) enter(ctx context.Context, c contestant) {
	chosen := slices.DeleteFunc(sections(), func(s section) bool {
		return !c.takesPart(s.name) || !slices.Contains(b.sections, s.name)
	})
	wanted := slices.ContainsFunc(b.tools, func(prefix string) bool { return strings.HasPrefix(c.name, prefix) })
	if !wanted || len(chosen) == 0 {
		return
	}

	a := &arena{bench: b, contestant: c, serial: 1000}
	defer a.close()
	if err := a.open(ctx); err != nil {
		a.record("start").fail(err)
		return
	}
	a.recordRSS(rowIdleMemory)
	for _, s := range chosen {
		a.section = s.name
		started := time.Now()
		if err := s.run(ctx, a); err != nil {
			a.record(s.name).fail(err)
		}
		log.Printf("%s: %s took %.1f s", c.name, s.name, time.Since(started).Seconds())
	}
}

func (a *arena) open(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if a.dir, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	a.onClose(func() { _ = os.RemoveAll(a.dir) })
	if a.driver, err = a.contestant.start(ctx, a); err != nil {
		return err
	}
	if _, err = a.do(ctx, step{verb: navigate, text: a.smallPage(0)}); err != nil || a.observer != nil {
		return err
	}
	conn, err := dialPage(ctx, a.debugPort, a.site)
	if err != nil {
		return err
	}
	a.onClose(conn.close)
	a.observer = &observer{conn.evaluate, conn}
	return nil
}

func (a *arena) onClose(cleanup func()) { a.cleanups = append(a.cleanups, cleanup) }

func (a *arena) close() {
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
}

// next gives each call a value of its own, so that a stale reply cannot pass a check.
func (a *arena) next() int {
	a.serial++
	return a.serial
}

func (a *arena) do(ctx context.Context, s step) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	r, err := a.driver.do(ctx, s)
	if a.verbose {
		log.Printf("> %s %s %s\n%.2000s", s.verb, s.ref, s.text, r.text)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", s.verb, err)
	}
	return r, nil
}

// doAndLook follows an action with a snapshot, unless its reply shows the page already.
func (a *arena) doAndLook(ctx context.Context, s step) (reply, error) {
	r, err := a.do(ctx, s)
	if err != nil || !s.wantState || r.hasState {
		return r, err
	}
	look, err := a.do(ctx, step{verb: snapshot, view: s.view})
	return r.then(look), err
}
