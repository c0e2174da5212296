package mcphost

import (
	"bufio"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/internal/mcphost/mcpjson"
)

const (
	logBurst      = 200
	linesASecond  = 10
	maxLineLength = 1000
	lastLines     = 20
	lastLength    = 3000
	// maxLineBytes is so far beyond what is shown of a line that no secret is shown in part.
	maxLineBytes = 32 << 10
)

// output takes what a program prints besides its messages. It logs some, and keeps the end.
type output struct {
	log     *slog.Logger
	secrets mcpjson.Secrets
	limiter *rate.Limiter

	mu   sync.Mutex
	last []string // not masked yet, which a flood would make costly
}

func newOutput(log *slog.Logger, secrets mcpjson.Secrets) *output {
	return &output{log: log, secrets: secrets, limiter: rate.NewLimiter(linesASecond, logBurst)}
}

func (o *output) follow(stream io.Reader) {
	lines := bufio.NewReaderSize(stream, maxLineBytes)
	for continued := false; ; {
		line, more, err := lines.ReadLine()
		if err != nil {
			return
		}
		if !continued {
			o.add(string(line))
		}
		continued = more
	}
}

func (o *output) add(line string) {
	if line = strings.TrimSpace(line); line == "" {
		return
	}
	line = strings.Clone(line[:min(len(line), maxLineBytes)])
	o.mu.Lock()
	o.last = append(o.last[max(len(o.last)+1-lastLines, 0):], line)
	o.mu.Unlock()
	if o.limiter.Allow() {
		o.log.Info(o.secrets.Excerpt(line, maxLineLength))
	}
}

func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	var text string
	for _, line := range slices.Backward(o.last) {
		if line = o.secrets.Excerpt(line, maxLineLength); text != "" && len(text)+len(line) > lastLength {
			break
		}
		text = line + "\n" + text
	}
	return strings.TrimSpace(text)
}
