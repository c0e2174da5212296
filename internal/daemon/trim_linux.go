package daemon

import (
	"fmt"
	"os"
	"regexp"
	"strconv"

	"golang.org/x/sys/unix"
)

// maxMapped is more of the binary than ordinary calls use. Linux may map it 2 MB at a time, and then one call gets past that.
const maxMapped = 24 << 20

// unmapProgram lets go of the binary's pages once they are many. Those in use come back from the system's cache.
func unmapProgram() {
	var size, resident, ofFiles int
	pages, _ := os.ReadFile("/proc/self/statm") // without it the count is 0
	if _, _ = fmt.Sscan(string(pages), &size, &resident, &ofFiles); ofFiles*os.Getpagesize() <= maxMapped {
		return
	}
	self, _ := os.Executable()                 // without it nothing matches
	maps, _ := os.ReadFile("/proc/self/smaps") // nor without these
	// A mapping with anonymous pages has been written to, as by a loader's relocations, and would lose that.
	mapping := regexp.MustCompile(`(?m)^(\w+)-(\w+) r-[-x]p .* ` + regexp.QuoteMeta(self) + `\n(?:\w+:.*\n)*?Anonymous: +(\d+) kB`)
	for _, found := range mapping.FindAllStringSubmatch(string(maps), -1) {
		from, fromErr := strconv.ParseUint(found[1], 16, 64)
		to, toErr := strconv.ParseUint(found[2], 16, 64)
		if fromErr == nil && toErr == nil && found[3] == "0" {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, uintptr(from), uintptr(to-from), unix.MADV_DONTNEED) // it is only advice
		}
	}
}
