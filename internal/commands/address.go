package commands

import (
	"net/url"
	"path/filepath"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

const blankURL = "about:blank"

// destination checks a URL to open, and gives the call the right to it if it is a local file.
func (h *handle) destination(parsed *url.URL) (string, error) {
	h.call.URL = parsed.String()
	if err := h.call.Principal.NeedSite(h.call.URL); err != nil || parsed.Scheme != "file" {
		return h.call.URL, err
	}
	file := url.URL{Scheme: "file", Host: parsed.Host, Path: parsed.Path, RawPath: parsed.RawPath}
	return h.call.URL, h.allowFile(file.String())
}

func (h *handle) allowFile(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "" && parsed.Host != "localhost" || parsed.Path == "" {
		return api.Errorf(api.CodeForbidden, "%s is not a file on this machine.", words.Quote(address)).WithHint("Write it as file:///path/to/page.html.")
	}
	path := filepath.FromSlash(parsed.Path)
	if filepath.VolumeName(path[1:]) != "" {
		path = path[1:]
	}
	if _, err := h.call.Principal.Files(h.tools.home, h.call.WorkingDir).Resolve(path); err != nil {
		return err
	}
	h.files = append(h.files, address)
	return nil
}
