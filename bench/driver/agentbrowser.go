package driver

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

	"github.com/tabwire/tabwire/bench/arena"
)

var agentBrowserDialect = arena.Dialect{
	Ref:    regexp.MustCompile(`\bref=(e\d+)`),
	ByText: func(text string) string { return fmt.Sprintf("xpath=//label[.='%s']", text) },
}

// agentBrowser drives agent-browser by its CLI or by its MCP mode. Both talk to a daemon that the first call starts.
type agentBrowser struct {
	door  arena.Door
	tuned bool
	cli   arena.CommandLine
	mcp   *arena.MCPClient
}

// An agentBrowserCommand is one command as each door spells it.
type agentBrowserCommand struct {
	words     []string
	arguments arena.Object
}

func (b agentBrowser) start(ctx context.Context, a *arena.Arena) (_ arena.Driver, err error) {
	if err := a.StartChromium(ctx); err != nil {
		return nil, err
	}
	// The package's launcher would add Node's start to every call. It is also what marks the binary executable.
	platform := runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := filepath.Join(a.Modules, "agent-browser/bin/agent-browser-"+platform)
	if err := os.Chmod(program, 0o755); err != nil {
		return nil, err
	}
	env := []string{
		"HOME=" + a.Dir,
		"AGENT_BROWSER_SOCKET_DIR=" + a.Dir,
		"AGENT_BROWSER_CDP=" + a.DebugPort,
		"AGENT_BROWSER_NO_VERSION_CHECK=1",
	}
	b.cli = a.CommandLine(env, program)

	// The daemon leaves our process group, so it is stopped by the id that it writes down.
	a.OnClose(func() {
		if pid, err := agentBrowserDaemon(a.Dir); err == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	if _, err := b.cli.Call(ctx, "get", "url"); err != nil {
		return nil, err
	}
	if a.ToolPID, err = agentBrowserDaemon(a.Dir); err != nil || b.door == arena.DoorCLI {
		return b, err
	}
	args := []string{"mcp"}
	if b.tuned {
		args = append(args, "--tools", "all")
	}
	b.mcp, err = a.StartMCP(ctx, env, program, args...)
	return b, err
}

func agentBrowserDaemon(dir string) (int, error) {
	content, err := os.ReadFile(filepath.Join(dir, "default.pid"))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(string(content)))
}

func (b agentBrowser) Do(ctx context.Context, s arena.Step) (arena.Reply, error) {
	commands := b.commands(s)
	if commands == nil {
		return arena.Reply{}, arena.Unsupported(s)
	}
	if b.tuned && s.WantState && !s.Unbatched {
		return b.batch(ctx, append(commands, b.snapshot(s.View)))
	}
	r, err := b.call(ctx, commands[0])
	if err == nil && len(commands) > 1 {
		var second arena.Reply
		second, err = b.call(ctx, commands[1])
		r = r.Then(second)
	}
	if s.Verb == arena.Screenshot {
		r.ImageFile = b.cli.ImageFile()
	}
	return r, err
}

func (b agentBrowser) commands(s arena.Step) []agentBrowserCommand {
	target := s.Ref
	if !strings.HasPrefix(target, "xpath=") {
		target = "@" + target
	}
	one := func(arguments arena.Object, words ...string) []agentBrowserCommand {
		return []agentBrowserCommand{{words, arguments}}
	}
	filling := one(arena.Object{"selector": target, "text": s.Text}, "fill", target, s.Text)
	switch s.Verb {
	case arena.Navigate:
		return one(arena.Object{"url": s.Text}, "open", s.Text)
	case arena.Snapshot:
		return []agentBrowserCommand{b.snapshot(s.View)}
	case arena.Click:
		return one(arena.Object{"selector": target}, "click", target)
	case arena.DoubleClick:
		return one(arena.Object{"selector": target}, "dblclick", target)
	case arena.Hover:
		return one(arena.Object{"selector": target}, "hover", target)
	case arena.Fill:
		return filling
	case arena.Enter, arena.Replace:
		if b.tuned && s.Verb == arena.Enter {
			return one(arena.Object{"selector": target, "text": s.Text + "\n"}, "type", target, s.Text+"\n")
		}
		return slices.Concat(filling, one(arena.Object{"key": "Enter"}, "press", "Enter"))
	case arena.Evaluate:
		return one(arena.Object{"script": s.Text}, "eval", s.Text)
	case arena.Screenshot:
		return one(arena.Object{"path": b.cli.ImageFile()}, "screenshot", b.cli.ImageFile())
	case arena.Version:
		return one(nil, "--version")
	}
	return nil
}

// snapshot follows each door's default: MCP lists only controls and headings, and the CLI lists everything.
func (b agentBrowser) snapshot(v arena.View) agentBrowserCommand {
	switch {
	case v == arena.ViewComplete:
		// --compact is left off: on the large pages it is slower and saves next to no tokens.
		return agentBrowserCommand{[]string{"snapshot"}, arena.Object{"interactive": false}}
	case !b.tuned:
		return agentBrowserCommand{[]string{"snapshot"}, arena.Object{}}
	case v == arena.ViewChanges:
		return agentBrowserCommand{[]string{"snapshot", "--interactive", "--delta"}, arena.Object{"delta": true}}
	}
	return agentBrowserCommand{[]string{"snapshot", "--interactive"}, arena.Object{}}
}

func (b agentBrowser) call(ctx context.Context, c agentBrowserCommand) (arena.Reply, error) {
	if b.door == arena.DoorMCP {
		return b.mcp.Call(ctx, "agent_browser_"+c.words[0], c.arguments)
	}
	return b.cli.Call(ctx, c.words...)
}

func (b agentBrowser) batch(ctx context.Context, commands []agentBrowserCommand) (arena.Reply, error) {
	words := []string{"batch", "--bail"}
	var lists [][]string
	for _, c := range commands {
		words = append(words, `"`+strings.Join(c.words, `" "`)+`"`)
		lists = append(lists, c.words)
	}
	r, err := b.call(ctx, agentBrowserCommand{words, arena.Object{"commands": lists, "bail": true}})
	r.HasState = true
	return r, err
}
