package main

import (
	"fmt"
	"slices"
)

// flatGrowth is how much the daemon's RSS may rise between the soak's quarters and still count as flat.
const flatGrowth = 1.1

// targets has one group for each performance target.
func (rs results) targets() []target {
	return []target{
		{"Click, fill and navigate with their effects: no slower than the fastest peer", rs.againstPeers(byTime, 1, rowClick, rowFill, rowNavigate)},
		{"Click: 10× faster than the defaults of Playwright MCP and DevTools MCP", rs.clickAgainstDefaults()},
		{"Small snapshot, evaluate and screenshot: no slower than the fastest peer (screenshot 1.3× in a background tab)", rs.smallReads()},
		{"Headed: a background tab within 1.5× of the foreground", rs.backgroundActions()},
		{"Default snapshot of a large page: 10× faster than the fastest peer", rs.againstPeers(byTime, 0.1, largeRows(rowDefaultSnapshot)...)},
		{"Complete snapshot: 3× faster than the fastest peer, in 0.6× the tokens of the leanest", append(
			rs.againstPeers(byTime, 1.0/3, largeRows(rowCompleteSnapshot)...),
			rs.againstPeers(byTokens, 0.6, largeRows(rowCompleteSnapshot)...)...)},
		{"Click on a large page: within 3× of the small page", rs.largeClicks()},
		{"TodoMVC: 0.6× the calls, 0.7× the tokens and 0.5× the time of the best peer on each", slices.Concat(
			rs.againstPeers(byCalls, 0.6, rowTodo), rs.againstPeers(byTokens, 0.7, rowTodo), rs.againstPeers(byTime, 0.5, rowTodo))},
		{"Default MCP tool list: at most 3,000 tokens", []comparison{capped(rs.find("tabwire-mcp", rowToolList), rowToolList, byListSize, 3000)}},
		{"A CLI call's own overhead: within 3× of agent-browser's", []comparison{
			rs.againstBest("tabwire-cli", doorCLI, rowCLIStart, byTime, 3), rs.againstBest("tabwire-cli", doorCLI, rowCLIEvaluate, byTime, 3)}},
		{"Daemon memory: under 40 MB idle, under 100 MB after genindex-all.html, flat over 20,000 calls", rs.daemonMemory()},
		{"A page ten times as large: at most 12× the time and memory", rs.scaling()},
		{"Click and snapshot in Firefox: within 3× of Chromium", []comparison{
			ratio(rowClick, rs.find("tabwire-firefox", rowClick), rs.find("tabwire-mcp", rowClick), byTime, 3),
			ratio(rowSnapshot, rs.find("tabwire-firefox", rowSnapshot), rs.find("tabwire-mcp", rowSnapshot), byTime, 3)}},
		{"Evaluate over REST: at most 3× raw CDP plus 1 ms", []comparison{{
			label: rowEvaluate, ours: rs.find("tabwire-rest", rowEvaluate), base: rs.find("raw-cdp", rowEvaluate), metric: byTime, factor: 3, plus: 1}}},
		{"A watched stream of 10,000 events: complete, in order, and under 5% slower for the page", rs.watchedStreams()},
		{"A plugin answers within 2 s of being saved, and its send costs under 0.5 ms more than a batch's step", []comparison{
			capped(rs.find("tabwire-rest", rowPluginLoad), rowPluginLoad+" (REST)", byTime, 2000),
			capped(rs.find("tabwire-mcp", rowPluginLoad), rowPluginLoad+" (MCP)", byTime, 2000),
			{label: rowPluginSend, ours: rs.find("tabwire-rest", rowPluginSend), base: rs.find("tabwire-rest", rowBatchStep), metric: byTime, factor: 1, plus: 0.5}}},
		{"The agent's loop adds under 5 ms a step, and 20 agents run at once in under 150 MB", []comparison{
			capped(rs.find("tabwire-agents", rowLoopStep), rowLoopStep, byTime, 5),
			capped(rs.find("tabwire-agents", rowTeamMemory), rowTeamMemory, byMegabytes, 150)}},
		{"window.ai costs under 2 ms a page load, and a token reaches the page within 5 ms", rs.webPages()},
		{"The hop over NATS adds under 2 ms, and 500 browsers take at most 1.25× the time of one", []comparison{
			{label: rowHop, ours: rs.find("tabwire-fleet", rowHop), base: rs.find("tabwire-fleet", rowDirect), metric: byTime, factor: 1, plus: 2},
			ratio(rowPoolHop, rs.find("tabwire-fleet", rowPoolHop), rs.find("tabwire-fleet", rowHop), byTime, 1.25)}},
	}
}

func (rs results) webPages() (list []comparison) {
	for _, name := range []string{"tabwire-rest", "tabwire-firefox"} {
		list = append(list,
			comparison{label: "A page load (" + name + ")", ours: rs.find(name, loadRow(true)), base: rs.find(name, loadRow(false)), metric: byTime, factor: 1, plus: 2},
			capped(rs.find(name, rowToken), rowToken+" ("+name+")", byTime, 5))
	}
	return list
}

func (rs results) watchedStreams() (list []comparison) {
	for _, name := range []string{"tabwire-rest", "tabwire-firefox"} {
		for _, kind := range streamKinds {
			list = append(list, ratio(kind+" ("+name+")", rs.find(name, streamRow(kind, true)), rs.find(name, streamRow(kind, false)), byTime, 1.05))
		}
	}
	return list
}

var tabwireByDoor = []struct {
	name string
	door door
}{{"tabwire-mcp", doorMCP}, {"tabwire-cli", doorCLI}}

func largeRows(row string) (rows []string) {
	for _, page := range largePages {
		rows = append(rows, pageRow(page, row))
	}
	return rows
}

func (rs results) againstBest(name string, d door, row string, m metric, factor float64) comparison {
	return ratio(fmt.Sprintf("%s (%s)", row, name), rs.find(name, row), rs.bestPeer(d, row, m), m, factor)
}

func (rs results) againstPeers(m metric, factor float64, rows ...string) (list []comparison) {
	for _, row := range rows {
		for _, ours := range tabwireByDoor {
			list = append(list, rs.againstBest(ours.name, ours.door, row, m, factor))
		}
	}
	return list
}

func (rs results) clickAgainstDefaults() (list []comparison) {
	for _, peer := range []string{"playwright", "devtools"} {
		list = append(list, ratio(rowClick, rs.find("tabwire-mcp", rowClick), rs.find(peer, rowClick), byTime, 0.1))
	}
	return list
}

func (rs results) smallReads() []comparison {
	return slices.Concat(
		rs.againstPeers(byTime, 1, rowSnapshot, rowEvaluate),
		rs.againstPeers(byTime, 1.3, rowScreenshot),
		[]comparison{rs.againstBest("tabwire-foreground", doorMCP, rowScreenshot, byTime, 1)},
	)
}

func (rs results) backgroundActions() (list []comparison) {
	for _, row := range []string{rowNavigate, rowClick, rowFill, rowType, rowScreenshot} {
		list = append(list, ratio(row, rs.find("tabwire-headed-background", row), rs.find("tabwire-headed-foreground", row), byTime, 1.5))
	}
	return list
}

func (rs results) largeClicks() (list []comparison) {
	for _, row := range largeRows(rowLargeClick) {
		for _, ours := range tabwireByDoor {
			list = append(list, ratio(fmt.Sprintf("%s (%s)", row, ours.name), rs.find(ours.name, row), rs.find(ours.name, rowClick), byTime, 3))
		}
	}
	return list
}

func (rs results) daemonMemory() []comparison {
	return []comparison{
		capped(rs.find("tabwire-mcp", rowIdleMemory), rowIdleMemory, byMegabytes, 40),
		capped(rs.find("tabwire-mcp", rowLargeMemory), rowLargeMemory, byMegabytes, 100),
		ratio(rowSoakLate, rs.find("tabwire-soak", rowSoakLate), rs.find("tabwire-soak", rowSoakEarly), byMegabytes, flatGrowth),
	}
}

func (rs results) scaling() (list []comparison) {
	compare := func(m metric, rows ...string) {
		for _, row := range rows {
			large, base := pageRow(ledgerName(baseRows*scaleFactor), row), pageRow(ledgerName(baseRows), row)
			list = append(list, ratio(large, rs.find("tabwire-scale", large), rs.find("tabwire-scale", base), m, 12))
		}
	}
	compare(byTime, rowLoad, rowDefaultSnapshot, rowCompleteSnapshot, rowLargeClick)
	compare(byMegabytes, rowDaemonPeak, rowFamilyMemory)
	return list
}
