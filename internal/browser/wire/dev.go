package wire

import (
	"encoding/json"

	"github.com/tabwire/tabwire/api"
)

// SourceMapParams are the parameters of ReadSourceMap.
type SourceMapParams struct {
	Script string `json:"script"`
}

// SourceMap is empty for a script that has none in reach.
type SourceMap struct {
	// URL is the script's, for a map that stands in it.
	URL  string `json:"url,omitempty"`
	Data string `json:"data,omitempty"`
}

// Emulation is api.Emulation with what its device stands for.
type Emulation struct {
	api.Emulation
	Phone *Phone `json:"phone,omitempty"`
}

// Phone is a device with a touch screen.
type Phone struct {
	Scale float64 `json:"scale"`
	// UserAgent has {version} for the browser's own.
	UserAgent string `json:"userAgent"`
}

// EmulateParams are the parameters of Emulate.
type EmulateParams struct {
	Change Emulation `json:"change"`
	Reset  bool      `json:"reset,omitempty"`
}

// RouteParams are the parameters of Route.
type RouteParams struct {
	Route api.Route `json:"route"`
	// Expression is its pattern as a regular expression.
	Expression string `json:"expression"`
}

// InspectParams are the parameters of Inspect.
type InspectParams struct {
	Target     *api.Target `json:"target,omitempty"`
	Properties []string    `json:"properties,omitempty"`
}

// StorageParams are the parameters of UseStorage.
type StorageParams struct {
	Verb  string `json:"verb" enum:"get,set,clear"`
	Area  string `json:"area" enum:"local,session,indexeddb"`
	Key   string `json:"key,omitempty"`
	Value string `json:"value,omitempty"`
}

// TraceEvents are those of the tab's own processes.
type TraceEvents struct {
	Events []json.RawMessage `json:"events"`
	// IsCut says that it had more than are kept.
	IsCut bool `json:"isCut,omitempty"`
}
