package commands

import (
	"context"
	"net/http"
	"os"
	"strings"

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
		return result, nil
	}
	text, err := words.AsUTF8(read[0].Data)
	if err != nil {
		return result, api.Errorf(api.CodeBadRequest, "%s, %v.", words.Quote(p.Path), err).WithHint("base64 reads any file.")
	}
	result.Text = string(text)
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
