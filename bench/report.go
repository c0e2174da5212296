package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
)

var sectionTitles = map[string]string{
	"cli":     "A CLI call's own overhead",
	"small":   "Small page",
	"headed":  "Small page, headed",
	"firefox": "Small page, in Firefox",
	"todo":    "TodoMVC, one action a call",
	"stream":  "A stream of 10,000 events, as the page times it",
	"plugin":  "Plugins",
	"agents":  "The built-in agent",
	"web":     "window.ai",
	"fleet":   "Over NATS, with simulated browsers",
	"large":   "Large pages",
	"scale":   "A generated page, and one ten times as large",
}

func (b *bench) report(took time.Duration) string {
	rs := b.results.byRow()
	var out strings.Builder
	fmt.Fprintf(&out, "# Benchmark\n\n%s; %d cores of %s; %s. The run took %s.\n",
		browserVersion(b.chromium), runtime.NumCPU(), processorName(), peerVersions(b.modules), took.Round(time.Second))
	out.WriteString("Tokens are o200k, of the replies' text. A ratio is to the best peer with the same door, and lower is better.\n")
	out.WriteString(rs.contestantTable().markdown("Contestants"))
	for _, s := range sections() {
		out.WriteString(rs.timeTable(s.name).markdown(sectionTitles[s.name]))
	}
	out.WriteString(rs.amountTable("tokens").markdown("Tool lists"))
	out.WriteString(rs.amountTable("MB").markdown("Memory of the tool's daemon or server, without the browser unless stated"))
	out.WriteString(rs.failureTable().markdown("Failures"))
	out.WriteString(rs.comparisonTable().markdown("Each comparison behind the targets"))
	out.WriteString(rs.targetTable().markdown("Targets"))
	return out.String()
}

// byRow groups the results by row, in the order that the rows first ran.
func (rs results) byRow() results {
	firstRun := func(r *result) int {
		return slices.IndexFunc(rs, func(other *result) bool { return other.row == r.row })
	}
	return slices.SortedStableFunc(slices.Values(rs), func(a, b *result) int { return firstRun(a) - firstRun(b) })
}

func (rs results) contestantTable() table {
	t := table{{"Contestant", "Door", "Setup"}}
	for _, c := range contestants() {
		if slices.ContainsFunc(rs, func(r *result) bool { return r.contestant.name == c.name }) {
			t = append(t, []string{c.name, string(c.door), c.setup})
		}
	}
	return t
}

func (rs results) timeTable(section string) table {
	t := table{{"Work", "Contestant", "Median (ms)", "p95 (ms)", "Ratio", "Samples", "Calls", "Tokens", "Note"}}
	for _, r := range rs {
		if r.section != section || r.unit != "" {
			continue
		}
		figures := make([]string, 6)
		if r.measured() {
			figures = []string{number(median(r.samples)), number(p95(r.samples)), "",
				fmt.Sprint(len(r.samples)), fmt.Sprint(r.calls), fmt.Sprint(r.tokens)}
			if best := rs.bestPeer(r.contestant.door, r.row, byTime); best != nil && best.section == section {
				figures[2] = times(byTime.of(r) / byTime.of(best))
			}
		}
		t = append(t, slices.Concat([]string{r.row, r.contestant.name}, figures, []string{r.remark()}))
	}
	return t
}

func (rs results) amountTable(unit string) table {
	t := table{{"What", "Contestant", unit, "Note"}}
	for _, r := range rs {
		if r.unit == unit && r.measured() {
			t = append(t, []string{r.row, r.contestant.name, number(r.amount), r.remark()})
		}
	}
	return t
}

func (r *result) remark() string {
	if len(r.failures) == 0 {
		return r.note
	}
	return strings.TrimSpace(fmt.Sprintf("**%d failed** %s", len(r.failures), r.note))
}

func (rs results) failureTable() table {
	t := table{{"Work", "Contestant", "Failures", "The first"}}
	for _, r := range rs {
		if len(r.failures) > 0 {
			t = append(t, []string{r.row, r.contestant.name, fmt.Sprint(len(r.failures)), excerpt(r.failures[0])})
		}
	}
	return t
}

func (rs results) comparisonTable() table {
	t := table{{"Target", "Work", "Measured", "At most", "Verdict"}}
	for i, target := range rs.targets() {
		for _, c := range target.judged() {
			t = append(t, []string{fmt.Sprint(i + 1), c.label, c.measurement(), c.limit(), string(c.verdict())})
		}
	}
	return t
}

func (rs results) targetTable() table {
	t := table{{"", "Target", "Worst case", "At most", "Verdict"}}
	for i, target := range rs.targets() {
		worst, v := target.worst()
		measured, limit := "", ""
		if v != notMeasured {
			measured, limit = worst.label+": "+worst.measurement(), worst.limit()
		}
		t = append(t, []string{fmt.Sprint(i + 1), target.title, measured, limit, string(v)})
	}
	return t
}
