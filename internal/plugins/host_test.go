package plugins

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// rig is a host whose sends are answered here: "refuse" fails, and the rest give their parameters back.
type rig struct {
	*Host
	t *testing.T

	sentMu sync.Mutex
	sent   []string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t: t}
	r.Host = Start(t.Context(), t.TempDir(), r, slog.New(slog.DiscardHandler))
	return r
}

func (r *rig) Dispatch(_ context.Context, call *gate.Call) api.Response {
	r.sentMu.Lock()
	defer r.sentMu.Unlock()
	r.sent = append(r.sent, call.Command)
	if call.Command == "refuse" {
		return api.Response{Error: api.Errorf(api.CodeForbidden, "No.")}
	}
	return api.Response{OK: true, Result: fmt.Appendf(nil, "[%s]", call.Params)}
}

func (r *rig) put(file, source string) {
	expect.OK(r.t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, file)), 0o700))
	expect.OK(r.t, os.WriteFile(filepath.Join(r.dir, file), []byte(source), 0o700))
}

// call gives the result, or else the error.
func (r *rig) call(name, params string) string {
	var run gate.Run
	var result any
	entry, err := gate.Catalog{}.Find(r.t.Context(), name, r.Host)
	if err == nil {
		run, err = entry.Decode(&gate.Call{Principal: access.LocalAgent(), Request: api.Request{Params: json.RawMessage(params)}})
	}
	if err == nil {
		result, err = run(r.t.Context())
	}
	if err != nil {
		return err.Error()
	}
	return string(result.(json.RawMessage))
}

func (r *rig) gives(name, params string, parts ...string) {
	r.t.Helper()
	got := r.call(name, params)
	for _, part := range parts {
		if !strings.Contains(got, part) {
			r.t.Errorf("%s gave %q, without %q", name, got, part)
		}
	}
}

// withBody has the body on line 3.
func withBody(name, body string) string {
	return "export default {name: '" + name + "', version: '1', commands: {ok: {execute: () => 'fine'},\n" +
		"go: {description: '', async execute(params, ctx) {\n" + body + "\n}}}}"
}

func TestAFaultInACommandHasItsLineAndHarmsNothing(t *testing.T) {
	for body, want := range map[string]string{
		`throw new RangeError("boom")`:       "script_error: p.ts:3: RangeError: boom",
		`await ctx.send("a"); params.no.way`: "p.ts:3: TypeError",
		`throw "words"`:                      "p.ts:2: words",
		`throw {get message() { throw 1 }}`:  "p.ts:2: 1",
		`await ctx.send("refuse")`:           "forbidden: p.ts:3: No.",
		`ctx.send("refuse"); return 1`:       "forbidden: p.ts:3: No.",
		`throw Object.assign(new Error("Gone."), {code: "not_found", hint: "Look."})`: "not_found: p.ts:3: Gone.\nLook.",
		`await new Promise(() => setTimeout(() => { throw new Error("late") }))`:      "p.ts:3: Error: late",
		`await new Promise(() => {})`:                                        "nothing will settle",
		`const f = () => f(); f()`:                                           "p.ts:3: its calls are nested",
		`const o = {}; o.o = o; return o`:                                    "circular",
		`for (;;) await ctx.send("refuse").catch(() => {})`:                  "too_large: p.ts:3: It was stopped at 10000 sends",
		`for (;;) ctx.send("a")`:                                             "p.ts:3: TypeError: A command has at most",
		"await ctx.send('a'); for (;;) try {\n\nwhile (true) {}\n} catch {}": "p.ts:5: it was stopped after running for 5s",
	} {
		t.Run(body, func(t *testing.T) {
			r := newRig(t)
			r.put("p.ts", withBody("p", body))
			for range map[bool]int{true: 1, false: 2}[strings.Contains(want, "5s")] {
				r.gives("p.go", "", want)
				r.gives("p.ok", "", `"fine"`)
			}
		})
	}
}

func TestAFileThatDoesNotLoadSaysWhereAndWhy(t *testing.T) {
	for source, want := range map[string]string{
		"\nconst a = ;":                    "p.ts:2:11: Unexpected",
		"\n\nnull.a;\nexport default {}":   "p.ts:3: TypeError",
		"\nwhile (true);":                  "p.ts:2: it was stopped",
		"\nexport default {name: 'p'}":     "p.ts:2: its default export must be",
		"import fs from 'node:fs'; fs.a()": "p.ts:1:16: Could not resolve",
		"await 1":                          "inside an async function",
		"\n" + withBody("tab", ""):         `p.ts:2: the name "tab" is already one of Tabwire's own`,
		"\n" + withBody("x", ""):           `p.ts:2: the name "x" is already taken by a plugin that comes with`,
		"\n" + withBody("good", ""):        `p.ts:2: the name "good" is already taken by good.js`,
		withBody("a b", ""):                "must be a letter",
		"export default {name: 'get', commands: {\ntabs: {execute() {}}}}":                         `p.ts:2: the tool name "get_tabs"`,
		"export default {name: 'p', commands: {\na() {}}}":                                         `p.ts:2: the command "a" must be`,
		"export default {name: 'p', commands: {\na: {params: {required: 1}, execute() {}}}}":       "p.ts:2: params is not a valid JSON Schema",
		"export default {name: 'p', commands: {a: {execute() {}}},\ninit: (ctx) => ctx.send('a')}": "p.ts:2: The ctx of init has no caller",
	} {
		t.Run(source, func(t *testing.T) {
			r := newRig(t)
			r.put("good.js", withBody("good", ""))
			r.gives("good.ok", "", `"fine"`)
			r.put("p.ts", source)
			r.gives("good.ok", "", `"fine"`)
			r.call("p.waitsForTheLoad", "")
			if listed, _ := json.Marshal(r.List(t.Context())); !strings.Contains(strings.ReplaceAll(string(listed), `\"`, `"`), want) {
				t.Errorf("%q is missing from %s", want, listed)
			}
			expect.Equal(t, len(r.sent), 0)
		})
	}
}

func TestAPluginKeepsItsStateAndFollowsItsFiles(t *testing.T) {
	r := newRig(t)
	r.put("lib/step.js", "export const step = 1")
	r.put("count.js", "\xff\xfe"+strings.Join(strings.Split(`import {step} from "./lib/step"; let n, kept;
		export default {name: "count", async init() { await new Promise((go) => setTimeout(go, 1)); n = 10 }, commands: {
			up: {async execute(_, ctx) { kept = ctx; await ctx.send("a"); return n += step * (ctx.settings.by ?? 1) }},
			stale: {execute: () => kept.send("b")},
		}}`, ""), "\x00")+"\x00")
	var calls sync.WaitGroup
	for range 50 {
		calls.Go(func() { r.call("count_up", "") })
	}
	calls.Wait()
	r.gives("count.up", "", "61")
	r.gives("count.stale", "", "a call that has ended")
	r.put("lib/step.js", "export const step = 100")
	r.put("count.json", "\ufeff{\"by\": 2}")
	r.gives("count.up", "", "210")
	r.put("count.json", "{\n\"by\": 2,\n“to”: 3}")
	r.gives("count.up", "", "count.json, line 3", "curly quotes")
	r.gives("count.upp", "", "unknown_command", `"count.up"`)
}

func TestCallsThatShareALockEachGetTheirTurn(t *testing.T) {
	r := newRig(t)
	r.put("p.js", "let lock = Promise.resolve();"+withBody("p", `return lock = lock.then(() => new Promise((go) => setTimeout(go, 50, "mine")))`))
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() { r.gives("p.go", "", `"mine"`) })
	}
	calls.Wait()
}

func TestParametersAreConvertedAndChecked(t *testing.T) {
	r := newRig(t)
	r.put("p.js", `module.exports = {name: "p", commands: {any: {execute: (params) => params}, go: {execute: (params) => params, params: {type: "object", required: ["n"], properties: {
		n: {type: "integer", maximum: 9}, tags: {type: "array", items: {type: "string", pattern: "^[a-z]+$"}}, on: {type: "boolean", default: true}, note: {type: ["string", "null"]}}}}}}`)
	r.gives("p.go", `{"n":"3","tags":"a","note":null}`, `{"n":3,"note":null,"on":true,"tags":["a"]}`)
	r.gives("p.any", `{"__proto__":1,"b":""}`, `{"__proto__":1,"b":""}`)
	for params, want := range map[string]string{`{}`: "n is required", `{"n":10}`: "maximum", `{"n":1,"tags":["A"]}`: "pattern", `{"n":1,"tag":1}`: `Did you mean "tags"`} {
		r.gives("p.go", params, "bad_request", want)
	}
}

func TestAProgramsFaultsHarmNothing(t *testing.T) {
	r := newRig(t)
	out, err := exec.Command("go", "build", "-o", filepath.Join(r.dir, "faulty.plugin"), "./testdata/faulty").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r.put("other.plugin", "not a program")
	r.gives("faulty.go", `{"fault":"panic"}`, "script_error: main.go:22: panic", "nil map")
	r.gives("faulty.go", `{"fault":"exit"}`, "gave no result", "last words")
	r.gives("faulty.go", `{"fault":"refuse"}`, "forbidden: No.")
	r.gives("faulty.go", `{"fault":"none"}`, `[{"fault":"none"}]`)
	r.gives("other.go", "", "other.plugin: the program gave no result")
}
