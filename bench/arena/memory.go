package arena

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// RecordRSS records the resident memory of the tool's daemon or server, without its browser.
func (a *Arena) RecordRSS(row string) {
	if a.Contestant.Door == DoorCDP {
		return // Raw CDP has no process of its own.
	}
	rss, err := Megabytes(a.ToolPID, "status", "VmRSS")
	a.RecordAmount(row, "MB", rss, err)
}

// ResetPeak forgets the peak of a Tabwire daemon's start, which would hide any lower one.
func (a *Arena) ResetPeak() error {
	if !a.Contestant.IsTabwire() {
		return nil
	}
	return os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", a.ToolPID), []byte("5"), 0o600)
}

// Megabytes reads a field in kB from a file under /proc.
func Megabytes(pid int, file, field string) (float64, error) {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(content), "\n"+field+":")
	var kilobytes float64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return 0, fmt.Errorf("no %s for process %d: %w", field, pid, err)
	}
	return kilobytes / 1024, nil
}

// FamilyMegabytes sums a process and its descendants by PSS, which counts a shared page once.
func FamilyMegabytes(pid int) (float64, error) {
	total, err := Megabytes(pid, "smaps_rollup", "Pss")
	if err != nil {
		return 0, err
	}
	for _, child := range children(pid) {
		if share, err := FamilyMegabytes(child); err == nil {
			total += share
		}
	}
	return total, nil
}

// children ignores errors: a thread or a child may end while it is being listed.
func children(pid int) []int {
	var pids []int
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		content, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(content)) {
			if child, err := strconv.Atoi(field); err == nil {
				pids = append(pids, child)
			}
		}
	}
	return pids
}
