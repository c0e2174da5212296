package daemon

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestTheBinarysPagesAreLetGoOnceTheyAreMany(t *testing.T) {
	mapped := func() (bytes int) {
		status, _ := os.ReadFile("/proc/self/statm")
		_, _ = fmt.Sscan(string(status), new(int), new(int), &bytes)
		return bytes * os.Getpagesize()
	}
	self, _ := os.Executable()
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		if _, err := fmt.Sscanf(line, "%x-%x", &from, &to); err == nil && strings.Contains(line, self) {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_POPULATE_READ)
		}
	}
	if mapped() <= maxMapped {
		t.Skip("this kernel does not map pages on request")
	}
	if unmapProgram(); mapped() > maxMapped {
		t.Errorf("%d MB are still mapped", mapped()>>20)
	}
}
