package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

var agentBrowserDialect = dialect{
	ref:    regexp.MustCompile(`\bref=(e\d+)`),
	byText: func(text string) string { return fmt.Sprintf("xpath=//label[.='%s']", text) },
}

// agentBrowser drives agent-browser by its CLI or by its MCP mode. Both talk to a daemon that the first call starts.
type agentBrowser struct {
	door  door
	tuned bool
	cli   commandLine
	mcp   *mcpClient
}

// An agentBrowserCommand is one command as each door spells it.
type agentBrowserCommand struct {
	words     []string
	arguments object
}

func (b agentBrowser) start(ctx context.Context, a *arena) (_ driver, err error) {
	if err := a.startChromium(ctx); err != nil {
		return nil, err
	}
	// The package's launcher would add Node's start to every call. It is also what marks the binary executable.
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := filepath.Join(a.modules, "agent-browser/bin/agent-browser-"+platform)
	if err := os.Chmod(program, 0o755); err != nil {
		return nil, err
	}
	env := []string{
		"HOME=" + a.dir,
		"AGENT_BROWSER_SOCKET_DIR=" + a.dir,
		"AGENT_BROWSER_CDP=" + a.debugPort,
		"AGENT_BROWSER_NO_VERSION_CHECK=1",
	}
	b.cli = commandLine{program, a.dir, environment(env)}

	// The daemon leaves our process group, so it is stopped by the id that it writes down.
	a.onClose(func() {
		if pid, err := agentBrowserDaemon(a.dir); err == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	if _, err := b.cli.call(ctx, "get", "url"); err != nil {
		return nil, err
	}
	if a.toolPID, err = agentBrowserDaemon(a.dir); err != nil || b.door == doorCLI {
		return b, err
	}
	args := []string{"mcp"}
	if b.tuned {
		args = append(args, "--tools", "all")
	}
	b.mcp, err = a.startMCP(ctx, env, program, args...)
	return b, err
}

func agentBrowserDaemon(dir string) (int, error) {
	content, err := os.ReadFile(filepath.Join(dir, "default.pid"))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(content)))
}

func (b agentBrowser) do(ctx context.Context, s step) (reply, error) {
	commands := b.commands(s)
	if commands == nil {
		return reply{}, unsupported(s)
	}
	if b.tuned && s.wantState && !s.unbatched {
		return b.batch(ctx, append(commands, b.snapshot(s.view)))
	}
	r, err := b.call(ctx, commands[0])
	if err == nil && len(commands) > 1 {
		var second reply
		second, err = b.call(ctx, commands[1])
		r = r.then(second)
	}
	if s.verb == screenshot {
		r.imageFile = b.cli.imageFile()
	}
	return r, err
}

func (b agentBrowser) commands(s step) []agentBrowserCommand {
	target := s.ref
	if !strings.HasPrefix(target, "xpath=") {
		target = "@" + target
	}
	one := func(arguments object, words ...string) []agentBrowserCommand {
		return []agentBrowserCommand{{words, arguments}}
	}
	filling := one(object{"selector": target, "text": s.text}, "fill", target, s.text)
	switch s.verb {
	case navigate:
		return one(object{"url": s.text}, "open", s.text)
	case snapshot:
		return []agentBrowserCommand{b.snapshot(s.view)}
	case click:
		return one(object{"selector": target}, "click", target)
	case doubleClick:
		return one(object{"selector": target}, "dblclick", target)
	case hover:
		return one(object{"selector": target}, "hover", target)
	case fill:
		return filling
	case enter, replace:
		if b.tuned && s.verb == enter {
			return one(object{"selector": target, "text": s.text + "\n"}, "type", target, s.text+"\n")
		}
		return slices.Concat(filling, one(object{"key": "Enter"}, "press", "Enter"))
	case evaluate:
		return one(object{"script": s.text}, "eval", s.text)
	case screenshot:
		return one(object{"path": b.cli.imageFile()}, "screenshot", b.cli.imageFile())
	case version:
		return one(nil, "--version")
	}
	return nil
}

// snapshot follows each door's default: MCP lists only controls and headings, and the CLI lists everything.
func (b agentBrowser) snapshot(v view) agentBrowserCommand {
	switch {
	case v == viewComplete:
		// --compact is left off: on the large pages it is slower and saves next to no tokens.
		return agentBrowserCommand{[]string{"snapshot"}, object{"interactive": false}}
	case !b.tuned:
		return agentBrowserCommand{[]string{"snapshot"}, object{}}
	case v == viewChanges:
		return agentBrowserCommand{[]string{"snapshot", "--interactive", "--delta"}, object{"delta": true}}
	}
	return agentBrowserCommand{[]string{"snapshot", "--interactive"}, object{}}
}

func (b agentBrowser) call(ctx context.Context, c agentBrowserCommand) (reply, error) {
	if b.door == doorMCP {
		return b.mcp.call(ctx, "agent_browser_"+c.words[0], c.arguments)
	}
	return b.cli.call(ctx, c.words...)
}

func (b agentBrowser) batch(ctx context.Context, commands []agentBrowserCommand) (reply, error) {
	words := []string{"batch", "--bail"}
	var lists [][]string
	for _, c := range commands {
		words = append(words, `"`+strings.Join(c.words, `" "`)+`"`)
		lists = append(lists, c.words)
	}
	r, err := b.call(ctx, agentBrowserCommand{words, object{"commands": lists, "bail": true}})
	r.hasState = true
	return r, err
}
