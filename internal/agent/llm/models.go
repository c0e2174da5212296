package llm

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
)

const modelsPath = "models"

// Models lists the ids of the provider's models, in its own order.
func (e Endpoint) Models(ctx context.Context) (ids []string, err error) {
	err = e.retrying(ctx, nil, sleep, func() error {
		return e.exchange(ctx, outgoing{method: http.MethodGet, path: modelsPath}, func(response io.Reader) error {
			body, err := readWhole(response)
			if err != nil {
				return err
			}
			var list struct {
				Object string
				Data   []struct{ ID string }
			}
			// Ollama without models lists null.
			if json.Unmarshal(body, &list) != nil || list.Data == nil && list.Object != "list" {
				return unexpected(body)
			}
			for _, model := range list.Data {
				ids = append(ids, model.ID)
			}
			return nil
		})
	})
	return ids, err
}
