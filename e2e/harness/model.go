package harness

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/client"
	"github.com/tabwire/tabwire/internal/agent/llm/llmtest"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

type (
	Seen = llmtest.Seen
	Turn = llmtest.Turn
)

// noOllama is the address of a server that is none.
var noOllama = sync.OnceValue(func() string { return httptest.NewServer(http.NotFoundHandler()).URL })

var BothFormats = []string{"anthropic", "openai"}

// model is a stand-in provider, which is set up in a daemon under a name of its own.
type model struct {
	*llmtest.Server
	t         *testing.T
	Name, URL string

	mu       sync.Mutex
	requests []Seen
}

func ServeModel(t *testing.T, policy func(Seen) Turn) *model {
	m := &model{t: t, Name: "m" + rand.Text()[:8]}
	m.Server = &llmtest.Server{Key: "sk-" + rand.Text(), Policy: func(s Seen) Turn {
		m.mu.Lock()
		m.requests = append(m.requests, s)
		m.mu.Unlock()
		return policy(s)
	}}
	server := httptest.NewServer(m.Server)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	return m
}

func (d *Daemon) AddModel(t *testing.T, format string, policy func(Seen) Turn) *model {
	t.Helper()
	m := ServeModel(t, policy)
	Do(t, d.Owner(""), api.ProviderSet, api.ProviderSetParams{Name: m.Name, Type: format, BaseURL: m.URL, APIKey: m.Key, Model: "stand-in"})
	return m
}

func (m *model) Heard() []Seen {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *model) Last() Seen { return m.Heard()[len(m.Heard())-1] }

func (m *model) Task(text string) api.AgentRunParams {
	return api.AgentRunParams{Task: api.Task{Task: text}, Provider: m.Name}
}

func Use(tool string, arguments Args) Turn {
	encoded, _ := json.Marshal(arguments)
	return Turn{Calls: []llmtest.Call{{Tool: tool, Arguments: string(encoded)}}}
}

// InOrder plays one turn for each request, and then repeats the last.
func InOrder(turns ...Turn) func(Seen) Turn {
	var mu sync.Mutex
	return func(Seen) Turn {
		mu.Lock()
		defer mu.Unlock()
		next := turns[0]
		turns = turns[min(1, len(turns)-1):]
		return next
	}
}

func LastOf(texts []string) string { return strings.Join(texts[max(0, len(texts)-1):], "") }

// Pick takes the last match's group from the texts.
func Pick(pattern string, texts ...string) string {
	found := regexp.MustCompile(pattern).FindAllStringSubmatch(strings.Join(texts, "\n"), -1)
	if found == nil {
		return "(" + pattern + " was not seen)"
	}
	return found[len(found)-1][1]
}

func RefSeen(s Seen, node string) string {
	return Pick(regexp.QuoteMeta(node)+` \[(e\d+)\]`, s.Results...)
}

// SampleApp has a login, and behind it a page that fails with an error of its own.
func SampleApp(s *Site) (url, fault string) {
	fault = "ledger" + strings.ToLower(rand.Text()[:6])
	s.Mux.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.FormValue("user") == "ada" && r.FormValue("password") == "lamp" {
			fmt.Fprintf(w, "<title>Dashboard</title><h1>Welcome, Ada</h1><script>%s.total()</script>", fault)
		}
	})
	return s.Page(`<form method=post action=/session><p><label>User <input name=user></label><p><label>Password <input name=password type=password></label><p><button>Log in</button></form>`), fault
}

func ErrorHunt(url string) string {
	return "Log in at " + url + " as ada with lamp, and report the console error."
}

// Hunter knows nothing but what it is told: the address from the task, and the refs and the error from the browser.
func Hunter(s Seen) (next Turn) {
	task, _, _ := strings.Cut(LastOf(s.User), "\n")
	switch len(s.Calls) {
	case 0:
		next = Use("navigate", Args{"url": Pick(`(http\S+)`, task)})
		next.Text = "I will open the app."
	case 1:
		next = Use("form_input", Args{"fields": []Args{
			{"ref": RefSeen(s, `textbox "User"`), "value": Pick(`as (\w+)`, task)}, {"ref": RefSeen(s, `textbox "Password"`), "value": Pick(`with (\w+)`, task)},
		}})
	case 2:
		next = Use("click", Args{"ref": RefSeen(s, `button "Log in"`)})
	case 3:
		next = Use("read_console_messages", Args{"level": "error"})
	default:
		next.Text = "I logged in. **The console** says: " + Pick(`(ReferenceError: \w+ is not defined)`, LastOf(s.Results))
	}
	return next
}

func Transcript(t *testing.T, c *client.Client, runID string) api.AgentEventsResult {
	t.Helper()
	return Do(t, c, api.AgentEvents, api.AgentEventsParams{RunID: runID})
}

// AwaitEvent returns the run's first event of that type.
func AwaitEvent(t *testing.T, c *client.Client, runID, kind string) (found api.RunEvent) {
	t.Helper()
	expect.Eventually(t, "the run has an event "+kind, func() bool {
		news := Transcript(t, c, runID)
		for _, found = range news.Events {
			if found.Type == kind {
				return true
			}
		}
		if news.Run.Status != "running" && news.Run.Status != "queued" {
			t.Fatalf("the run has ended without an event %s: %s", kind, JSONText(t, news))
		}
		return false
	})
	return found
}

// FailedRun returns the error, and checks that the transcript ends with it.
func FailedRun(t *testing.T, c *client.Client, p api.AgentRunParams, code api.Code) string {
	t.Helper()
	_, err := client.Do(t.Context(), c, api.AgentRun, p)
	text := WantFailure(t, err, code)
	kept := Transcript(t, c, Pick(`(run_\w+)`, text)).Events
	expect.Equal(t, fmt.Sprint(kept[0].Task, kept[len(kept)-1].Error.Code), fmt.Sprint(p.Task.Task, code))
	return text
}
