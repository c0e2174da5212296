package reply

import (
	"errors"
	"os"
	"strings"

	"github.com/tabwire/tabwire/api"
)

// Save writes media to the path or, without one, to a new file in the temp folder. It returns where.
func Save(media api.Media, path string) (string, error) {
	if path != "" {
		return path, os.WriteFile(path, media.Data, 0o600)
	}
	_, extension, _ := strings.Cut(media.MimeType, "/")
	file, err := os.CreateTemp("", "tabwire-*."+extension)
	if err != nil {
		return "", err
	}
	_, err = file.Write(media.Data)
	return file.Name(), errors.Join(err, file.Close())
}
