package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const maxWritten = 4 << 20

// ReadWritten reads a file that the person writes. A missing one is nothing, unless they have saved it under a name that is almost its own.
func ReadWritten(path string) ([]byte, error) {
	if twin := misnamed(path); twin != "" {
		return nil, fmt.Errorf("%s is not read; save it as %s, or move it away", twin, filepath.Base(path))
	}
	file, err := os.Open(path)
	if _, linkErr := os.Lstat(path); errors.Is(linkErr, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxWritten+1))
	if len(content) > maxWritten {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxWritten>>20)
	}
	return content, err
}

// Editors add an ending, and file managers hide it. A backup's name, such as config.toml.bak, is no slip.
var textEnding = regexp.MustCompile(`(\.(te?xt|rtf|to?ml|tmol|ya?ml|json[c5]?|ini|conf|cfg))+$`)

func misnamed(path string) string {
	stem := func(name string) string {
		return textEnding.ReplaceAllString(strings.Trim(strings.ToLower(name), ". "), "")
	}
	folder, wanted := filepath.Split(path)
	own, _ := os.Stat(path)                          // it may be missing
	entries, _ := os.ReadDir(filepath.Clean(folder)) // and so may the folder
	for _, entry := range entries {
		if name := entry.Name(); name != wanted && stem(name) == stem(wanted) {
			if other, err := os.Stat(folder + name); err == nil && !other.IsDir() && !os.SameFile(own, other) {
				return folder + name
			}
		}
	}
	return ""
}
