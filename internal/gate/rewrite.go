package gate

import (
	"cmp"
	"encoding/json"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
)

// Rewrite lets a door edit the parameters of one command in a request, also where it is a step of
// a batch. Parameters that do not decode are left for the gate to refuse.
func Rewrite[P, R any](request *api.Request, def api.Def[P, R], edit func(*P) error) (err error) {
	var edited any
	switch found, _ := api.Lookup(request.Command); found.Name {
	case def.Name:
		var params P
		if !decodes(request.Params, &params) {
			return nil
		}
		if err := edit(&params); err != nil {
			return err
		}
		edited = params
	case api.Batch.Name:
		var batch api.BatchParams
		if !decodes(request.Params, &batch) {
			return nil
		}
		for i, step := range batch.Steps {
			inner := api.Request{Command: step.Command, Params: step.Params}
			if err := Rewrite(&inner, def, edit); err != nil {
				return err
			}
			batch.Steps[i].Params = inner.Params
		}
		edited = batch
	default:
		return nil
	}
	request.Params, err = json.Marshal(edited)
	return err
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
