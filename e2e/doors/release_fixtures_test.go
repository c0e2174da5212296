package doors

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/base/version"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const releases = "testdata/releases/"

// readBack is a command line that shows something stored, and what the release that stored it has printed.
type readBack struct {
	Words  []string `json:"words"`
	Output any      `json:"output"`
}

func printed(t *testing.T, m *harness.Machine, words []string) (values []any) {
	t.Helper()
	out, err := m.Command(t.Context(), append(slices.Clone(words), "--json")...).Output()
	if err != nil {
		t.Fatalf("tabwire %v: %v: %s", words, err, out)
	}
	// Why a provider is not reached is worded by the system.
	out = regexp.MustCompile(`,"error":"[^"]*"`).ReplaceAll(out, nil)
	for decoder := json.NewDecoder(strings.NewReader(string(out))); decoder.More(); {
		var value any
		expect.OK(t, decoder.Decode(&value))
		if envelope, _ := value.(args); envelope["result"] != nil {
			value = envelope["result"]
		}
		values = append(values, value)
	}
	return values
}

// lostFrom names the first thing of old that is not in now. The order of a list does not count.
func lostFrom(old, now any, path string) string {
	switch old := old.(type) {
	case args:
		fields, _ := now.(args)
		for _, name := range slices.Sorted(maps.Keys(old)) {
			if lost := lostFrom(old[name], fields[name], path+"/"+name); lost != "" {
				return lost
			}
		}
	case []any:
		items, _ := now.([]any)
		for i, item := range old {
			if !slices.ContainsFunc(items, func(other any) bool { return lostFrom(item, other, "") == "" }) {
				return fmt.Sprintf("%s/%d: %.300v", path, i, item)
			}
		}
	default:
		if old != now {
			return fmt.Sprintf("%s was %v, and is %v", path, old, now)
		}
	}
	return ""
}

// asRights rewrites an OpenAPI document as what a caller may rely on, so that a break is always a loss.
// In a request that is each optional field, and each limit no tighter than it is now.
func asRights(value, now any, isRequest bool) {
	schema, _ := value.(args)
	later, _ := now.(args)
	for name, part := range schema {
		_, isText := part.(string)
		limit, isLimit := part.(float64)
		laterLimit, isStillLimited := later[name].(float64)
		switch {
		case isText && slices.Contains([]string{"description", "summary", "version"}, name):
			delete(schema, name)
		case isLimit && isRequest && (!isStillLimited || strings.HasPrefix(name, "max") && laterLimit >= limit || strings.HasPrefix(name, "min") && laterLimit <= limit):
			delete(schema, name)
		default:
			asRights(part, later[name], isRequest || name == "requestBody" || strings.HasSuffix(name, ".params") || strings.HasSuffix(name, ".request"))
		}
	}
	if _, hasFields := schema["properties"]; hasFields && isRequest && later != nil {
		schema["required"], later["required"] = later["required"], schema["required"]
		if schema["required"] == nil {
			delete(schema, "required")
		}
	}
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	content, err := os.ReadFile(path)
	expect.OK(t, err)
	expect.OK(t, json.Unmarshal(content, into))
}

func toolNames() (names []any) {
	for _, c := range api.Commands() {
		names = append(names, c.Name+" "+c.Tool+" "+c.Group)
	}
	return names
}

func TestEveryReleasesHomeOpensWholeAndItsAPIIsStillThere(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob(releases + "*")
	expect.Equal(t, len(folders) > 0, true)
	for _, folder := range folders {
		m := harness.NewMachine(t, "")
		expect.OK(t, os.RemoveAll(m.Home))
		expect.OK(t, os.CopyFS(m.Home, os.DirFS(folder+"/home")))
		d := m.Start(t, harness.ServeOnLoopback...)
		var kept struct {
			Key   string
			Tools []any
			Reads []readBack
		}
		readJSON(t, folder+"/kept.json", &kept)
		for _, read := range kept.Reads {
			expect.Equal(t, lostFrom(read.Output, printed(t, m, read.Words), strings.Join(read.Words, " ")), "")
		}
		// What later releases store goes into the migrated tables.
		harness.Do(t, d.Owner(""), api.SecretSet, api.SecretSetParams{Name: "shop", Value: "made-up-4471", Sites: []string{"shop.example.com"}, Keys: []string{"nightly"}})
		m.CLI(t, "routine", "import", `{"name": "pause", "steps": [{"command": "wait", "params": {"ms": 1}}]}`)
		expect.Contains(t, m.CLI(t, "secret", "list", "--owner")+m.CLI(t, "routine", "list"), "keys=nightly", "pause (1 step")
		status, document := d.Get(t, "/api/v1/openapi.json", kept.Key)
		expect.Equal(t, status, http.StatusOK)
		var old, now any
		readJSON(t, folder+"/openapi.json", &old)
		expect.OK(t, json.Unmarshal([]byte(document), &now))
		asRights(old, now, false)
		expect.Equal(t, lostFrom(old, now, "")+lostFrom(kept.Tools, toolNames(), "tools"), "")
	}
}

func TestABreakOfTheAPIIsFound(t *testing.T) {
	const old = `{"a.params": {"properties": {"n": {"maximum": 5, "description": "N"}, "k": {"enum": ["x"]}}, "required": ["n"]}, "a.result": {"properties": {"r": {}}, "required": ["r"]}}`
	for change, isBreak := range map[[2]string]bool{
		{"5", "6"}: false, {`"N"`, `"M"`}: false, {`["x"]`, `["x", "y"]`}: false, {`["n"]`, `[]`}: false,
		{"5", "4"}: true, {`"k"`, `"j"`}: true, {`["x"]`, `["y"]`}: true, {`["n"]`, `["n", "k"]`}: true, {`["r"]`, `[]`}: true,
	} {
		var before, after any
		expect.OK(t, json.Unmarshal([]byte(old), &before))
		expect.OK(t, json.Unmarshal([]byte(strings.Replace(old, change[0], change[1], 1)), &after))
		asRights(before, after, false)
		expect.Equal(t, fmt.Sprint(change, lostFrom(before, after, "") != ""), fmt.Sprint(change, isBreak))
	}
}

// TestKeepThisRelease stores one of everything through the public doors.
func TestKeepThisRelease(t *testing.T) {
	if os.Getenv("TABWIRE_KEEP_RELEASE") == "" {
		t.Skip("it adds a release's fixtures; see CONTRIBUTING.md")
	}
	folder, s := releases+version.Number, harness.NewSite(t)
	expect.OK(t, os.MkdirAll(releases, 0o755))
	expect.OK(t, os.Mkdir(folder, 0o755))
	m := harness.NewMachine(t, "[safety]\ndeny_sites = ['bank.example']\n[features]\nscreenshots = true\n[[providers]]\nname = 'local'\ntype = 'llamafile'\nbase_url = 'http://127.0.0.1:0/v1'\n"+
		"[fleet]\nlabels = ['desk']\n[fleet.keys]\npool = 'bby_"+strings.Repeat("0", 32)+"'\n")
	d := m.Start(t, harness.UpHeadless...)
	key := m.CLI(t, "keygen", "--name", "nightly", "--sites", "reports.example.com", "--unattended", "--rate", "120")
	m.CLI(t, "keygen", "--name", "old", "--allow-ip", "192.0.2.0/24", "--scopes", "read")
	m.CLI(t, "keys", "revoke", "old")
	m.CLI(t, "grant", "set", "shop.example.com", "submit,download", "--key", "nightly", "--owner")
	m.CLI(t, "grant", "set", "app.example.com", "model:prompt,fetch=api.example.org", "--owner")
	m.CLI(t, "web", "settings", "--browser-interaction", "--owner")
	m.CLI(t, "traffic", "watch", s.Origin, "--owner")
	d.PutPlugin(t, "greeter.ts", harness.Greeter)
	expect.OK(t, os.WriteFile(filepath.Join(m.Home, "mcp.json"), []byte(`{"mcpServers": {"notes": {"command": "false"}}}`), 0o600))
	s.Mux.HandleFunc("/api/lamps/7", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"name": "Brass lamp"}`)
	})
	owner, page := d.Owner("kept"), s.Page(`<p>Lamps<script>fetch("/api/lamps/7").then((reply) => reply.json())</script>`)
	model := d.AddModel(t, "openai", harness.InOrder(harness.Use("navigate", args{"url": page}), harness.Turn{Text: "It sells lamps."}))
	harness.Do(t, owner, api.AgentRegister, api.AgentRegisterParams{AgentConfig: api.AgentConfig{ID: "clerk", SystemPrompt: "Be brief.", Provider: model.Name}, Persist: true})
	run := harness.Do(t, owner, api.AgentRun, model.Task("What does it sell?"))
	// Listing asks each provider for its models, and nothing can listen on port 0.
	harness.Do(t, owner, api.ProviderSet, api.ProviderSetParams{Name: model.Name, BaseURL: "http://127.0.0.1:0", APIKey: "made-up"})
	harness.Do(t, owner, api.Navigate, api.NavigateParams{URL: page})
	expect.Eventually(t, "the request is recorded", func() bool {
		return strings.Contains(harness.SendText(t, owner, "traffic.endpoints", args{"site": s.Origin}), "/api/lamps/")
	})
	d.Stop()

	for _, name := range strings.Fields("config.toml mcp.json api-keys.json owner.key local.key pairing.token credentials.key tabwire.db plugins/greeter.ts") {
		content, err := os.ReadFile(filepath.Join(m.Home, name))
		expect.OK(t, err)
		expect.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, "home", name)), 0o755))
		expect.OK(t, os.WriteFile(filepath.Join(folder, "home", name), content, 0o644))
	}
	d = m.Start(t, harness.ServeOnLoopback...)
	var reads []readBack
	for _, line := range []string{
		"audit --limit -1", "keys list", "grant list --owner", "web settings --owner", "provider list", "agent list", "agent runs --owner", "agent events " + run.RunID + " --owner",
		"traffic list --owner", "traffic endpoints " + s.Origin + " --browser chromium-managed --owner", "greeter greet --name you",
	} {
		reads = append(reads, readBack{strings.Fields(line), printed(t, m, strings.Fields(line))})
	}
	_, document := d.Get(t, "/api/v1/openapi.json", d.Key)
	expect.OK(t, os.WriteFile(folder+"/openapi.json", []byte(document), 0o644))
	expect.OK(t, os.WriteFile(folder+"/kept.json", []byte(harness.JSONText(t, args{"key": key, "tools": toolNames(), "reads": reads})+"\n"), 0o644))
}
