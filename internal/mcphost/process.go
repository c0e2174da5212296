package mcphost

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tabwire/tabwire/internal/mcphost/procgroup"
)

// inherited are the variables that programs need to run at all. Any other may be someone's key.
const inherited = `PATH HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LC_ALL LC_CTYPE DISPLAY WAYLAND_DISPLAY
	XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS
	APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES
	SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE WINDIR`

// workFolder is where a server without a cwd runs. Many serve their folder, and that of mcp.json holds Tabwire's keys.
const workFolder = "mcp-work"

func (s *server) launchProcess(streams streams) (program, error) {
	defer streams.close()
	path, err := findCommand(s.spec.Program, s.spec.Env["PATH"])
	if err != nil {
		return program{}, err
	}
	cmd := exec.Command(path, s.spec.Args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams.stdin, streams.stdout, streams.stderr
	cmd.Env = environment(s.spec.Env)
	if cmd.Dir = s.spec.Cwd; cmd.Dir == "" {
		cmd.Dir = filepath.Join(s.folder, workFolder)
		err = os.MkdirAll(cmd.Dir, 0o700)
	} else {
		_, err = os.Stat(cmd.Dir)
	}
	if err != nil {
		return program{}, fmt.Errorf("cwd: %w", err)
	}
	group, err := procgroup.Start(cmd)
	if err != nil {
		return program{}, err
	}
	wait := func() error {
		defer group.Release()
		return cmd.Wait()
	}
	// The process itself may have left its group.
	kill := func() { _ = cmd.Process.Kill() }
	return program{wait: wait, terminate: group.Terminate, kill: kill}, nil
}

// findCommand looks in the entry's own PATH before the daemon's.
func findCommand(command, ownPath string) (string, error) {
	if !filepath.IsAbs(command) {
		for _, folder := range filepath.SplitList(ownPath) {
			if path, err := exec.LookPath(filepath.Join(folder, command)); err == nil && filepath.IsAbs(path) {
				return path, nil
			}
		}
	}
	return exec.LookPath(command)
}

// environment is never nil, which would mean all of the daemon's.
func environment(own map[string]string) []string {
	env := []string{}
	for name := range strings.FieldsSeq(inherited) {
		if value, isSet := os.LookupEnv(name); isSet {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range own {
		env = append(env, name+"="+value)
	}
	return env
}
