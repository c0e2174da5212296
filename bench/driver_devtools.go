package main

import (
	"context"
	"path/filepath"
	"regexp"
)

var devtoolsDialect = dialect{ref: regexp.MustCompile(`uid=(\w+)`), alwaysComplete: true}

// devtools drives chrome-devtools-mcp. Its wait after an action cannot be turned off.
type devtools struct {
	tuned bool
	mcp   *mcpClient
}

func (d devtools) start(ctx context.Context, a *arena) (_ driver, err error) {
	if err := a.startChromium(ctx); err != nil {
		return nil, err
	}
	d.mcp, err = a.startMCP(ctx, []string{"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"},
		filepath.Join(a.modules, ".bin/chrome-devtools-mcp"),
		"--browserUrl", "http://127.0.0.1:"+a.debugPort, "--no-usage-statistics", "--no-performance-crux")
	if err != nil {
		return nil, err
	}
	a.toolPID = d.mcp.server.pid
	return d, nil
}

func (d devtools) do(ctx context.Context, s step) (reply, error) {
	switch s.verb {
	case navigate:
		return d.call(ctx, "navigate_page", object{"url": s.text})
	case snapshot:
		return d.call(ctx, "take_snapshot", object{})
	case click, doubleClick:
		return d.act(ctx, s, "click", object{"uid": s.ref, "dblClick": s.verb == doubleClick})
	case hover:
		return d.act(ctx, s, "hover", object{"uid": s.ref})
	case fill:
		return d.act(ctx, s, "fill", object{"uid": s.ref, "value": s.text})
	case enter, replace:
		return d.submit(ctx, s)
	case evaluate:
		return d.call(ctx, "evaluate_script", object{"function": "() => " + s.text, "waitForStableDom": !d.tuned})
	case screenshot:
		return d.call(ctx, "take_screenshot", object{"format": "png"})
	}
	return reply{}, unsupported(s)
}

func (d devtools) submit(ctx context.Context, s step) (reply, error) {
	if d.tuned && s.verb == enter {
		return d.call(ctx, "type_text", object{"text": s.text, "submitKey": "Enter"})
	}
	filled, err := d.call(ctx, "fill", object{"uid": s.ref, "value": s.text})
	if err != nil {
		return filled, err
	}
	pressed, err := d.act(ctx, s, "press_key", object{"key": "Enter"})
	return filled.then(pressed), err
}

func (d devtools) act(ctx context.Context, s step, tool string, arguments object) (reply, error) {
	withSnapshot := d.tuned && s.wantState
	arguments["includeSnapshot"] = withSnapshot
	r, err := d.call(ctx, tool, arguments)
	r.hasState = withSnapshot
	return r, err
}

func (d devtools) call(ctx context.Context, tool string, arguments object) (reply, error) {
	arguments["pageId"] = 1 // The browser has one tab.
	return d.mcp.call(ctx, tool, arguments)
}
