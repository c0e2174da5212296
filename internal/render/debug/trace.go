package debug

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/internal/base/words"
)

// Times in a trace are in microseconds.
const (
	longTask = 50_000
	// A window of layout shifts ends after a second without one, and after five in all.
	shiftGap, shiftWindow = 1e6, 5e6
	maxListed             = 3
)

type event struct {
	Name     string
	PID, TID int
	TS, Dur  float64
	ID       any
	Args     struct {
		Name string
		Data struct {
			URL, RequestID, RenderBlocking, Type, NodeName, DocumentLoaderURL string
			IsOutermostMainFrame                                              bool
			InteractionID                                                     int
			Duration, StartTime                                               float64
			Score                                                             float64 `json:"weighted_score_delta"`
			HadRecentInput                                                    bool    `json:"had_recent_input"`
			TimeDeltas                                                        []float64
			CPUProfile                                                        struct {
				Nodes   []node
				Samples []int
			}
		}
	}
}

type thread struct{ pid, tid int }

// Summary tells in a few lines what a trace shows.
func Summary(encoded []json.RawMessage) string {
	byName := map[string][]event{}
	for _, raw := range encoded {
		var e event
		_ = json.Unmarshal(raw, &e) // events of other kinds have other types under the same names, and the rest is read
		byName[e.Name] = append(byName[e.Name], e)
	}
	for _, events := range byName {
		slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.TS, b.TS) })
	}
	vitals := []string{largestPaint(byName), fmt.Sprintf("CLS %.2f", layoutShift(byName["LayoutShift"])), slowestInteraction(byName["EventTiming"])}
	return strings.Join(slices.Concat([]string{strings.Join(vitals, ", ")}, longTasks(byName), blockers(byName)), "\n")
}

func lastLoad(byName map[string][]event) (start float64) {
	for _, e := range byName["navigationStart"] {
		if e.Args.Data.IsOutermostMainFrame && e.Args.Data.DocumentLoaderURL != "" {
			start = e.TS
		}
	}
	return start
}

func largestPaint(byName map[string][]event) string {
	start := lastLoad(byName)
	for _, e := range slices.Backward(byName["largestContentfulPaint::Candidate"]) {
		if start > 0 && e.TS > start && e.Args.Data.IsOutermostMainFrame {
			return fmt.Sprintf("LCP %.0f ms (%s)", (e.TS-start)/1000, cmp.Or(e.Args.Data.NodeName, e.Args.Data.Type))
		}
	}
	return "no LCP (no page was loaded and painted)"
}

func layoutShift(shifts []event) (worst float64) {
	var sum, first, last float64
	for _, e := range shifts {
		if e.Args.Data.HadRecentInput {
			continue
		} else if e.TS-last > shiftGap || e.TS-first > shiftWindow {
			sum, first = 0, e.TS
		}
		sum, last = sum+e.Args.Data.Score, e.TS
		worst = max(worst, sum)
	}
	return worst
}

func slowestInteraction(timings []event) string {
	timings = slices.DeleteFunc(timings, func(e event) bool { return e.Args.Data.InteractionID == 0 })
	if len(timings) == 0 {
		return "no INP (no input)"
	}
	slowest := slices.MaxFunc(timings, func(a, b event) int { return cmp.Compare(a.Args.Data.Duration, b.Args.Data.Duration) })
	return fmt.Sprintf("INP %.0f ms (%s)", slowest.Args.Data.Duration, slowest.Args.Data.Type)
}

func longTasks(byName map[string][]event) []string {
	isMain := map[thread]bool{}
	for _, e := range byName["thread_name"] {
		isMain[thread{e.PID, e.TID}] = e.Args.Name == "CrRendererMain"
	}
	// Starting the profiler is a long task of the trace's own making.
	tasks := slices.DeleteFunc(byName["RunTask"], func(task event) bool {
		return task.Dur < longTask || !isMain[thread{task.PID, task.TID}] ||
			slices.ContainsFunc(byName["Profile"], func(e event) bool { return e.PID == task.PID && e.TS >= task.TS && e.TS <= task.TS+task.Dur })
	})
	slices.SortFunc(tasks, func(a, b event) int { return cmp.Compare(b.Dur, a.Dur) })
	samples, count := samplesOf(byName), 0
	var lines []string
	for _, task := range tasks {
		spent := map[string]float64{}
		for _, s := range samples[thread{task.PID, task.TID}] {
			if s.at >= task.TS && s.at <= task.TS+task.Dur {
				spent[s.function] += s.took
			}
		}
		// Tabwire's own reading of the page is none of the page's work.
		if task.Dur-spent[inExtension] < longTask {
			continue
		} else if count++; count > maxListed {
			continue
		}
		var parts []string
		for i, function := range slices.SortedFunc(maps.Keys(spent), func(a, b string) int { return cmp.Compare(spent[b], spent[a]) }) {
			if i < maxListed && spent[function] > task.Dur/20 {
				parts = append(parts, fmt.Sprintf("%.0f ms in %s", spent[function]/1000, function))
			}
		}
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("  %.0f ms: %s", task.Dur/1000, strings.Join(parts, "; ")), ": "))
	}
	return append([]string{words.Count(count, "long task")}, lines...)
}

func blockers(byName map[string][]event) (lines []string) {
	for _, sent := range byName["ResourceSendRequest"] {
		if blocking := sent.Args.Data.RenderBlocking; blocking != "blocking" && blocking != "in_body_parser_blocking" || sent.TS < lastLoad(byName) || len(lines) == 10 {
			continue
		}
		took := "unfinished"
		if at := slices.IndexFunc(byName["ResourceFinish"], func(e event) bool { return e.Args.Data.RequestID == sent.Args.Data.RequestID }); at >= 0 {
			took = fmt.Sprintf("%.0f ms", (byName["ResourceFinish"][at].TS-sent.TS)/1000)
		}
		lines = append(lines, fmt.Sprintf("blocks rendering: %s (%s)", words.Clip(sent.Args.Data.URL, 200), took))
	}
	return lines
}
