package e2e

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
	seen = llmtest.Seen
	turn = llmtest.Turn
)

// noOllama is the address of a server that is none.
var noOllama = sync.OnceValue(func() string { return httptest.NewServer(http.NotFoundHandler()).URL })

var bothFormats = []string{"anthropic", "openai"}

// model is a stand-in provider, which is set up in a daemon under a name of its own.
type model struct {
	*llmtest.Server
	t         *testing.T
	name, url string

	mu       sync.Mutex
	requests []seen
}

func serveModel(t *testing.T, policy func(seen) turn) *model {
	m := &model{t: t, name: "m" + rand.Text()[:8]}
	m.Server = &llmtest.Server{Key: "sk-" + rand.Text(), Policy: func(s seen) turn {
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
	m.url = server.URL
	return m
}

func (d *daemon) addModel(t *testing.T, format string, policy func(seen) turn) *model {
	t.Helper()
	m := serveModel(t, policy)
	do(t, d.owner(""), api.ProviderSet, api.ProviderSetParams{Name: m.name, Type: format, BaseURL: m.url, APIKey: m.Key, Model: "stand-in"})
	return m
}

func (m *model) heard() []seen {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func (m *model) last() seen { return m.heard()[len(m.heard())-1] }

func (m *model) task(text string) api.AgentRunParams {
	return api.AgentRunParams{Task: api.Task{Task: text}, Provider: m.name}
}

func use(tool string, arguments args) turn {
	encoded, _ := json.Marshal(arguments)
	return turn{Calls: []llmtest.Call{{Tool: tool, Arguments: string(encoded)}}}
}

// inOrder plays one turn for each request, and then repeats the last.
func inOrder(turns ...turn) func(seen) turn {
	var mu sync.Mutex
	return func(seen) turn {
		mu.Lock()
		defer mu.Unlock()
		next := turns[0]
		turns = turns[min(1, len(turns)-1):]
		return next
	}
}

func lastOf(texts []string) string { return strings.Join(texts[max(0, len(texts)-1):], "") }

// pick takes the last match's group from the texts.
func pick(pattern string, texts ...string) string {
	found := regexp.MustCompile(pattern).FindAllStringSubmatch(strings.Join(texts, "\n"), -1)
	if found == nil {
		return "(" + pattern + " was not seen)"
	}
	return found[len(found)-1][1]
}

func refSeen(s seen, node string) string {
	return pick(regexp.QuoteMeta(node)+` \[(e\d+)\]`, s.Results...)
}

// sampleApp has a login, and behind it a page that fails with an error of its own.
func sampleApp(s *site) (url, fault string) {
	fault = "ledger" + strings.ToLower(rand.Text()[:6])
	s.mux.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.FormValue("user") == "ada" && r.FormValue("password") == "lamp" {
			fmt.Fprintf(w, "<title>Dashboard</title><h1>Welcome, Ada</h1><script>%s.total()</script>", fault)
		}
	})
	return s.page(`<form method=post action=/session><p><label>User <input name=user></label><p><label>Password <input name=password type=password></label><p><button>Log in</button></form>`), fault
}

func errorHunt(url string) string {
	return "Log in at " + url + " as ada with lamp, and report the console error."
}

// hunter knows nothing but what it is told: the address from the task, and the refs and the error from the browser.
func hunter(s seen) (next turn) {
	task, _, _ := strings.Cut(lastOf(s.User), "\n")
	switch len(s.Calls) {
	case 0:
		next = use("navigate", args{"url": pick(`(http\S+)`, task)})
		next.Text = "I will open the app."
	case 1:
		next = use("form_input", args{"fields": []args{
			{"ref": refSeen(s, `textbox "User"`), "value": pick(`as (\w+)`, task)}, {"ref": refSeen(s, `textbox "Password"`), "value": pick(`with (\w+)`, task)},
		}})
	case 2:
		next = use("click", args{"ref": refSeen(s, `button "Log in"`)})
	case 3:
		next = use("read_console_messages", args{"level": "error"})
	default:
		next.Text = "I logged in. <b>The console</b> says: " + pick(`(ReferenceError: \w+ is not defined)`, lastOf(s.Results))
	}
	return next
}

func transcript(t *testing.T, c *client.Client, runID string) api.AgentEventsResult {
	t.Helper()
	return do(t, c, api.AgentEvents, api.AgentEventsParams{RunID: runID})
}

// awaitEvent returns the run's first event of that type.
func awaitEvent(t *testing.T, c *client.Client, runID, kind string) (found api.RunEvent) {
	t.Helper()
	expect.Eventually(t, "the run has an event "+kind, func() bool {
		news := transcript(t, c, runID)
		for _, found = range news.Events {
			if found.Type == kind {
				return true
			}
		}
		if news.Run.Status != "running" && news.Run.Status != "queued" {
			t.Fatalf("the run has ended without an event %s: %s", kind, jsonText(t, news))
		}
		return false
	})
	return found
}

// failedRun returns the error, and checks that the transcript ends with it.
func failedRun(t *testing.T, c *client.Client, p api.AgentRunParams, code api.Code) string {
	t.Helper()
	_, err := client.Do(t.Context(), c, api.AgentRun, p)
	text := wantFailure(t, err, code)
	kept := transcript(t, c, pick(`(run_\w+)`, text)).Events
	expect.Equal(t, fmt.Sprint(kept[0].Task, kept[len(kept)-1].Error.Code), fmt.Sprint(p.Task.Task, code))
	return text
}
