package gate

import (
	"cmp"
	"encoding/json"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
)

// Walk visits a request and all its steps, and keeps the parameters that visit gives them. The command is the zero value
// unless it is built in. Steps that do not decode are left for the gate to refuse.
func Walk(request *api.Request, visit func(api.Command, *api.Request) error) error {
	c, _ := api.Lookup(request.Command)
	var batch api.BatchParams
	err := visit(c, request)
	if err != nil || !c.Is(api.HasSteps) || !decodes(request.Params, &batch) {
		return err
	}
	for i, step := range batch.Steps {
		inner := api.Request{Command: step.Command, Params: step.Params}
		if err := Walk(&inner, visit); err != nil {
			return err
		}
		batch.Steps[i].Params = inner.Params
	}
	request.Params, err = json.Marshal(batch)
	return err
}

// Includes reports whether the request's command, or that of any of its steps, passes the test.
func Includes(request api.Request, test func(api.Command) bool) (isFound bool) {
	_ = Walk(&request, func(c api.Command, _ *api.Request) error { // no visit fails
		isFound = isFound || test(c)
		return nil
	})
	return isFound
}

// Rewrite lets a door edit the parameters of one command in a request, also where it is a step.
func Rewrite[P, R any](request *api.Request, def api.Def[P, R], edit func(*P) error) error {
	return Walk(request, func(c api.Command, step *api.Request) (err error) {
		var params P
		if c.Name != def.Name || !decodes(step.Params, &params) {
			return nil
		}
		if err = edit(&params); err == nil {
			step.Params, err = json.Marshal(params)
		}
		return err
	})
}

func decodes(params json.RawMessage, into any) bool { return schema.Decode(params, into) == nil }

// maxImageSide is what model APIs accept when a conversation holds many images.
const maxImageSide = 2000

// ForModel makes a request's screenshots fit for a model to read.
func ForModel(request *api.Request) error {
	return Rewrite(request, api.Screenshot, func(p *api.ScreenshotParams) error {
		p.Format, p.MaxSide = cmp.Or(p.Format, "jpeg"), min(cmp.Or(p.MaxSide, maxImageSide), maxImageSide)
		return nil
	})
}
