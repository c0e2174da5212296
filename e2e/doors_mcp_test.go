package e2e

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
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestMCPOverHTTPSpeaksEachRevision(t *testing.T) {
	t.Parallel()
	d := shared(t)
	for _, revision := range []string{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			c, _ := d.issueKey(t)
			a := agentOn(t, d.mcpOverHTTP(c.Key), revision)
			expect.Equal(t, a.session.InitializeResult().ProtocolVersion, revision)
			a.open(`<button onclick="did('pressed')">Press</button>`)
			a.click(`button "Press"`)
			a.expect("pressed")
			a.refused(api.CodeBadRequest, "click", args{"reff": "e1"})
			a.call("tabs_close", nil)
		})
	}
}

func TestWorkersOnOneStatelessConnectionKeepTheirOwnTabs(t *testing.T) {
	t.Parallel()
	d := shared(t)
	a := agentOn(t, d.mcpOverHTTP(d.Key), "2026-07-28")
	workers := []string{rand.Text(), rand.Text()}
	for _, worker := range workers {
		a.call("navigate", args{"session": worker, "url": a.page(`<h1>` + worker + `</h1><input oninput="did(document.querySelector('h1').textContent + value)">`)})
	}
	for _, worker := range workers {
		a.call("type", args{"session": worker, "selector": "input", "text": "!"})
		a.expect(worker + "!")
		a.call("tabs_close", args{"session": worker})
	}
}

func TestOneMCPClientGoesOnWhenAnotherQuits(t *testing.T) {
	t.Parallel()
	staying, leaving := newAgent(t), agentOn(t, shared(t).mcpOverStdio(), "")
	staying.open(`<h1>Staying</h1>`)
	leaving.open(`<h1>Leaving</h1>`)
	expect.Contains(t, staying.snapshot(), "Staying")
	expect.Contains(t, leaving.snapshot(), "Leaving")
	expect.OK(t, leaving.session.Close())
	expect.Contains(t, staying.snapshot(), "Staying")
	expect.Eventually(t, "the tab of the client that quit closes", func() bool {
		return !strings.Contains(staying.call("get_tabs", nil), leaving.origin+"/")
	})
}

func listedTools(t *testing.T, flags ...string) []*mcp.Tool {
	t.Helper()
	list, err := agentOn(t, newMachine(t, "").mcpOverStdio(flags...), "").session.ListTools(t.Context(), nil)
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
	expect.Equal(t, strings.Join(names, " "), "ask_user batch click drag find form_input get_page_text get_tabs gif_creator handle_dialog hover "+
		"javascript_tool navigate press_key read_console_messages read_network_requests read_page run_task screenshot scroll "+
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
	d := shared(t)
	response, err := (&http.Client{Transport: bearerTransport(d.Key)}).Get(d.URL + "/api/v1/openapi.json")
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
		expect.Contains(t, jsonText(t, document.Paths[commandRoute]), "/"+command.Name+".request", "/"+command.Name+".result")
	}
	for _, rest := range strings.Split(jsonText(t, document), `"$ref":"#/components/schemas/`)[1:] {
		if name, _, _ := strings.Cut(rest, `"`); document.Components.Schemas[name] == nil {
			t.Errorf("there is no schema %s", name)
		}
	}
}

func TestARemoteMCPClientUploadsAFileOfItsOwnMachine(t *testing.T) {
	t.Parallel()
	d := shared(t)
	// The key has no files scope, so the daemon would refuse to read the path itself.
	c, _ := d.issueKey(t)
	laptop := newMachine(t, "").withVariables("TABWIRE_KEY=" + c.Key)
	path := filepath.Join(t.TempDir(), "notes.txt")
	expect.OK(t, os.WriteFile(path, []byte("from the laptop"), 0o600))

	a := agentOn(t, laptop.mcpOverStdio("--url", d.URL), "")
	a.open(`<input type=file onchange="files[0].text().then(text => did(files[0].name + ': ' + text))">`)
	a.call("upload_file", args{"selector": "input", "paths": []string{path}})
	a.expect("notes.txt: from the laptop")
	a.call("tabs_close", nil)
	expect.Contains(t, laptop.cliFailure(t, "status"), "not running")
}
