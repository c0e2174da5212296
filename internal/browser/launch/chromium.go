package launch

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

func (s system) chromiumFlags(profile string, headless bool) []string {
	flags := []string{
		"--user-data-dir=" + profile, "--no-first-run", "--no-default-browser-check", "--hide-crash-restore-bubble",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		// Branded Chrome ignores --load-extension, and loads an extension only through the pipe.
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		// The notice would change the viewport's size under an action, in a browser that is there for agents.
		"--silent-debugger-extension-api",
	}
	// It holds a page's tasks back until the next frame, which suits eyes and costs each click up to 17 ms.
	disabled := "DeferRendererTasksAfterInput"
	if headless {
		// With windows, the size would hold for each of them, also for a small one that asks the person.
		flags = append(flags, "--headless", "--window-size=1280,800")
		// Loading the address bar's popups ahead is half the work of a start, and nobody will open them.
		disabled += ",WebUIOmniboxPopup,WebUIOmniboxAimPopup"
	}
	flags = append(flags, "--disable-features="+disabled)
	if s.os == "windows" {
		// Chrome starts itself anew to shed an administrator's rights, and Edge under a compatibility layer. The pipe would be lost.
		flags = append(flags, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root without it
	}
	return flags
}

// startChromium talks to the browser on a pipe. It exits when that closes, so it cannot outlive a killed daemon.
func startChromium(ctx context.Context, executable string, args []string, extension string) (*process, error) {
	childReads, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, childWrites, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, childReads.Close(), commands.Close())
	}
	var p *process
	cmd := exec.CommandContext(ctx, executable, append(args, "about:blank")...)
	if err = passPipes(cmd, childReads, childWrites); err == nil {
		p, err = startProcess(cmd)
	}
	_, _ = childReads.Close(), childWrites.Close() // the child has its own
	if err != nil {
		_, _ = commands.Close(), replies.Close()
		return nil, err
	}
	// Messages on the pipe are DevTools protocol JSON, each ended by a NUL.
	p.goodbye, p.send = `{"id":2,"method":"Browser.close"}`, func(message []byte) error {
		_, err := commands.Write(append(message, 0))
		return err
	}
	loaded := make(chan error, 1)
	go func() {
		defer commands.Close()
		defer linger(commands)()
		defer replies.Close()
		loaded <- loadUnpacked(p, bufio.NewReader(replies), extension)
		_, _ = io.Copy(io.Discard, replies)
	}()
	select {
	case err = <-loaded:
	case <-time.After(startLimit):
		err = errors.New("it did not answer")
	}
	if err != nil {
		return nil, p.abandon(err)
	}
	return p, nil
}

func loadUnpacked(p *process, replies *bufio.Reader, extension string) error {
	message, err := json.Marshal(map[string]any{"id": 1, "method": "Extensions.loadUnpacked", "params": map[string]string{"path": extension}})
	if err == nil {
		err = p.send(message)
	}
	if err == nil {
		message, err = replies.ReadBytes(0)
	}
	if err != nil {
		return errors.New("it exited at once")
	}
	var reply struct{ Error *struct{ Message string } }
	if err = json.Unmarshal(message[:len(message)-1], &reply); err == nil && reply.Error != nil {
		err = fmt.Errorf("it refused the extension: %s", reply.Error.Message)
	}
	return err
}
