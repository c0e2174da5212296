package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// cdpConn is a DevTools connection to one page, for one goroutine.
type cdpConn struct {
	socket *websocket.Conn
	lastID int
}

type cdpMessage struct {
	ID     int
	Method string
	Result json.RawMessage
	Error  *struct{ Message string }
}

// findPage returns the socket address of the first tab whose URL has the prefix.
func findPage(ctx context.Context, port, urlPrefix string) (address string, err error) {
	err = poll(ctx, 10*time.Second, func() error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1:"+port+"/json/list", nil)
		if err != nil {
			return err
		}
		var targets []struct{ Type, URL, WebSocketDebuggerURL string }
		if err := fetchJSON(request, &targets); err != nil {
			return err
		}
		for _, target := range targets {
			if target.Type == "page" && strings.HasPrefix(target.URL, urlPrefix) {
				address = target.WebSocketDebuggerURL
				return nil
			}
		}
		return fmt.Errorf("no tab shows %s", urlPrefix)
	})
	return address, err
}

func dialPage(ctx context.Context, port, urlPrefix string) (*cdpConn, error) {
	address, err := findPage(ctx, port, urlPrefix)
	if err != nil {
		return nil, err
	}
	socket, _, err := websocket.Dial(ctx, address, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	return &cdpConn{socket: socket}, nil
}

func (c *cdpConn) close() { _ = c.socket.CloseNow() }

// send does not wait for the answer.
func (c *cdpConn) send(ctx context.Context, method string, params object) error {
	c.lastID++
	return wsjson.Write(ctx, c.socket, object{"id": c.lastID, "method": method, "params": params})
}

// await drops messages until one is wanted.
func (c *cdpConn) await(ctx context.Context, wanted func(cdpMessage) bool) (cdpMessage, error) {
	for {
		var message cdpMessage
		if err := wsjson.Read(ctx, c.socket, &message); err != nil {
			return message, err
		}
		if message.Error != nil {
			return message, errors.New(message.Error.Message)
		}
		if wanted(message) {
			return message, nil
		}
	}
}

// call decodes the answer into result, unless that is nil.
func (c *cdpConn) call(ctx context.Context, method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	if err := c.send(ctx, method, params); err != nil {
		return err
	}
	answer, err := c.await(ctx, func(m cdpMessage) bool { return m.ID == c.lastID })
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(answer.Result, result)
}

// evaluate returns the expression's value as text.
func (c *cdpConn) evaluate(ctx context.Context, expression string) (string, error) {
	var answer struct {
		Result struct {
			Value       any
			Description string
		}
		ExceptionDetails *struct{}
	}
	if err := c.call(ctx, "Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true}, &answer); err != nil {
		return "", err
	}
	if answer.ExceptionDetails != nil {
		return "", errors.New(excerpt(answer.Result.Description))
	}
	return fmt.Sprint(answer.Result.Value), nil
}

// fetchJSON reads the body to its end, so that the connection is kept for the next call.
func fetchJSON(request *http.Request, result any) error {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return err
	}
	if err := json.Unmarshal(body, result); err != nil {
		return fmt.Errorf("%s: %s", response.Status, excerpt(string(body)))
	}
	return nil
}
