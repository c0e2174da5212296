// Package e2e tests the built binary with a real browser, through its public doors.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// binary is tabwire, built with the race detector unless $TABWIRE_BIN names another build.
var binary = os.Getenv("TABWIRE_BIN")

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	scratch, err := os.MkdirTemp("", "tabwire-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if binary == "" {
		binary = filepath.Join(scratch, "tabwire")
		if out, err := exec.Command("go", "build", "-race", "-o", binary, "../cmd/tabwire").CombinedOutput(); err != nil {
			return fmt.Errorf("building tabwire: %w\n%s", err, out)
		}
	}
	sharedRoot, raceLog = filepath.Join(scratch, "shared"), filepath.Join(scratch, "race")
	code := m.Run()
	if sharedDaemon != nil {
		sharedDaemon.stop()
	}
	if reports, _ := filepath.Glob(raceLog + ".*"); len(reports) > 0 {
		report, _ := os.ReadFile(reports[0])
		return fmt.Errorf("the binary has a data race:\n%s", report)
	}
	if code != 0 {
		return fmt.Errorf("tests failed")
	}
	return nil
}
