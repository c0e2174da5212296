package endpoints

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/policy/mask"
)

// describable are the methods that OpenAPI 3.1 has a place for.
var describable = strings.Fields("get put post delete options head patch")

// OpenAPI describes a site's endpoints. Where two of its origins share a method and path, the earlier one is given.
func OpenAPI(site string, all []*Endpoint) api.OpenAPIDocument {
	document := api.OpenAPIDocument{
		OpenAPI: "3.1.0", Servers: []any{object{"url": site}}, Paths: object{},
		Info: object{"title": site, "version": "observed", "description": "Inferred by Tabwire from one person's traffic. It may be incomplete."},
	}
	schemes := object{}
	for _, e := range all {
		path, parameters := numbered(e.Path)
		item, _ := document.Paths[path].(object)
		if method := strings.ToLower(e.Method); slices.Contains(describable, method) && item[method] == nil {
			operation := e.operation(parameters, schemes)
			if e.Origin != site {
				operation["servers"] = []any{object{"url": e.Origin}}
			}
			document.Paths[path] = with[any](item, method, operation)
		}
	}
	if len(schemes) > 0 {
		document.Components = object{"securitySchemes": schemes}
	}
	return document
}

// numbered gives each id in a path a name of its own, as OpenAPI demands.
func numbered(template string) (path string, parameters []any) {
	parts := strings.Split(template, placeholder)
	path = parts[0]
	for i, part := range parts[1:] {
		name := "id"
		if i > 0 {
			name += strconv.Itoa(i + 1)
		}
		path, parameters = path+"{"+name+"}"+part, append(parameters, parameter(name, "path"))
	}
	return path, parameters
}

func parameter(name, place string) object {
	return object{"name": name, "in": place, "required": place == "path", "schema": object{"type": "string"}}
}

func (e *Endpoint) operation(parameters []any, schemes object) object {
	operation, needs := object{"summary": e.Method + " " + e.Path, "responses": e.responses()}, object{}
	for _, name := range e.Query {
		parameters = append(parameters, parameter(name, "query"))
	}
	for _, name := range e.Headers {
		if mask.IsSecretName(name) && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") == "" {
			schemes[name], needs[name] = object{"type": "apiKey", "in": "header", "name": name}, []string{}
		} else {
			parameters = append(parameters, parameter(name, "header"))
		}
	}
	if len(parameters) > 0 {
		operation["parameters"] = parameters
	}
	if len(needs) > 0 {
		operation["security"] = []any{needs}
	}
	content := object{}
	for mediaType, s := range e.Request {
		content[mediaType] = object{"schema": s.schema()}
	}
	if len(content) > 0 {
		operation["requestBody"] = object{"content": content}
	}
	if len(e.Events) > 0 {
		operation["x-events"] = schemas(e.Events)
	}
	return operation
}

func (e *Endpoint) responses() object {
	responses := object{}
	for key, s := range e.Responses {
		status, mediaType, _ := strings.Cut(key, " ")
		code, _ := strconv.Atoi(status) // SawResponse wrote it
		if responses[status] == nil {
			responses[status] = object{"description": cmp.Or(http.StatusText(code), "Observed")}
		}
		if response := responses[status].(object); mediaType != "" {
			content, _ := response["content"].(object)
			response["content"] = with[any](content, mediaType, object{"schema": s.schema()})
		}
	}
	if len(responses) == 0 {
		responses["default"] = object{"description": "No reply was seen."}
	}
	return responses
}
