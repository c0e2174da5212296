package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

// interfaces collects the TypeScript declaration of each struct that it meets.
type interfaces map[string]string

func wireTypes() string {
	found := interfaces{}
	for _, root := range []any{
		wire.Challenge{}, wire.Hello{}, wire.Welcome{}, wire.Request{}, wire.Message{}, wire.HostMessage{}, wire.Traits{},
		api.ApprovalListResult{}, api.Answer{}, api.PermissionListResult{}, api.ActivityListParams{}, api.ActivityListResult{},
		api.Account{}, api.TrafficListResult{}, api.TrafficWatchParams{}, api.TrafficEndpointsResult{}, api.TrafficEventsResult{},
		api.AgentRunParams{}, api.AgentEventsResult{}, api.AgentRunsResult{}, api.AgentListResult{}, api.ProviderListResult{}, api.WebSettingsResult{},
		wire.Recording{}, wire.Replayed{}, api.Routine{}, api.RoutineListResult{}, api.SecretListResult{},
	} {
		found.typeOf(schema.Of(reflect.TypeOf(root)))
	}
	var out strings.Builder
	out.WriteString("// Code generated from internal/browser/wire by `go generate ./...`. DO NOT EDIT.\n\n")
	fmt.Fprintf(&out, "export const PROTOCOL = %d;\nexport const HEARTBEAT_SECONDS = %d;\nexport const HOST_NAME = %q;\n\n", wire.Protocol, wire.HeartbeatSeconds, wire.HostName)
	fmt.Fprintf(&out, "export const SECRET_NAME = /%s/i;\nexport const MASKED = %q;\n\n", mask.SecretWords, mask.Masked)
	fmt.Fprintf(&out, "export const KEPT_SPACE = %+q;\nexport const KEPT_TAB = %+q;\n\n", wire.KeptSpace, wire.KeptTab)
	out.WriteString("export const TRAITS: Record<keyof Ops, Traits> = {\n")
	for _, op := range wire.Signatures {
		traits, _ := json.Marshal(op.Traits) // it holds only flags and a string
		fmt.Fprintf(&out, "  %s: %s,\n", op.Name, traits)
	}
	out.WriteString("};\n\nexport interface Ops {\n")
	for _, op := range wire.Signatures {
		fmt.Fprintf(&out, "  %s: { params: %s; result: %s };\n", op.Name, found.typeOf(schema.Of(op.Params)), found.typeOf(schema.Of(op.Result)))
	}
	return out.String() + "}\n" + found.String()
}

func comment(doc string) string {
	if doc == "" {
		return ""
	}
	return "  /** " + strings.ReplaceAll(doc, "*/", "* /") + " */\n"
}

func (found interfaces) String() string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(found)) {
		fmt.Fprintf(&out, "\nexport interface %s {\n%s}\n", name, found[name])
	}
	return out.String()
}

func (found interfaces) typeOf(s *schema.Schema) string {
	switch {
	case s.Enum != nil:
		return `"` + strings.Join(s.Enum, `" | "`) + `"`
	case s.Type == "":
		return "unknown"
	case s.Type == "integer":
		return "number"
	case s.Type == "array":
		return found.typeOf(s.Items) + "[]"
	case s.Type != "object":
		return s.Type
	case s.Items != nil:
		return "Record<string, " + found.typeOf(s.Items) + ">"
	case s.Go.Kind() != reflect.Struct:
		return "object"
	}
	var body strings.Builder
	for _, f := range s.Fields {
		optional := "?"
		if f.Required {
			optional = ""
		}
		fmt.Fprintf(&body, "%s  %s%s: %s;\n", comment(f.Doc), f.Name, optional, found.typeOf(f.Schema))
	}
	found[s.Go.Name()] = body.String()
	return s.Go.Name()
}
