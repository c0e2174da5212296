package doors

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

// terminal is `tabwire top` in a pseudo-terminal, with an emulator for its screen.
type terminal struct {
	t   *testing.T
	cmd *exec.Cmd
	pty *os.File

	mu       sync.Mutex
	emulator *vt.Emulator
}

func startTop(t *testing.T, m *harness.Machine, env ...string) *terminal {
	t.Helper()
	const columns, rows = 120, 40
	term := &terminal{t: t, cmd: m.Command(context.Background(), "top"), emulator: vt.NewEmulator(columns, rows)}
	term.cmd.Env = append(append(term.cmd.Env, "TERM=xterm-256color", "COLORTERM=truecolor", "NO_COLOR=", "TMUX="), env...)
	var err error
	term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: columns, Rows: rows})
	expect.OK(t, err)
	go func() { _, _ = io.Copy(term, term.pty) }()
	// The emulator blocks until its replies to queries are read.
	go func() { _, _ = io.Copy(term.pty, term.emulator) }()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the screen:\n" + term.text())
		}
		_ = term.cmd.Process.Kill()
		_ = term.cmd.Wait()
		term.pty.Close()
	})
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.Write(output)
}

func (term *terminal) text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.String()
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	_, err := term.pty.WriteString(keys)
	expect.OK(term.t, err)
}

func (term *terminal) shows(parts ...string) {
	term.t.Helper()
	for _, part := range parts {
		expect.Eventually(term.t, fmt.Sprintf("the screen shows %q", part), func() bool { return strings.Contains(term.text(), part) })
	}
}

func (term *terminal) showsColor(wanted color.RGBA) {
	term.t.Helper()
	expect.Eventually(term.t, fmt.Sprint("the preview shows ", wanted), func() bool {
		term.mu.Lock()
		defer term.mu.Unlock()
		for at := range term.emulator.Width() * term.emulator.Height() {
			cell := term.emulator.CellAt(at%term.emulator.Width(), at/term.emulator.Width())
			if cell != nil && cell.Style.Bg != nil && color.RGBAModel.Convert(cell.Style.Bg) == wanted {
				return true
			}
		}
		return false
	})
}

func TestTopShowsATabAndAnswersARequest(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	top := startTop(t, m)
	top.shows("No daemon is running")

	d := m.Start(t, harness.UpHeadless...)
	g := d.Guest(t)
	g.Open(`<body style="background: #c81e64"><script>document.title = "Lamps 台灯"; console.error("no \x1b[2Jbulb")</script>
		<form method="post" onsubmit="did('ordered'); return false"><input name="city" value="Lisbon"><button>Place order</button></form>`)
	top.shows("● connected", "Lamps", "navigate")
	calls := func(command string) int {
		return len(harness.Do(t, d.Owner(""), api.ActivityList, api.ActivityListParams{Command: command}).Calls)
	}
	expect.Equal(t, calls("screenshot")+calls("console"), 0)

	top.press("G\r")
	top.shows("[2Jbulb")
	top.showsColor(color.RGBA{0xc8, 0x1e, 0x64, 0xff})
	expect.Contains(t, g.Call("console.read", args{}), "bulb")
	for _, tab := range harness.Do(t, d.Owner(""), api.TabList, api.None{}).Tabs {
		if strings.HasPrefix(tab.Title, "Lamps") {
			expect.Equal(t, tab.Active, false)
			expect.Equal(t, tab.Session, "guest")
		}
	}

	g.Asks("pay", "click", args{"name": "Place order"})
	top.shows("1 waiting", "confirmation_pending")
	expect.Lacks(t, top.text(), "screenshot", "tabwire-top")
	top.press("2\r")
	top.shows("Lisbon", "y once")
	top.press("y")
	top.shows("Answered once", "Nothing waits for you")
	g.Call("click", args{"name": "Place order"})
	g.Expect("ordered")

	top.press("q")
	expect.OK(t, top.cmd.Wait())
}

func TestTopFollowsARestartAndSaysWhatAKeyMayNotSee(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	out, err := m.Try(t, "top")
	expect.Equal(t, err != nil, true)
	expect.Contains(t, out, "top needs a terminal")

	first := m.Start(t, harness.ServeOnLoopback...)
	agent, _ := first.IssueKey(t)
	top := startTop(t, m, "TABWIRE_KEY="+agent.Key)
	top.shows("● connected", "No browser is connected", "This key may not list", "This key may not see earlier calls")
	first.Stop()
	top.shows("No daemon is running")
	second := m.Start(t, harness.ServeOnLoopback...)
	top.shows("● connected", strings.TrimPrefix(second.URL, "http://"))
}
