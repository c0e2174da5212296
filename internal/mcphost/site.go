package mcphost

import (
	"context"
	"net/http"
	"strings"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/version"
	"github.com/tabwire/tabwire/internal/base/words"
)

const maxSiteMessage = 4 << 20

// SiteServer is an MCP server that a web page has named. It is not restarted.
type SiteServer struct {
	id     string
	client *mcp.ClientSession
	Tools  []api.Tool
}

// DialSite connects until the context ends. A server that is not a WebSocket may speak either of MCP's forms of HTTP.
func DialSite(ctx context.Context, id, url string, isSocket bool, via *http.Client) (s *SiteServer, err error) {
	transports := []mcp.Transport{
		&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: via, MaxRetries: -1, MaxEventSize: maxSiteMessage},
		&mcp.SSEClientTransport{Endpoint: url, HTTPClient: via, MaxEventSize: maxSiteMessage},
	}
	if isSocket {
		transports = []mcp.Transport{&socket{url: url, via: via}}
	}
	s = &SiteServer{id: id}
	for _, transport := range transports {
		if s.client, err = mcp.NewClient(&mcp.Implementation{Name: "tabwire", Version: version.Number}, nil).Connect(ctx, transport, nil); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = s.client.Close() })
	for tool, err := range s.client.Tools(ctx, nil) {
		if err != nil || len(s.Tools) == maxPageTools {
			return s, err
		} else if tool != nil {
			s.Tools = append(s.Tools, describe(id, tool))
		}
	}
	return s, nil
}

// Call takes the tool's name with the server's id before it.
func (s *SiteServer) Call(ctx context.Context, p api.ToolCallParams) (api.ToolCallResult, error) {
	params := &mcp.CallToolParams{Name: strings.TrimPrefix(p.Tool, s.id+"/"), Arguments: map[string]any{}}
	if len(p.Args) > 0 {
		params.Arguments = p.Args
	}
	reply, err := s.client.CallTool(ctx, params)
	if err != nil {
		return api.ToolCallResult{}, api.Errorf(api.CodeToolFailed, "The site's server failed: %s", words.Clip(err.Error(), maxDescription)).WithHint("Register it again.")
	}
	result := resultOf(reply)
	if reply.IsError {
		return result, api.Errorf(api.CodeToolFailed, "%s", words.Clip(result.Text, maxDescription)).WithHint("Check the arguments against the tool's schema.")
	}
	return result, nil
}

// socket carries one message of MCP in each of a WebSocket's.
type socket struct {
	url  string
	via  *http.Client
	conn *websocket.Conn
}

func (s *socket) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	if s.conn, _, err = websocket.Dial(ctx, s.url, &websocket.DialOptions{HTTPClient: s.via, Subprotocols: []string{"mcp"}}); err == nil { //nolint:bodyclose // Dial closes it
		s.conn.SetReadLimit(maxSiteMessage)
	}
	return s, err
}

func (s *socket) Read(ctx context.Context) (jsonrpc.Message, error) {
	_, data, err := s.conn.Read(ctx)
	if err != nil {
		return nil, err
	}
	return jsonrpc.DecodeMessage(data)
}

func (s *socket) Write(ctx context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return s.conn.Write(ctx, websocket.MessageText, data)
}

func (s *socket) Close() error      { return s.conn.CloseNow() }
func (s *socket) SessionID() string { return "" }
