package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const rowIdleMemory = "RSS, idle on the small page"

func (a *arena) recordRSS(row string) {
	if a.contestant.door == doorCDP {
		return // Raw CDP has no process of its own.
	}
	rss, err := megabytes(a.toolPID, "status", "VmRSS")
	a.recordAmount(row, "MB", rss, err)
}

// megabytes reads a field in kB from a file under /proc.
func megabytes(pid int, file, field string) (float64, error) {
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

// familyMegabytes sums a process and its descendants by PSS, which counts a shared page once.
func familyMegabytes(pid int) (float64, error) {
	total, err := megabytes(pid, "smaps_rollup", "Pss")
	if err != nil {
		return 0, err
	}
	for _, child := range children(pid) {
		if share, err := familyMegabytes(child); err == nil {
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
