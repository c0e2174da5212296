// Package harness runs the built binary with a real browser, for suites that test it through its public doors.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Binary is tabwire, built with the race detector unless $TABWIRE_BIN names another build.
var Binary = os.Getenv("TABWIRE_BIN")

// Main runs a suite in the folder e2e, which has the files and packages that all suites share.
func Main(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) error {
	if err := os.Chdir(".."); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "tabwire-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if Binary == "" {
		Binary = filepath.Join(scratch, "tabwire")
		if out, err := exec.Command("go", "build", "-race", "-o", Binary, "../cmd/tabwire").CombinedOutput(); err != nil {
			return fmt.Errorf("building tabwire: %w\n%s", err, out)
		}
	}
	SharedRoot, raceLog = filepath.Join(scratch, "shared"), filepath.Join(scratch, "race")
	code := m.Run()
	if theDaemon != nil {
		theDaemon.Stop()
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
