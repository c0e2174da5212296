package arena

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

// CDPConn is a DevTools connection to one page, for one goroutine.
type CDPConn struct {
	socket *websocket.Conn
	lastID int
}

// A CDPMessage is an answer, which has an ID, or an event, which has a Method.
type CDPMessage struct {
	ID     int
	Method string
	Result json.RawMessage
	Error  *struct{ Message string }
}

// findPage returns the socket address of the first tab whose URL has the prefix.
func findPage(ctx context.Context, port, urlPrefix string) (address string, err error) {
	err = Poll(ctx, 10*time.Second, func() error {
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

// DialPage connects to the first tab whose URL has the prefix.
func DialPage(ctx context.Context, port, urlPrefix string) (*CDPConn, error) {
	address, err := findPage(ctx, port, urlPrefix)
	if err != nil {
		return nil, err
	}
	socket, _, err := websocket.Dial(ctx, address, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	return &CDPConn{socket: socket}, nil
}

// Close drops the connection without a handshake.
func (c *CDPConn) Close() { _ = c.socket.CloseNow() }

// Send does not wait for the answer.
func (c *CDPConn) Send(ctx context.Context, method string, params Object) error {
	c.lastID++
	return wsjson.Write(ctx, c.socket, Object{"id": c.lastID, "method": method, "params": params})
}

// Await drops messages until one is wanted.
func (c *CDPConn) Await(ctx context.Context, wanted func(CDPMessage) bool) (CDPMessage, error) {
	for {
		var message CDPMessage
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

// Call decodes the answer into result, unless that is nil.
func (c *CDPConn) Call(ctx context.Context, method string, params Object, result any) error {
	ctx, cancel := context.WithTimeout(ctx, CallLimit)
	defer cancel()
	if err := c.Send(ctx, method, params); err != nil {
		return err
	}
	answer, err := c.Await(ctx, func(m CDPMessage) bool { return m.ID == c.lastID })
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(answer.Result, result)
}

// Evaluate returns the expression's value as text.
func (c *CDPConn) Evaluate(ctx context.Context, expression string) (string, error) {
	var answer struct {
		Result struct {
			Value       any
			Description string
		}
		ExceptionDetails *struct{}
	}
	if err := c.Call(ctx, "Runtime.evaluate", Object{"expression": expression, "returnByValue": true, "awaitPromise": true}, &answer); err != nil {
		return "", err
	}
	if answer.ExceptionDetails != nil {
		return "", errors.New(Excerpt(answer.Result.Description))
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
		return fmt.Errorf("%s: %s", response.Status, Excerpt(string(body)))
	}
	return nil
}
