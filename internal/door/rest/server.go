// Package rest is the HTTP door: it checks every request's Host, Origin and key, and routes it.
package rest

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"
	"golang.org/x/time/rate"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/events"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// MaxBody is the largest request, in bytes.
const MaxBody = 32 << 20

// transferLimit is how long a caller may take to read a reply.
const transferLimit = 5 * time.Minute

// Server is what the routes need.
type Server struct {
	Gate          *gate.Gate
	Authenticator *access.Authenticator
	Store         *store.Store
	Status        func(context.Context, access.Principal) api.Status
	Plugins       func(context.Context) api.PluginList
	Control       func(context.Context, ControlRequest) (ControlResponse, error)
	// Follow adds other nodes' events to a feed.
	Follow func(ctx context.Context, principal access.Principal, nodes []string, tell func(events.Notice)) error
	// MCP serves /mcp, and Link the extension's socket.
	MCP  func(http.ResponseWriter, *http.Request, access.Principal)
	Link http.Handler
	// A2A serves /a2a and the agent cards, unless it returns a refusal.
	A2A func(http.ResponseWriter, *http.Request, access.Principal) error

	replays replays
	// unauthenticated keeps requests without a valid key from flooding the audit log.
	unauthenticated *rate.Limiter
}

type route struct {
	// method is empty where the handler takes several.
	method string
	// isAdmin routes need the admin scope, and a caller on this machine.
	isAdmin bool
	serve   func(http.ResponseWriter, *http.Request, access.Principal)
}

// Handler serves one listener. Besides localhost and IP addresses, it answers to the given host names.
func (s *Server) Handler(hosts []string) http.Handler {
	if s.unauthenticated == nil {
		s.unauthenticated = rate.NewLimiter(1, 100)
	}
	routes := map[string]route{
		"/api/v1/command":              {method: http.MethodPost, serve: s.command},
		"/api/v1/status":               {method: http.MethodGet, serve: s.status},
		"/api/v1/openapi.json":         {method: http.MethodGet, serve: s.openAPI},
		"/api/v1/plugins":              {method: http.MethodGet, serve: s.plugins},
		"/api/v1/events":               {method: http.MethodGet, serve: s.events},
		"/api/v1/keys":                 {method: http.MethodPost, serve: s.keys, isAdmin: true},
		ControlPath:                    {method: http.MethodPost, serve: s.control, isAdmin: true},
		ProgressPath:                   {method: http.MethodGet, serve: s.progress},
		HoldPath:                       {method: http.MethodGet, serve: s.hold},
		"/mcp":                         {serve: s.MCP},
		"/a2a":                         {serve: s.a2a},
		"/.well-known/agent-card.json": {method: http.MethodGet, serve: s.a2a},
		"/metrics":                     {method: http.MethodGet, serve: serveMetrics},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer, isLink := peerOf(r), r.URL.Path == "/link"
		err := checkHost(r, hosts)
		if err == nil {
			err = checkOrigin(r, peer, isLink)
		}
		if err == nil && isLink {
			s.Link.ServeHTTP(w, r)
			return
		}
		var principal access.Principal
		if err == nil {
			principal, err = s.Authenticator.Authenticate(r.Context(), bearerOf(r), peer)
		}
		found := routes[r.URL.Path]
		if strings.HasPrefix(r.URL.Path, "/a2a/") {
			found = routes["/a2a"]
		}
		if err == nil {
			err = found.admit(r, principal, peer)
		}
		if err != nil {
			s.refuse(w, r, principal, err)
			return
		}
		found.serve(w, r, principal)
	})
}

func (rt route) admit(r *http.Request, principal access.Principal, peer netip.Addr) error {
	switch {
	case rt.serve == nil:
		return api.Errorf(api.CodeUnknownCommand, "There is no route %s.", words.Quote(r.URL.Path)).WithHint("Commands go to POST /api/v1/command.")
	case rt.method != "" && r.Method != rt.method:
		return api.Errorf(api.CodeBadRequest, "%s does not take %s.", r.URL.Path, words.Quote(r.Method)).WithHint("Use %s.", rt.method)
	case rt.isAdmin && !peer.IsLoopback():
		return api.Errorf(api.CodeForbidden, "%s answers only on the daemon's own machine.", r.URL.Path).WithHint("Run the command there.")
	case rt.isAdmin:
		return principal.Need(api.ScopeAdmin)
	case r.ContentLength > MaxBody:
		return tooLarge()
	}
	return nil
}

// checkHost stops DNS rebinding, which needs a name: a web page's own, pointed at this machine.
func checkHost(r *http.Request, hosts []string) error {
	host := r.Host
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	host = strings.ToLower(strings.Trim(host, "[]"))
	address, err := netip.ParseAddr(host)
	if host == "localhost" || slices.Contains(hosts, host) || err == nil && (address.IsLoopback() || !isLoopbackListener(r)) {
		return nil
	}
	return api.Errorf(api.CodeForbidden, "This daemon does not answer to the host %s.", words.Quote(host)).
		WithHint("Use its IP address, or add the name to hosts under [server] in config.toml.")
}

func isLoopbackListener(r *http.Request) bool {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return local == nil || local.IP.IsLoopback()
}

// checkOrigin keeps web pages out: a browser always names them in Origin.
func checkOrigin(r *http.Request, peer netip.Addr, isLink bool) error {
	origin := r.Header.Get("Origin")
	isExtension := strings.HasPrefix(origin, "chrome-extension://") || strings.HasPrefix(origin, "moz-extension://")
	// The daemon serves no page, so none can have this one.
	isOwnOrigin := origin == "http://"+r.Host || origin == "https://"+r.Host
	switch {
	case isLink && !peer.IsLoopback():
		return api.Errorf(api.CodeForbidden, "An extension connects only from the daemon's own machine.").WithHint("Run tabwire serve where the browser is.")
	case isLink && (isExtension || origin == home.NativeHostOrigin || r.Method == http.MethodHead), !isLink && (origin == "" || isOwnOrigin):
		return nil
	}
	return api.Errorf(api.CodeForbidden, "Requests with the origin %s are refused.", words.Quote(origin)).
		WithHint("Call Tabwire from a program, without an Origin header. Web pages may not call it.")
}

func peerOf(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return from.Addr().Unmap()
}

func bearerOf(r *http.Request) string {
	scheme, key, _ := strings.Cut(strings.TrimSpace(r.Header.Get("Authorization")), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(key)
}

// refuse answers, and records, a request that never reached the gate.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, principal access.Principal, err error) {
	response := api.Response{Error: api.AsError(err)}
	if principal.Name != "" || s.unauthenticated.Allow() {
		response = s.Gate.Note(&gate.Call{Request: api.Request{Command: r.URL.Path}, Principal: principal}, err)
	}
	respond(w, response)
}

func tooLarge() error {
	return api.Errorf(api.CodeTooLarge, "The request is over %d MiB.", MaxBody>>20).WithHint("Send less at once.")
}

func readBody(w http.ResponseWriter, r *http.Request, into any) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return tooLarge()
	} else if err != nil {
		return api.Errorf(api.CodeBadRequest, "The request broke off: %v.", err).WithHint("Send it again.")
	}
	return schema.Decode(body, into)
}

func respond(w http.ResponseWriter, response api.Response) {
	status := http.StatusOK
	if failure := response.Error; failure != nil {
		status = failure.Code.HTTPStatus()
		if failure.RetryAfter > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(failure.RetryAfter))
		}
		if failure.Code == api.CodeUnauthorized {
			w.Header().Set("WWW-Authenticate", "Bearer")
		}
	}
	writeJSON(w, status, response)
}

// limitWrite keeps a caller who stops reading from holding a reply's memory for good.
func limitWrite(w http.ResponseWriter) (lift func()) {
	// Only a connection that has closed takes no deadline.
	controller := http.NewResponseController(w)
	_ = controller.SetWriteDeadline(time.Now().Add(transferLimit))
	return func() { _ = controller.SetWriteDeadline(time.Time{}) }
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	defer limitWrite(w)()
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // it fails only if the caller has gone
}
