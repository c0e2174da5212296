package driver

import (
	"context"
	"path/filepath"
	"regexp"

	"github.com/tabwire/tabwire/bench/arena"
)

var devtoolsDialect = arena.Dialect{Ref: regexp.MustCompile(`uid=(\w+)`), AlwaysComplete: true}

// devtools drives chrome-devtools-mcp. Its wait after an action cannot be turned off.
type devtools struct {
	tuned bool
	mcp   *arena.MCPClient
}

func (d devtools) start(ctx context.Context, a *arena.Arena) (_ arena.Driver, err error) {
	if err := a.StartChromium(ctx); err != nil {
		return nil, err
	}
	d.mcp, err = a.StartMCP(ctx, []string{"CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"},
		filepath.Join(a.Modules, ".bin/chrome-devtools-mcp"),
		"--browserUrl", "http://127.0.0.1:"+a.DebugPort, "--no-usage-statistics", "--no-performance-crux")
	if err != nil {
		return nil, err
	}
	a.ToolPID = d.mcp.Server.PID
	return d, nil
}

func (d devtools) Do(ctx context.Context, s arena.Step) (arena.Reply, error) {
	switch s.Verb {
	case arena.Navigate:
		return d.call(ctx, "navigate_page", arena.Object{"url": s.Text})
	case arena.Snapshot:
		return d.call(ctx, "take_snapshot", arena.Object{})
	case arena.Click, arena.DoubleClick:
		return d.act(ctx, s, "click", arena.Object{"uid": s.Ref, "dblClick": s.Verb == arena.DoubleClick})
	case arena.Hover:
		return d.act(ctx, s, "hover", arena.Object{"uid": s.Ref})
	case arena.Fill:
		return d.act(ctx, s, "fill", arena.Object{"uid": s.Ref, "value": s.Text})
	case arena.Enter, arena.Replace:
		return d.submit(ctx, s)
	case arena.Evaluate:
		return d.call(ctx, "evaluate_script", arena.Object{"function": "() => " + s.Text, "waitForStableDom": !d.tuned})
	case arena.Screenshot:
		return d.call(ctx, "take_screenshot", arena.Object{"format": "png"})
	}
	return arena.Reply{}, arena.Unsupported(s)
}

func (d devtools) submit(ctx context.Context, s arena.Step) (arena.Reply, error) {
	if d.tuned && s.Verb == arena.Enter {
		return d.call(ctx, "type_text", arena.Object{"text": s.Text, "submitKey": "Enter"})
	}
	filled, err := d.call(ctx, "fill", arena.Object{"uid": s.Ref, "value": s.Text})
	if err != nil {
		return filled, err
	}
	pressed, err := d.act(ctx, s, "press_key", arena.Object{"key": "Enter"})
	return filled.Then(pressed), err
}

func (d devtools) act(ctx context.Context, s arena.Step, tool string, arguments arena.Object) (arena.Reply, error) {
	withSnapshot := d.tuned && s.WantState
	arguments["includeSnapshot"] = withSnapshot
	r, err := d.call(ctx, tool, arguments)
	r.HasState = withSnapshot
	return r, err
}

func (d devtools) call(ctx context.Context, tool string, arguments arena.Object) (arena.Reply, error) {
	arguments["pageId"] = 1 // The browser has one tab.
	return d.mcp.Call(ctx, tool, arguments)
}
