// Bench runs Tabwire, its peers and raw CDP in turn on the same loopback pages.
// It prints Markdown tables on stdout and progress on stderr.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	tabwire  string
	chromium string
	modules  string
	docs     string
	sections []string
	tools    []string
	effort   float64
	limit    time.Duration
	verbose  bool
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	opts, err := parseOptions()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, opts.limit)
	defer cancel()

	site := startSite(opts)
	defer site.Close()

	b := &bench{options: opts, site: site.URL}
	started := time.Now()
	for _, c := range contestants() {
		if ctx.Err() == nil {
			b.enter(ctx, c)
		}
	}
	if len(b.results) == 0 {
		return errors.New("no contestant in -tools takes part in a section in -only")
	}
	fmt.Print(b.report(time.Since(started)))
	if ctx.Err() != nil {
		return fmt.Errorf("the run was cut short: %w", context.Cause(ctx))
	}
	if slices.ContainsFunc(b.results, func(r *result) bool { return r.contestant.isTabwire() && len(r.failures) > 0 }) {
		return errors.New("some of Tabwire's calls failed: see the table of failures")
	}
	return nil
}

func parseOptions() (options, error) {
	var sectionNames, toolNames []string
	for _, s := range sections() {
		sectionNames = append(sectionNames, s.name)
	}
	for _, c := range contestants() {
		toolNames = append(toolNames, c.name)
	}

	var o options
	flag.StringVar(&o.tabwire, "bin", "../bin/tabwire", "the Tabwire binary")
	flag.StringVar(&o.chromium, "chromium", "chromium", "the browser that the peers attach to")
	flag.StringVar(&o.modules, "modules", "node_modules", "where npm ci put the peers")
	flag.StringVar(&o.docs, "docs", "/usr/share/doc/python3.11/html", "the HTML of python3.11-doc")
	flag.Float64Var(&o.effort, "effort", 1, "multiplies each row's number of calls and its time budget")
	flag.DurationVar(&o.limit, "limit", 25*time.Minute, "stop and report after this long")
	flag.BoolVar(&o.verbose, "v", false, "log each call and the start of its reply")
	only := flag.String("only", strings.Join(sectionNames, ","), "sections to run")
	tools := flag.String("tools", strings.Join(toolNames, ","), "contestants to run; a prefix picks a family")
	flag.Parse()
	o.sections, o.tools = strings.Split(*only, ","), strings.Split(*tools, ",")

	for _, name := range o.sections {
		if !slices.Contains(sectionNames, name) {
			return o, fmt.Errorf("no section %q; there are %s", name, strings.Join(sectionNames, ", "))
		}
	}
	for _, prefix := range o.tools {
		if !slices.ContainsFunc(toolNames, func(name string) bool { return strings.HasPrefix(name, prefix) }) {
			return o, fmt.Errorf("no contestant %q; there are %s", prefix, strings.Join(toolNames, ", "))
		}
	}
	if o.effort <= 0 {
		return o, errors.New("-effort must be above 0")
	}

	// The contestants run in scratch folders, where a relative path would not hold.
	var binErr, modulesErr error
	o.tabwire, binErr = filepath.Abs(o.tabwire)
	o.modules, modulesErr = filepath.Abs(o.modules)
	return o, errors.Join(binErr, modulesErr)
}
