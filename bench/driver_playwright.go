package main

import (
	"context"
	"path/filepath"
	"regexp"
)

var playwrightDialect = dialect{ref: regexp.MustCompile(`\[ref=(\w+)\]`), alwaysComplete: true}

// playwright drives @playwright/mcp. An action's reply names a snapshot file but does not hold the page.
type playwright struct {
	tuned bool
	mcp   *mcpClient
}

func (p playwright) start(ctx context.Context, a *arena) (_ driver, err error) {
	if err := a.startChromium(ctx); err != nil {
		return nil, err
	}
	args := []string{"--cdp-endpoint", "http://127.0.0.1:" + a.debugPort}
	if p.tuned {
		args = append(args, "--timeout-settle", "0", "--snapshot-mode", "none", "--codegen", "none")
	}
	if p.mcp, err = a.startMCP(ctx, nil, filepath.Join(a.modules, ".bin/playwright-mcp"), args...); err != nil {
		return nil, err
	}
	a.toolPID = p.mcp.server.pid
	return p, nil
}

func (p playwright) do(ctx context.Context, s step) (reply, error) {
	switch s.verb {
	case navigate:
		return p.mcp.call(ctx, "browser_navigate", object{"url": s.text})
	case snapshot:
		return p.mcp.call(ctx, "browser_snapshot", object{})
	case click, doubleClick:
		return p.mcp.call(ctx, "browser_click", object{"target": s.ref, "doubleClick": s.verb == doubleClick})
	case hover:
		return p.mcp.call(ctx, "browser_hover", object{"target": s.ref})
	case fill, enter, replace:
		return p.mcp.call(ctx, "browser_type", object{"target": s.ref, "text": s.text, "submit": s.verb != fill})
	case evaluate:
		return p.mcp.call(ctx, "browser_evaluate", object{"function": "() => " + s.text})
	case screenshot:
		return p.mcp.call(ctx, "browser_take_screenshot", object{"type": "png", "scale": "css"})
	}
	return reply{}, unsupported(s)
}
