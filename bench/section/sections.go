// Package section has the workloads. Each times a contestant's calls, checks their effects and records rows,
// whose names are exported for the targets to find them by.
package section

import (
	"context"
	"iter"
	"log"
	"slices"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
)

// RowIdleMemory is recorded before a contestant's first section.
const RowIdleMemory = "RSS, idle on the small page"

const idleAfter = 6 * time.Second

// A Section is one workload, under the name that -only takes.
type Section struct {
	Name string
	run  func(context.Context, *arena.Arena) error
}

// All is in running order: large pages come late, since they leave a tool's memory high.
func All() []Section {
	return []Section{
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

// Run takes a contestant through the chosen sections, in turns. What goes wrong becomes part of the results.
func Run(ctx context.Context, b *arena.Bench, c arena.Contestant, chosen []Section) iter.Seq[arena.Turn] {
	return func(yield func(arena.Turn) bool) {
		a := &arena.Arena{Bench: b, Contestant: c}
		defer a.Close()
		if err := a.Open(ctx); err != nil {
			a.Record("start").Fail(err)
			return
		}
		idleAt := time.Now().Add(idleAfter)
		// The others start meanwhile.
		yield(arena.Turn{Section: -1})
		time.Sleep(time.Until(idleAt))
		a.RecordRSS(RowIdleMemory)
		if err := a.ResetPeak(); err != nil {
			a.Record("start").Fail(err)
		}
		for _, s := range chosen {
			place := slices.IndexFunc(All(), func(other Section) bool { return other.Name == s.Name })
			a.Section, a.AwaitTurn = s.Name, func(row string) { yield(arena.Turn{Section: place, Row: row}) }
			a.AwaitTurn("")
			if err := s.run(ctx, a); err != nil {
				a.Record(s.Name).Fail(err)
			}
			log.Printf("%s: %s is done", c.Name, s.Name)
		}
		// Closing a browser would disturb those that are still measured.
		yield(arena.Turn{Section: len(All())})
	}
}
