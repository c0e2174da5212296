package mcpjson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// The transports.
const (
	transportStdio = "stdio"
	transportHTTP  = "http"
	TransportSSE   = "sse"
	TransportWASI  = "wasi"
)

// entry is a server as mcp.json has it.
type entry struct {
	Type, Command, Wasm, URL, Cwd string
	// HTTPURL is Gemini CLI's name for the url, and ServerURL Windsurf's.
	HTTPURL, ServerURL        string
	EnvFile                   string
	Args                      []scalar
	Env, Environment, Headers map[string]scalar
	Dirs                      map[string]string
	OAuth                     json.RawMessage
}

// scalar is a string that may be written as a number or a boolean, as ports and switches often are.
type scalar string

func (s *scalar) UnmarshalJSON(raw []byte) error {
	switch raw[0] {
	case '[', '{':
		return errors.New("args, headers and env cannot have a list or an object as a value")
	case '"', 'n':
		return json.Unmarshal(raw, (*string)(s))
	}
	*s = scalar(raw)
	return nil
}

// Spec is an entry, checked and with its variables filled in. Equal specs mean the same server.
type Spec struct {
	Transport    string
	MayBeSSE     bool   // the entry does not insist on streamable HTTP
	Program      string // a command or a module
	Args         []string
	Env, Headers map[string]string
	EnvFile      string // its values are in Env
	Cwd          string
	Mounts       map[string]Mount // by the path that the module sees
	URL          *url.URL
	OAuth        OAuth
	Secrets      Secrets
	Tools        Filter
	Problem      *api.Error // why it is not to be started
}

// Mount is a folder that a WASI module is given.
type Mount struct {
	Folder   string
	ReadOnly bool
}

// IsRemote reports whether the server is reached by its URL.
func (s Spec) IsRemote() bool { return s.Transport == transportHTTP || s.Transport == TransportSSE }

// newSpec takes relative paths from folder.
func newSpec(name string, raw json.RawMessage, folder string) Spec {
	var e entry
	err := json.Unmarshal(raw, &e)
	e.URL = cmp.Or(e.URL, e.HTTPURL, e.ServerURL)
	s := Spec{Transport: e.transport()}
	var fields object
	_ = json.Unmarshal(raw, &fields) // it fails as the entry does
	offBy, limitErr := s.Tools.readLimits(fields)
	switch wrong, _ := errors.AsType[*json.UnmarshalTypeError](err); {
	case offBy != "":
		s.Problem = api.Errorf(api.CodeBadConfig, "server %s is disabled", words.Quote(name)).
			WithHint("Remove %s from its entry in mcp.json.", words.Quote(offBy))
		return s
	case wrong != nil:
		err = fmt.Errorf("%s cannot take a JSON %s", cmp.Or(strings.ToLower(wrong.Field), "the entry"), wrong.Value)
	case name == "" || strings.ContainsFunc(name, unicode.IsControl):
		err = errors.New("its name is empty or has a control character")
	case err == nil:
		err = cmp.Or(limitErr, s.fill(e, folder))
	}
	if err != nil {
		s.Problem = api.Errorf(api.CodeBadConfig, "server %s: %v", words.Quote(name), err).WithHint("Correct its entry in mcp.json.")
	}
	return s
}

func (e entry) transport() string {
	address, _, _ := strings.Cut(e.URL, "?")
	switch {
	case e.Wasm != "" || strings.EqualFold(filepath.Ext(e.Command), ".wasm"):
		return TransportWASI
	case e.URL == "":
		return transportStdio
	case strings.EqualFold(e.Type, "sse"), e.Type == "" && path.Base(address) == "sse":
		return TransportSSE
	}
	return transportHTTP
}

func (s *Spec) fill(e entry, folder string) error {
	switch strings.ToLower(e.Type) {
	case "", "stdio", "local", "remote", "wasi", "http", "streamable-http", "streamable_http", "streamablehttp", "sse":
	default:
		return fmt.Errorf("type %s is none of stdio, http, streamable-http and sse", words.Quote(e.Type))
	}
	if only := cmp.Or(e.Command, e.Wasm, e.URL); only == "" || only != e.Command+e.Wasm+e.URL {
		return errors.New("it needs exactly one of command, wasm and url")
	}
	x := expander{folder: folder}
	var err error
	if s.IsRemote() {
		err = s.fillRemote(e, &x)
	} else {
		err = s.fillLocal(e, &x)
	}
	s.Secrets = secretsOf(*s, x.values)
	return cmp.Or(x.err, err)
}

func (s *Spec) fillRemote(e entry, x *expander) (err error) {
	if e.EnvFile != "" {
		return errors.New("envFile is for a command or a module; with a url, write ${VARIABLE} or the value in headers")
	}
	s.MayBeSSE = s.Transport == transportHTTP && !strings.HasPrefix(strings.ToLower(e.Type), "streamable")
	s.Headers = x.table(e.Headers)
	s.URL, err = url.Parse(x.text(e.URL))
	if err != nil || s.URL.Host == "" || s.URL.Scheme != "http" && s.URL.Scheme != "https" {
		return errors.New("url is not an http:// or https:// address")
	}
	for name, value := range s.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return errors.New("a header has a character that HTTP does not allow")
		}
	}
	s.OAuth, err = readOAuth(e.OAuth, x)
	return err
}

func (s *Spec) fillLocal(e entry, x *expander) error {
	s.Env = map[string]string{}
	if e.EnvFile != "" {
		s.EnvFile = x.absolute(x.text(e.EnvFile))
		saved, err := readEnvFile(s.EnvFile)
		if err != nil {
			return fmt.Errorf("envFile %s: %w", s.EnvFile, err)
		}
		maps.Copy(s.Env, saved)
	}
	maps.Copy(s.Env, x.table(e.Environment))
	maps.Copy(s.Env, x.table(e.Env))
	for name, value := range s.Env {
		if name == "" || strings.Contains(name, "=") || strings.ContainsRune(name+value, 0) {
			return errors.New("env has a name that is empty or holds =, or a NUL character")
		}
	}
	x.leftToServer = s.Env
	for _, arg := range e.Args {
		s.Args = append(s.Args, x.text(string(arg)))
	}
	x.leftToServer = nil
	s.Program = x.text(e.Command + e.Wasm)
	if s.Transport == TransportWASI || filepath.Base(s.Program) != s.Program {
		s.Program = x.absolute(s.Program)
	}
	if e.Cwd != "" {
		s.Cwd = x.absolute(x.text(e.Cwd))
	}
	if s.Transport == transportStdio && len(e.Dirs) > 0 {
		return errors.New("dirs confines only a wasm module, not a command")
	}
	s.Mounts = map[string]Mount{}
	for _, guest := range slices.Sorted(maps.Keys(e.Dirs)) {
		host, readOnly := strings.CutSuffix(x.text(e.Dirs[guest]), ":ro")
		if !path.IsAbs(guest) || host == "" {
			return errors.New(`dirs has the form {"/guest": "host folder"}`)
		}
		s.Mounts[path.Clean(guest)] = Mount{x.absolute(host), readOnly}
	}
	return nil
}
