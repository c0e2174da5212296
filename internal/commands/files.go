package commands

import (
	"context"
	"net/http"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
)

func (t *Tools) readFile(_ context.Context, call *gate.Call, p api.FileReadParams) (result api.FileReadResult, err error) {
	files := call.Principal.Files(t.home, call.WorkingDir)
	if result.Path, err = files.Resolve(p.Path); err != nil {
		return result, err
	}
	if info, err := os.Stat(result.Path); err == nil && info.IsDir() {
		result.MimeType = "inode/directory"
		result.Names, err = namesIn(result.Path)
		return result, err
	}
	read, err := files.Read([]string{p.Path})
	if err != nil {
		return result, err
	}
	result.MimeType, _, _ = strings.Cut(http.DetectContentType(read[0].Data), ";")
	if p.Base64 {
		result.Data = read[0].Data
	} else if result.Text = string(words.AsUTF8(read[0].Data)); !utf8.ValidString(result.Text) {
		return result, api.Errorf(api.CodeBadRequest, "%s is not text in UTF-8 or UTF-16.", words.Quote(p.Path)).WithHint("Save it as UTF-8, or read it with base64.")
	}
	return result, nil
}

func namesIn(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, api.Errorf(api.CodeBadRequest, "The folder cannot be read: %v.", err).WithHint("Name a folder that this user can read.")
	}
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}
