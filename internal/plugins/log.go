package plugins

import (
	"log/slog"
	"strings"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/internal/policy/mask"
)

const (
	logBurst      = 1000
	linesASecond  = 10
	maxLineLength = 2000
)

// logger keeps a plugin in a loop from filling the disk.
type logger struct {
	to      *slog.Logger
	limiter *rate.Limiter
}

func newLogger(to *slog.Logger, file string) logger {
	return logger{to.With("plugin", file), rate.NewLimiter(linesASecond, logBurst)}
}

func (l logger) print(message string) {
	if l.limiter.Allow() {
		l.to.Info(mask.Excerpt(strings.TrimSpace(message), maxLineLength))
	}
}
