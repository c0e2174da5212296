package driver

import (
	"context"
	"path/filepath"
	"regexp"

	"github.com/tabwire/tabwire/bench/arena"
)

var playwrightDialect = arena.Dialect{Ref: regexp.MustCompile(`\[ref=(\w+)\]`), AlwaysComplete: true}

// playwright drives @playwright/mcp. An action's reply names a snapshot file but does not hold the page.
type playwright struct {
	tuned bool
	mcp   *arena.MCPClient
}

func (p playwright) start(ctx context.Context, a *arena.Arena) (_ arena.Driver, err error) {
	if err := a.StartChromium(ctx); err != nil {
		return nil, err
	}
	args := []string{"--cdp-endpoint", "http://127.0.0.1:" + a.DebugPort}
	if p.tuned {
		args = append(args, "--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none")
	}
	if p.mcp, err = a.StartMCP(ctx, nil, filepath.Join(a.Modules, ".bin/playwright-mcp"), args...); err != nil {
		return nil, err
	}
	a.ToolPID = p.mcp.Server.PID
	return p, nil
}

func (p playwright) Do(ctx context.Context, s arena.Step) (arena.Reply, error) {
	switch s.Verb {
	case arena.Navigate:
		return p.mcp.Call(ctx, "browser_navigate", arena.Object{"url": s.Text})
	case arena.Snapshot:
		return p.mcp.Call(ctx, "browser_snapshot", arena.Object{})
	case arena.Click, arena.DoubleClick:
		return p.mcp.Call(ctx, "browser_click", arena.Object{"target": s.Ref, "doubleClick": s.Verb == arena.DoubleClick})
	case arena.Hover:
		return p.mcp.Call(ctx, "browser_hover", arena.Object{"target": s.Ref})
	case arena.Fill, arena.Enter, arena.Replace:
		return p.mcp.Call(ctx, "browser_type", arena.Object{"target": s.Ref, "text": s.Text, "submit": s.Verb != arena.Fill})
	case arena.Evaluate:
		return p.mcp.Call(ctx, "browser_evaluate", arena.Object{"function": "() => " + s.Text})
	case arena.Screenshot:
		return p.mcp.Call(ctx, "browser_take_screenshot", arena.Object{"type": "png", "scale": "css"})
	}
	return arena.Reply{}, arena.Unsupported(s)
}
