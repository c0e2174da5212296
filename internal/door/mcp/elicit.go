package mcp

import (
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
)

func canElicit(call *sdk.CallToolRequest) bool {
	capabilities := call.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil || len(call.Params.InputResponses) > 0 {
		return false
	}
	return capabilities.Elicitation.Form != nil || capabilities.Elicitation.URL == nil
}

// elicitation has the client ask its user, and then repeat the call with the answer.
func elicitation(a api.Approval) *sdk.CallToolResult {
	message := strings.Join(append([]string{fmt.Sprintf("Allow this once on %s?", a.Origin), a.Action}, a.Details...), "\n")
	empty := map[string]any{"type": "object", "properties": map[string]any{}}
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{a.ID: &sdk.ElicitParams{Message: message, RequestedSchema: empty}}}
}

// elicited is the user's answer. One who dismissed the question leaves it to the Tabwire window.
func elicited(call *sdk.CallToolRequest) *api.Answer {
	for id, response := range call.Params.InputResponses {
		if result, isResult := response.(*sdk.ElicitResult); isResult && result.Action != "cancel" {
			if result.Action == "accept" {
				return &api.Answer{ID: id, Decision: "once"}
			}
			return &api.Answer{ID: id, Decision: "deny"}
		}
	}
	return nil
}
