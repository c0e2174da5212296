package doors

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestMCPOverHTTPSpeaksEachRevision(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	for _, revision := range []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			c, _ := d.IssueKey(t)
			a := harness.AgentOn(t, d.MCPOverHTTP(c.Key), revision)
			expect.Equal(t, a.Session.InitializeResult().ProtocolVersion, revision)
			a.Open(`<button onclick="did('pressed')">Press</button>`)
			a.Click(`button "Press"`)
			a.Expect("pressed")
			a.Refused(api.CodeBadRequest, "click", args{"reff": "e1"})
			a.Call("tabs_close", nil)
		})
	}
}

func TestWorkersOnOneStatelessConnectionKeepTheirOwnTabs(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	a := harness.AgentOn(t, d.MCPOverHTTP(d.Key), "2026-07-28")
	workers := []string{rand.Text(), rand.Text()}
	for _, worker := range workers {
		a.Call("navigate", args{"session": worker, "url": a.Page(`<h1>` + worker + `</h1><input oninput="did(document.querySelector('h1').textContent + value)">`)})
	}
	for _, worker := range workers {
		a.Call("type", args{"session": worker, "selector": "input", "text": "!"})
		a.Expect(worker + "!")
		a.Call("tabs_close", args{"session": worker})
	}
}

func TestOneMCPClientGoesOnWhenAnotherQuits(t *testing.T) {
	t.Parallel()
	staying, leaving := harness.NewAgent(t), harness.AgentOn(t, harness.SharedDaemon(t).MCPOverStdio(), "")
	staying.Open(`<h1>Staying</h1>`)
	leaving.Open(`<h1>Leaving</h1>`)
	expect.Contains(t, staying.Snapshot(), "Staying")
	expect.Contains(t, leaving.Snapshot(), "Leaving")
	expect.OK(t, leaving.Session.Close())
	expect.Contains(t, staying.Snapshot(), "Staying")
	expect.Eventually(t, "the tab of the client that quit closes", func() bool {
		return !strings.Contains(staying.Call("get_tabs", nil), leaving.Origin+"/")
	})
}

func listedTools(t *testing.T, flags ...string) []*mcp.Tool {
	t.Helper()
	list, err := harness.AgentOn(t, harness.NewMachine(t, "").MCPOverStdio(flags...), "").Session.ListTools(t.Context(), nil)
	expect.OK(t, err)
	return list.Tools
}

func TestTheDefaultToolsAreTheDocumentedOnes(t *testing.T) {
	t.Parallel()
	var names []string
	for _, tool := range listedTools(t) {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	expect.Equal(t, strings.Join(names, " "), "ask_user batch click drag emulate find form_input get_page_text get_table get_tabs gif_creator handle_dialog hover "+
		"javascript_tool navigate press_key read_console_messages read_network_requests read_page run_routine run_task save_routine screenshot scroll "+
		"tabs_close tabs_create type upload_file wait_for")
}

func TestEveryToolSchemaIsFlat(t *testing.T) {
	t.Parallel()
	var check func(path string, schema args)
	check = func(path string, schema args) {
		if _, isOneType := schema["type"].(string); !isOneType {
			t.Errorf("%s has the type %v", path, schema["type"])
		}
		for _, keyword := range []string{"$ref", "$defs", "anyOf", "oneOf", "allOf", "not"} {
			if schema[keyword] != nil {
				t.Errorf("%s uses %s", path, keyword)
			}
		}
		if schema["type"] == "array" {
			items, _ := schema["items"].(args)
			check(path+"[]", items)
		}
		properties, _ := schema["properties"].(args)
		for name, property := range properties {
			check(path+"."+name, property.(args))
		}
	}
	tools := listedTools(t, "--tools", "all")
	expect.Equal(t, len(tools), len(api.Commands())+len(strings.Fields("x.post x.quote x.article wechat.post wechat.article")))
	for _, tool := range tools {
		expect.Lacks(t, tool.Name, ".", "/")
		check(tool.Name, tool.InputSchema.(args))
	}
}

func TestOpenAPINamesEveryCommandAndResolvesEveryReference(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	response, err := (&http.Client{Transport: harness.BearerTransport(d.Key)}).Get(d.URL + "/api/v1/openapi.json")
	expect.OK(t, err)
	defer response.Body.Close()
	var document struct {
		OpenAPI    string
		Paths      args
		Components struct{ Schemas args }
	}
	expect.OK(t, json.NewDecoder(response.Body).Decode(&document))
	expect.Contains(t, document.OpenAPI, "3.")
	for _, command := range api.Commands() {
		expect.Contains(t, harness.JSONText(t, document.Paths[harness.CommandRoute]), "/"+command.Name+".request", "/"+command.Name+".result")
	}
	for _, rest := range strings.Split(harness.JSONText(t, document), `"$ref":"#/components/schemas/`)[1:] {
		if name, _, _ := strings.Cut(rest, `"`); document.Components.Schemas[name] == nil {
			t.Errorf("there is no schema %s", name)
		}
	}
}

func TestARemoteMCPClientUploadsAFileOfItsOwnMachine(t *testing.T) {
	t.Parallel()
	d := harness.SharedDaemon(t)
	// The key has no files scope, so the daemon would refuse to read the path itself.
	c, _ := d.IssueKey(t)
	laptop := harness.NewMachine(t, "").WithVariables("TABWIRE_KEY=" + c.Key)
	path := filepath.Join(t.TempDir(), "notes.txt")
	expect.OK(t, os.WriteFile(path, []byte("from the laptop"), 0o600))

	a := harness.AgentOn(t, laptop.MCPOverStdio("--url", d.URL), "")
	a.Open(`<input type=file onchange="files[0].text().then(text => did(files[0].name + ': ' + text))">`)
	a.Call("upload_file", args{"selector": "input", "paths": []string{path}})
	a.Expect("notes.txt: from the laptop")
	a.Call("tabs_close", nil)
	expect.Contains(t, laptop.CLIFailure(t, "status"), "not running")
}
