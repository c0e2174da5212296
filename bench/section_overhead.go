package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	rowToolList    = "Default MCP tool list"
	rowCLIStart    = "Start, print the version and exit"
	rowCLIEvaluate = "Start, evaluate and exit"
)

// runToolList counts what a model is shown: each tool's name, description and input schema, as compact JSON.
func runToolList(ctx context.Context, a *arena) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	type tool struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
	}
	var tools []tool
	for params := (object{}); ; {
		var page struct {
			Tools      []tool
			NextCursor string
		}
		if err := a.mcp.request(ctx, "tools/list", params, &page); err != nil {
			return err
		}
		tools = append(tools, page.Tools...)
		if params["cursor"] = page.NextCursor; page.NextCursor == "" {
			break
		}
	}
	var list strings.Builder
	encoder := json.NewEncoder(&list)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(tools)
	a.recordAmount(rowToolList, "tokens", float64(countTokens(list.String())), err).note = fmt.Sprintf("%d tools", len(tools))
	return nil
}

// runCLIOverhead times the bare start of the binary, and the cheapest call that reaches the page.
func runCLIOverhead(ctx context.Context, a *arena) error {
	a.measure(ctx, rowCLIStart, smallPlan, func() (trial, error) {
		return trial{step{verb: version}, func(r reply) error {
			if strings.TrimSpace(r.text) == "" {
				return errors.New("it printed no version")
			}
			return nil
		}}, nil
	})
	a.measure(ctx, rowCLIEvaluate, smallPlan, func() (trial, error) { return a.evaluateTrial(ctx) })
	return nil
}
