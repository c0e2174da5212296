package section

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
)

// The size of the plugin section, and its rows.
const (
	pluginSteps  = 200
	pluginRounds = 15

	RowBatchStep  = "A step of a batch"
	RowPluginSend = "A plugin's send"
	RowPluginLoad = "From saving a plugin to its first reply"
)

// benchPlugin sends a command that needs no page, so that the difference is not lost in a browser's noise.
const benchPlugin = `export default {name: "bench", version: "1", commands: {
	visit: {description: "", execute: (): number => %d},
	steps: {description: "", async execute({count}, ctx) {
		const steps = [];
		while (steps.length < count) steps.push(await ctx.send("browser.list"));
		return {steps};
	}},
}}`

func writePlugin(a *arena.Arena, name, source string) error {
	folder := filepath.Join(a.Dir, "home", "plugins")
	return errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, name), []byte(source), 0o600))
}

func runPlugin(ctx context.Context, a *arena.Arena) error {
	load, batch, send := a.Record(RowPluginLoad), a.Record(RowBatchStep), a.Record(RowPluginSend)
	for range int(pluginRounds * a.Effort) {
		load.Sample(timePluginLoad(ctx, a))
		batch.Sample(timeSteps(ctx, a, "batch", arena.Object{"steps": slices.Repeat([]arena.Object{{"command": "browser.list"}}, pluginSteps)}))
		send.Sample(timeSteps(ctx, a, "bench.steps", arena.Object{"count": pluginSteps}))
	}
	return nil
}

func timePluginLoad(ctx context.Context, a *arena.Arena) (float64, error) {
	visit, started := a.Next(), time.Now()
	if err := writePlugin(a, "bench.ts", fmt.Sprintf(benchPlugin, visit)); err != nil {
		return 0, err
	}
	var text string
	var err error
	if a.MCP != nil {
		r, callErr := a.MCP.Call(ctx, "bench_visit", arena.Object{})
		text, err = r.Text, callErr
	} else {
		result, postErr := a.REST.Post(ctx, "bench.visit", arena.Object{})
		text, err = string(result), postErr
	}
	if err == nil && !strings.Contains(text, fmt.Sprint(visit)) {
		err = errors.New("the earlier version answered")
	}
	return milliseconds(time.Since(started)), err
}

func timeSteps(ctx context.Context, a *arena.Arena, command string, params arena.Object) (float64, error) {
	started := time.Now()
	result, err := a.REST.Post(ctx, command, params)
	took := milliseconds(time.Since(started))
	var done struct{ Steps []any }
	if err == nil && (json.Unmarshal(result, &done) != nil || len(done.Steps) != pluginSteps) {
		err = fmt.Errorf("%d steps were done", len(done.Steps))
	}
	return took / pluginSteps, err
}
