package rest

import (
	"context"
	"net/http"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/access"
	"github.com/tabwire/tabwire/internal/command"
)

// ControlPath is the route by which the CLI manages a running daemon. It is no public API.
const ControlPath = "/control"

// ControlRequest stops the daemon, adds a listener to it, or asks for a pairing code.
type ControlRequest struct {
	Action  string `json:"action" enum:"stop,listen,pair"`
	Address string `json:"address,omitempty"`
	TLSCert string `json:"tlsCert,omitempty"`
	TLSKey  string `json:"tlsKey,omitempty"`
}

// ControlResponse gives the URL of the listener that was added, or the code.
type ControlResponse struct {
	URL  string `json:"url,omitempty"`
	Code string `json:"code,omitempty"`
}

func (s *Server) command(w http.ResponseWriter, r *http.Request, principal access.Principal) {
	call := &command.Call{Principal: principal}
	if err := readBody(w, r, &call.Request); err != nil {
		s.refuse(w, r, principal, err)
		return
	}
	key := r.Header.Get("Idempotency-Key")
	if key == "" {
		respond(w, s.Gate.Dispatch(r.Context(), call))
		return
	}
	// The call goes on if its caller drops off: they mean to come back for the reply.
	respond(w, s.replays.once(r.Context(), key, call, func() api.Response { return s.Gate.Dispatch(context.WithoutCancel(r.Context()), call) }))
}

func (s *Server) status(w http.ResponseWriter, r *http.Request, _ access.Principal) {
	writeJSON(w, http.StatusOK, s.Status(r.Context()))
}

func (s *Server) keys(w http.ResponseWriter, r *http.Request, principal access.Principal) {
	var request api.KeyRequest
	administer(s, w, r, principal, &request, func() (string, any, error) {
		response, err := access.ManageKeys(r.Context(), s.Store, request)
		return "keys." + request.Action, response, err
	})
}

func (s *Server) control(w http.ResponseWriter, r *http.Request, principal access.Principal) {
	var request ControlRequest
	administer(s, w, r, principal, &request, func() (string, any, error) {
		response, err := s.Control(r.Context(), request)
		return "daemon." + request.Action, response, err
	})
}

// administer serves an admin route, and records it under the name that do returns.
func administer(s *Server, w http.ResponseWriter, r *http.Request, principal access.Principal, request any, do func() (string, any, error)) {
	if err := readBody(w, r, request); err != nil {
		s.refuse(w, r, principal, err)
		return
	}
	name, result, err := do()
	if response := s.Gate.Note(&command.Call{Request: api.Request{Command: name}, Principal: principal}, err); err != nil {
		respond(w, response)
		return
	}
	writeJSON(w, http.StatusOK, result)
}
