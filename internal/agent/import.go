package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/gate"
)

func (s *Service) importFile(ctx context.Context, call *gate.Call, p api.AgentImportParams) (result api.AgentRegisterResult, err error) {
	files, err := call.Principal.Files(s.Home, call.WorkingDir).Read([]string{p.Path})
	if err != nil {
		return result, err
	} else if len(files[0].Data) > maxDefinition {
		return result, tooLarge()
	}
	text, err := schema.Written(files[0].Data)
	if err != nil {
		return result, api.Errorf(api.CodeBadRequest, "%s, %v.", words.Quote(p.Path), err).WithHint("agent.export shows the form.")
	}
	params := api.AgentRegisterParams{Persist: p.Persist}
	if err = checkMembers(text); err == nil {
		err = schema.Decode(text, &params.AgentConfig)
	}
	if failure := api.AsError(err); failure != nil {
		failure.Message = words.Quote(p.Path) + " is not an agent. " + failure.Message
		return result, failure
	}
	return s.register(ctx, call, params)
}

// checkMembers takes each by itself, so that a fault has its line.
func checkMembers(text []byte) error {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(text, &members) // what is no object is refused as a whole
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var one api.AgentConfig
		alone, _ := json.Marshal(map[string]any{"id": "a", name: members[name]}) // it came as JSON
		err := schema.Decode(alone, &one)
		// A tool such as jq writes null for what it did not find.
		if field, _ := schema.Of(reflect.TypeOf(one)).Field(name); err == nil && field.IsLimit() && string(members[name]) == "null" {
			err = schema.Blank(name)
		} else if err == nil {
			_, err = sites.Normalize(one.Sites...)
		}
		if failure := api.AsError(err); failure != nil {
			failure.Message = fmt.Sprintf("Line %d: %s", words.LineAt(text, bytes.Index(text, fmt.Appendf(nil, "%q", name))), failure.Message)
			return failure
		}
	}
	return nil
}
