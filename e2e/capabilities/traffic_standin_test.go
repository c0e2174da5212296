package capabilities

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/tabwire/tabwire/e2e/harness"
)

const (
	organization  = "/api/organizations/0b9c3f6e-5a1d-4c7b-8e2f-9d4a6b1c3e5f"
	claudePath    = organization + "/chat_conversations/7d1e4a92-3b6c-4f08-a5d7-2c9e8b1f6a40/completion"
	chatgptPath   = "/backend-api/f/conversation"
	geminiPath    = "/_/BardChatUi/data/assistant.lamda.BardFrontendService/StreamGenerate"
	chatgptThread = "68a1f0c2-9d34-4e7b-b5a6-0f1e2d3c4b5a"
	geminiThread  = "c_5e8d2a7f41b90c36"
	// claudeEvents is how many events one of its replies has.
	claudeEvents = 10
)

// chatSite stands in for three chat sites, each with its own way to stream. It has a host, and so cookies, of its own.
// The prompt says how it replies: "burst" all at once, "hold" with no end, "crlf" with such line ends.
type chatSite struct {
	*harness.Site
	url string
	// Each user's credentials are these, with the name after them.
	cookie, csrf, bearer string
}

func replyWords(user, prompt string) []string {
	return []string{"Grüße ", "世界 🙂 ", user + ": ", prompt}
}

func replyText(user, prompt string) string { return strings.Join(replyWords(user, prompt), "") }

func newChatSite(t *testing.T) *chatSite {
	s := &chatSite{Site: harness.NewSite(t), cookie: rand.Text(), csrf: rand.Text(), bearer: rand.Text()}
	s.url = harness.OnHost("chat"+strings.ToLower(rand.Text()[:6]), s.Origin)
	s.Mux.Handle("/chat.js", http.FileServer(http.Dir("testdata/traffic")))
	for _, path := range []string{"/{$}", "/new", "/app"} {
		s.Mux.HandleFunc(path, s.home)
	}
	s.Mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sessionKey", Value: s.cookie + r.FormValue("user"), HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	s.api("GET /api/auth/session", nil, func(w http.ResponseWriter, _ *http.Request, user string) {
		if user == "" {
			w.WriteHeader(http.StatusUnauthorized)
		} else {
			writeJSON(w, args{"user": args{"name": user}, "accessToken": s.bearer + user})
		}
	})
	hasCSRF := func(r *http.Request, user string) bool { return r.Header.Get("X-Csrf-Token") == s.csrf+user }
	s.api("GET /api/organizations/{id}/chat_conversations", hasCSRF, func(w http.ResponseWriter, _ *http.Request, user string) {
		writeJSON(w, []args{{"uuid": chatgptThread, "name": "Notes of " + user, "starred": true}, {"uuid": chatgptThread, "name": nil, "echo": s.cookie + user}})
	})
	s.api("POST /api/organizations/{id}/chat_conversations/{chat}/completion", hasCSRF, s.claude)
	s.api("POST "+chatgptPath, func(r *http.Request, user string) bool {
		return r.Header.Get("Authorization") == "Bearer "+s.bearer+user
	}, s.chatgpt)
	s.api("POST "+geminiPath, func(r *http.Request, user string) bool { return r.FormValue("at") == s.csrf+user }, s.gemini)
	return s
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

func (s *chatSite) userOf(r *http.Request) string {
	cookie, err := r.Cookie("sessionKey")
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(cookie.Value, s.cookie)
}

// api serves only requests that look like those of the site's own pages.
func (s *chatSite) api(pattern string, isProven func(*http.Request, string) bool, serve func(http.ResponseWriter, *http.Request, string)) {
	s.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		user, from := s.userOf(r), r.Header.Get("Origin")
		if isProven != nil && !isProven(r, user) || r.Header.Get("Sec-Fetch-Site") != "same-origin" || r.Method == http.MethodPost && from != s.url || !strings.HasPrefix(r.Referer(), s.url) {
			http.Error(w, fmt.Sprintf("refused: origin %q, site %q, referer %q", from, r.Header.Get("Sec-Fetch-Site"), r.Referer()), http.StatusForbidden)
			return
		}
		serve(w, r, user)
	})
}

func (s *chatSite) home(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Content-Security-Policy", "connect-src 'self' ws: http://*.localhost:*; script-src 'self' 'unsafe-eval' blob:")
	fmt.Fprintf(w, harness.PageHead+`<meta name=csrf content=%q><script src=/chat.js></script>
		<form method=post action=/login><input name=user aria-label=User><button>Log in</button></form>`, s.csrf+s.userOf(r))
}

func promptOf(r *http.Request) string {
	var body struct{ Prompt string }
	_ = json.NewDecoder(r.Body).Decode(&body)
	return body.Prompt
}

func serverEvent(name string, data any) string {
	text, _ := json.Marshal(data)
	return fmt.Sprintf("event: %s\ndata: %s\n\n", name, text)
}

// trickle writes seven bytes at a time, which splits frames and characters.
func trickle(w http.ResponseWriter, contentType, prompt, body string) {
	w.Header().Set("Content-Type", contentType)
	if prompt == "crlf" {
		body = strings.ReplaceAll(body, "\n", "\r\n")
	}
	for part := range slices.Chunk([]byte(body), map[bool]int{true: len(body), false: 7}[prompt == "burst"]) {
		_, _ = w.Write(part)
		_ = http.NewResponseController(w).Flush()
		time.Sleep(time.Millisecond)
	}
}

func (s *chatSite) claude(w http.ResponseWriter, r *http.Request, user string) {
	prompt, body := promptOf(r), ""
	add := func(name string, delta args) { body += serverEvent(name, args{"type": name, "delta": delta}) }
	add("message_start", nil)
	add("content_block_start", nil)
	for _, word := range replyWords(user, prompt) {
		add("content_block_delta", args{"type": "text_delta", "text": word})
	}
	if strings.HasPrefix(prompt, "hold") {
		add("ping", nil)
	} else {
		for _, name := range []string{"content_block_stop", "message_delta", "message_limit", "message_stop"} {
			add(name, nil)
		}
	}
	trickle(w, "text/event-stream", prompt, body)
	if prompt == "burst" || strings.HasPrefix(prompt, "hold") {
		<-r.Context().Done()
	}
}

func (s *chatSite) chatgpt(w http.ResponseWriter, r *http.Request, user string) {
	prompt := promptOf(r)
	body := serverEvent("delta_encoding", "v1") + serverEvent("delta", args{"p": "", "o": "add", "v": args{"conversation_id": chatgptThread}})
	for _, word := range replyWords(user, prompt) {
		body += serverEvent("delta", args{"p": "/message/content/parts/0", "o": "append", "v": word})
	}
	trickle(w, "text/event-stream; charset=utf-8", prompt, body+"data: {\"type\":\"message_stream_complete\"}\n\ndata: [DONE]\n\n")
}

func (s *chatSite) gemini(w http.ResponseWriter, r *http.Request, user string) {
	var outer []string
	var inner [][]string
	if json.Unmarshal([]byte(r.FormValue("f.req")), &outer) != nil || json.Unmarshal([]byte(outer[1]), &inner) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	body, text := ")]}'\n\n", ""
	for _, word := range replyWords(user, inner[0][0]) {
		text += word
		payload, _ := json.Marshal([]any{nil, []string{geminiThread, "r_1"}, nil, nil, [][]any{{"rc_1", []string{text}}}})
		frame, _ := json.Marshal([][]any{{"wrb.fr", nil, string(payload)}})
		body += fmt.Sprintf("%d\n%s\n", len(utf16.Encode([]rune(string(frame))))+2, frame)
	}
	trickle(w, "application/json; charset=utf-8", "", body)
}

func (s *chatSite) serve(pattern, contentType, body string) {
	s.Mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Access-Control-Allow-Origin", s.url)
		w.Header().Set("Access-Control-Allow-Credentials", "true")
		fmt.Fprint(w, body)
	})
}
