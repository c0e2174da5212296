package arena

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// RESTClient calls a Tabwire daemon. It is decoded from the line that `tabwire up --json` prints.
type RESTClient struct{ URL, Key string }

// Post runs a command in the benchmark's session, unless it names a tab.
func (c RESTClient) Post(ctx context.Context, command string, params Object) (json.RawMessage, error) {
	call := Object{"command": command, "params": params}
	// A call without a session passes another's lease.
	if params["tabId"] == nil {
		call["session"] = "bench"
	}
	return c.Call(ctx, call)
}

// Call sends a request as it is given, and takes the result out of its envelope.
func (c RESTClient) Call(ctx context.Context, call Object) (json.RawMessage, error) {
	body, err := json.Marshal(call)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/api/v1/command", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Key)
	request.Header.Set("Content-Type", "application/json")
	var envelope struct {
		OK     bool
		Result json.RawMessage
		Error  struct{ Code, Message string }
	}
	if err := fetchJSON(request, &envelope); err != nil {
		return nil, err
	}
	if !envelope.OK {
		return nil, fmt.Errorf("%s: %s", envelope.Error.Code, envelope.Error.Message)
	}
	return envelope.Result, nil
}
