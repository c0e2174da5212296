package rest

import (
	"net/http"
	"reflect"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/version"
	"github.com/tabwire/tabwire/internal/policy/access"
)

type object = map[string]any

func (s *Server) openAPI(w http.ResponseWriter, r *http.Request, _ access.Principal) {
	writeJSON(w, http.StatusOK, openAPI(s.Plugins(r.Context())))
}

func schemaFor[T any]() object { return schema.Of(reflect.TypeFor[T]()).JSON() }

func ref(name string) object { return object{"$ref": "#/components/schemas/" + name} }

func jsonBody(description string, of object) object {
	return object{"description": description, "content": object{"application/json": object{"schema": of}}}
}

func openAPI(plugins api.PluginList) object {
	schemas := object{"Response": schemaFor[api.Response]()}
	var requests, results []object
	describe := func(c api.Command, params, result any) {
		request := schemaFor[api.Request]()
		properties := request["properties"].(object)
		properties["command"] = object{"type": "string", "enum": namesOf(c)}
		properties["params"] = ref(c.Name + ".params")
		request["title"], request["description"], request["x-scope"] = c.Name, c.Summary, c.Scope
		schemas[c.Name+".request"], schemas[c.Name+".params"], schemas[c.Name+".result"] = request, params, result
		requests, results = append(requests, ref(c.Name+".request")), append(results, ref(c.Name+".result"))
	}
	for _, c := range api.Commands() {
		describe(c, schema.Of(c.Params).JSON(), schema.Of(c.Result).JSON())
	}
	for _, plugin := range plugins.Plugins {
		for _, c := range plugin.Commands {
			describe(api.Command{Name: c.Name, Tool: c.Tool, Summary: c.Description}, c.Params, object{})
		}
	}
	success := schemaFor[api.Response]()
	success["properties"].(object)["result"] = object{"anyOf": results, "description": "The schema named after the command."}

	operation := func(id, summary string, request, response object) object {
		described := object{"operationId": id, "summary": summary, "responses": object{
			"200": jsonBody("Done.", response), "default": jsonBody("A failure. error.code says which.", ref("Response")),
		}}
		if request != nil {
			body := jsonBody("At most 32 MiB.", request)
			body["required"], described["requestBody"] = true, body
		}
		return described
	}
	run := operation("command", "Run a command.", object{"oneOf": requests}, success)
	run["parameters"] = []object{{
		"name": "Idempotency-Key", "in": "header", "schema": object{"type": "string"},
		"description": "A repeated key gets the first reply, and the command runs once.",
	}}
	feed := operation("events", "Follow what the key may see, as server-sent events.", nil, nil)
	feed["responses"].(object)["200"] = object{"description": "The data of each event is an Event.", "content": object{"text/event-stream": object{"schema": object{"type": "string"}}}}
	schemas["Event"] = schemaFor[api.Event]()
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "Tabwire", "version": version.Number},
		"security": []object{{"key": []string{}}},
		"paths": object{
			"/api/v1/command": object{"post": run},
			"/api/v1/status":  object{"get": operation("status", "Ask the browsers whether they are there.", nil, schemaFor[api.Status]())},
			"/api/v1/plugins": object{"get": operation("plugins", "List the plugins, with their commands or their errors.", nil, schemaFor[api.PluginList]())},
			"/api/v1/events":  object{"get": feed},
			"/api/v1/keys":    object{"post": operation("keys", "Generate, list or revoke keys. Loopback and admin only.", schemaFor[api.KeyRequest](), schemaFor[api.KeyResponse]())},
		},
		"components": object{"schemas": schemas, "securitySchemes": object{"key": object{"type": "http", "scheme": "bearer"}}},
	}
}

func namesOf(c api.Command) []string {
	if c.Tool == c.Name {
		return []string{c.Name}
	}
	return []string{c.Name, c.Tool}
}
