package main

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
)

const (
	pluginSteps  = 200
	pluginRounds = 15

	rowBatchStep  = "A step of a batch"
	rowPluginSend = "A plugin's send"
	rowPluginLoad = "From saving a plugin to its first reply"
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

func (a *arena) writePlugin(name, source string) error {
	folder := filepath.Join(a.dir, "home", "plugins")
	return errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, name), []byte(source), 0o600))
}

func runPlugin(ctx context.Context, a *arena) error {
	load, batch, send := a.record(rowPluginLoad), a.record(rowBatchStep), a.record(rowPluginSend)
	for range int(pluginRounds * a.effort) {
		load.sample(a.timePluginLoad(ctx))
		batch.sample(a.timeSteps(ctx, "batch", object{"steps": slices.Repeat([]object{{"command": "browser.list"}}, pluginSteps)}))
		send.sample(a.timeSteps(ctx, "bench.steps", object{"count": pluginSteps}))
	}
	return nil
}

func (a *arena) timePluginLoad(ctx context.Context) (float64, error) {
	visit, started := a.next(), time.Now()
	if err := a.writePlugin("bench.ts", fmt.Sprintf(benchPlugin, visit)); err != nil {
		return 0, err
	}
	var text string
	var err error
	if a.mcp != nil {
		r, callErr := a.mcp.call(ctx, "bench_visit", object{})
		text, err = r.text, callErr
	} else {
		result, postErr := a.rest.post(ctx, "bench.visit", object{})
		text, err = string(result), postErr
	}
	if err == nil && !strings.Contains(text, fmt.Sprint(visit)) {
		err = errors.New("the earlier version answered")
	}
	return milliseconds(time.Since(started)), err
}

func (a *arena) timeSteps(ctx context.Context, command string, params object) (float64, error) {
	started := time.Now()
	result, err := a.rest.post(ctx, command, params)
	took := milliseconds(time.Since(started))
	var done struct{ Steps []any }
	if err == nil && (json.Unmarshal(result, &done) != nil || len(done.Steps) != pluginSteps) {
		err = fmt.Errorf("%d steps were done", len(done.Steps))
	}
	return took / pluginSteps, err
}
