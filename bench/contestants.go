package main

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// A door is how an agent reaches a tool. Only contestants with the same door are compared.
type door string

const (
	doorMCP  door = "MCP"
	doorCLI  door = "CLI"
	doorREST door = "REST"
	doorCDP  door = "CDP"
)

// A contestant is one tool in one configuration, with a browser to itself.
type contestant struct {
	name     string
	door     door
	setup    string
	sections string
	dialect  dialect
	start    func(context.Context, *arena) (driver, error)
}

// A dialect is how to read a contestant's replies.
type dialect struct {
	// ref captures a line's ref. It is nil for raw CDP, which takes selectors.
	ref *regexp.Regexp
	// diffs says that a line starting with "- " is a removal, not a list item.
	diffs bool
	// alwaysComplete says that the tool has one kind of snapshot, so it need not be timed twice.
	alwaysComplete bool
	// byText addresses plain text in a tool that gives text no ref.
	byText func(text string) string
}

func (c contestant) isTabwire() bool { return strings.HasPrefix(c.name, "tabwire") }

func (c contestant) isPeer() bool { return c.door != doorCDP && !c.isTabwire() }

func (c contestant) takesPart(section string) bool {
	return slices.Contains(strings.Fields(c.sections), section)
}

// contestants lists Tabwire first because the first viewport is the one that the rest are fitted to.
// Large pages cost a peer many seconds a call, so a configuration that takes the same snapshot as its twin sits them out.
func contestants() []contestant {
	return []contestant{
		{"tabwire-mcp", doorMCP, "defaults, so a background tab", "tools small todo plugin large",
			tabwireDialect, tabwireSetup{door: doorMCP}.start},
		{"tabwire-cli", doorCLI, "defaults, so a background tab", "cli small todo large",
			tabwireDialect, tabwireSetup{door: doorCLI}.start},
		{"tabwire-rest", doorREST, "in a session, so a background tab", "small stream plugin web",
			tabwireDialect, tabwireSetup{door: doorREST}.start},
		{"tabwire-foreground", doorMCP, "a foreground tab", "small",
			tabwireDialect, tabwireSetup{door: doorMCP, foreground: true}.start},
		{"tabwire-headed-foreground", doorMCP, "Xvfb and openbox, a foreground tab", "headed",
			tabwireDialect, tabwireSetup{door: doorMCP, headed: true, foreground: true}.start},
		{"tabwire-headed-background", doorMCP, "Xvfb and openbox, a background tab", "headed",
			tabwireDialect, tabwireSetup{door: doorMCP, headed: true}.start},
		{"tabwire-firefox", doorMCP, "a Firefox that Tabwire started, a background tab", "firefox stream web",
			tabwireDialect, tabwireSetup{door: doorMCP, firefox: true}.start},
		{"tabwire-scale", doorREST, "a fresh daemon", "scale",
			tabwireDialect, tabwireSetup{door: doorREST}.start},
		{"tabwire-agents", doorREST, "a fresh daemon", "agents",
			tabwireDialect, tabwireSetup{door: doorREST}.start},
		{"tabwire-fleet", doorREST, "daemons of its own", "fleet",
			tabwireDialect, tabwireSetup{door: doorREST}.start},
		{"tabwire-soak", doorREST, "a fresh daemon", "soak",
			tabwireDialect, tabwireSetup{door: doorREST}.start},
		{"raw-cdp", doorCDP, "no waiting and no checks; `innerText` for a snapshot", "small large",
			dialect{alwaysComplete: true}, startRawCDP},
		{"playwright", doorMCP, "defaults", "tools small todo",
			playwrightDialect, playwright{}.start},
		{"playwright-tuned", doorMCP, "no settle delay, no snapshot files, no code in replies", "small todo large",
			playwrightDialect, playwright{tuned: true}.start},
		{"devtools", doorMCP, "defaults", "tools small todo",
			devtoolsDialect, devtools{}.start},
		{"devtools-tuned", doorMCP, "snapshot in the action's reply, no wait after evaluate, `type_text`", "small todo large",
			devtoolsDialect, devtools{tuned: true}.start},
		{"agent-browser-mcp", doorMCP, "defaults, which have no hover or double click for TodoMVC", "tools small large",
			agentBrowserDialect, agentBrowser{door: doorMCP}.start},
		{"agent-browser-mcp-tuned", doorMCP, "all tools; action and interactive delta in one batch", "small todo",
			agentBrowserDialect, agentBrowser{door: doorMCP, tuned: true}.start},
		{"agent-browser-cli", doorCLI, "the native binary, defaults", "cli small todo",
			agentBrowserDialect, agentBrowser{door: doorCLI}.start},
		{"agent-browser-cli-tuned", doorCLI, "interactive snapshots where they do; action and delta in one batch", "small todo large",
			agentBrowserDialect, agentBrowser{door: doorCLI, tuned: true}.start},
	}
}
