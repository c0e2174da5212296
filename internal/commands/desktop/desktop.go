package desktop

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// System is a machine, as far as its desktop goes.
type System struct {
	os     string
	getenv func(string) string
	run    func(context.Context, invocation, int) (api.NativeExecResult, error)
}

// Host is this machine.
var Host = System{runtime.GOOS, os.Getenv, run}

// desktop is how one kind of desktop does each thing.
type desktop struct {
	programs []string
	write    func(Content) invocation
	paste    invocation
	// front prints the title of the window that has the keyboard. Wayland tells no program that.
	front invocation
}

var x11 = desktop{
	programs: []string{"xclip", "xdotool"},
	write: func(c Content) invocation {
		kind, data := c.richest()
		return invocation{"xclip", []string{"-selection", "clipboard", "-t", strings.Replace(kind, "text/plain", "UTF8_STRING", 1)}, data}
	},
	paste: invocation{program: "xdotool", args: []string{"key", "--clearmodifiers", "ctrl+v"}},
	front: invocation{program: "xdotool", args: []string{"getactivewindow", "getwindowname"}},
}

var wayland = desktop{
	programs: []string{"wl-copy", "wl-paste", "wtype"},
	write: func(c Content) invocation {
		kind, data := c.richest()
		return invocation{"wl-copy", []string{"--type", kind}, data}
	},
	paste: invocation{program: "wtype", args: []string{"-M", "ctrl", "-k", "v", "-m", "ctrl"}},
}

var mac = desktop{
	programs: []string{"osascript", "pbcopy", "pbpaste"},
	write: func(c Content) invocation {
		kind, data := c.richest()
		class := map[string]string{"image/png": "PNGf", "text/html": "HTML"}[kind]
		if class == "" {
			return invocation{"pbcopy", nil, data}
		}
		// In hex, no content can end the literal.
		return invocation{"osascript", []string{"-"}, fmt.Appendf(nil, "set the clipboard to «data %s%s»", class, hex.EncodeToString(data))}
	},
	paste: invocation{program: "osascript", args: []string{"-e", `tell application "System Events" to keystroke "v" using command down`}},
	front: invocation{program: "osascript", args: []string{"-e", `tell application "System Events" to get name of front window of (first process whose frontmost is true)`}},
}

var windows = desktop{
	programs: []string{"powershell"},
	write: func(c Content) invocation {
		kind, data := c.richest()
		script := map[string]string{
			"image/png":  `[Windows.Forms.Clipboard]::SetImage([Drawing.Image]::FromStream([IO.MemoryStream]::new($b)))`,
			"text/html":  `Set-Clipboard -AsHtml -Value ([Text.Encoding]::UTF8.GetString($b))`,
			"text/plain": `Set-Clipboard -Value ([Text.Encoding]::UTF8.GetString($b))`,
		}[kind]
		call := powershell(`$b = [Convert]::FromBase64String([Console]::In.ReadToEnd()); ` + script)
		call.stdin = base64.StdEncoding.AppendEncode(nil, data)
		return call
	},
	paste: powershell(`[Windows.Forms.SendKeys]::SendWait('^v')`),
	front: powershell(`[Console]::OutputEncoding = [Text.Encoding]::UTF8; ` +
		`$u = Add-Type -PassThru -Name U -MemberDefinition '[DllImport("user32")] public static extern IntPtr GetForegroundWindow();'; ` +
		`[Windows.Automation.AutomationElement]::FromHandle($u::GetForegroundWindow()).Current.Name`),
}

func powershell(script string) invocation {
	return invocation{program: "powershell", args: []string{
		"-NoProfile", "-NonInteractive", "-STA", "-Command", "Add-Type -AssemblyName System.Windows.Forms, System.Drawing, UIAutomationClient; " + script,
	}}
}

func (s System) desktop() (desktop, error) {
	switch {
	case s.os == "darwin":
		return mac, nil
	case s.os == "windows":
		return windows, nil
	case s.getenv("WAYLAND_DISPLAY") != "":
		return wayland, nil
	case s.getenv("DISPLAY") != "":
		return x11, nil
	}
	return desktop{}, api.Errorf(api.CodeUnsupported, "The daemon has no desktop: neither DISPLAY nor WAYLAND_DISPLAY is set.").
		WithHint("Run tabwire stop, and start it again from the desktop session.")
}

// Programs lists the helpers that this machine's desktop needs.
func (s System) Programs() ([]string, error) {
	own, err := s.desktop()
	return own.programs, err
}

func (s System) helpers() []string {
	if s.os == "darwin" || s.os == "windows" {
		own, _ := s.desktop() // those always have one
		return own.programs
	}
	return slices.Concat(x11.programs, wayland.programs)
}

// Write replaces what is on the clipboard.
func (s System) Write(ctx context.Context, content Content) error {
	own, err := s.desktop()
	if err == nil {
		_, err = s.succeed(ctx, own.write(content))
	}
	return err
}

// Paste presses the paste keys, unless the window that has the keyboard lacks the title.
func (s System) Paste(ctx context.Context, title string) error {
	own, err := s.desktop()
	if err != nil {
		return err
	}
	if own.front.program != "" {
		front, err := s.succeed(ctx, own.front)
		if err != nil {
			return err
		}
		// Systems shorten long titles, and browsers add their own name.
		if start := []rune(title); title == "" || !strings.Contains(front, string(start[:min(len(start), 20)])) {
			return api.Errorf(api.CodeNotActionable, "Another window has the keyboard, so no key was pressed.").WithHint("Try again when the person is not using it, or paste without native.")
		}
	}
	_, err = s.succeed(ctx, own.paste)
	return err
}

func (s System) succeed(ctx context.Context, call invocation) (string, error) {
	result, err := s.run(ctx, call, defaultTimeout)
	if err == nil && result.ExitCode != 0 {
		err = api.Errorf(api.CodeUnsupported, "%s failed: %s", call.program, words.Clip(strings.TrimSpace(result.Stderr), 300)).WithHint("Run tabwire doctor.")
	}
	return result.Stdout, err
}
