package safety

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAnUnsetVariableGivesNoDefault(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	d := m.Start(t, harness.ServeOnLoopback...)
	for _, flag := range []string{"--files", "--expires", "--sites", "--deny-sites", "--scopes", "--allow-ip"} {
		expect.Contains(t, m.CLIFailure(t, "keygen", "--name", "a", flag, ""), flag+" is blank")
	}
	for _, line := range []string{"mcp --agent", "serve --tls-cert", "snapshot --browser", "snapshot --session", "snapshot --tab-id", "run task --agent", "grant set a.test pay --owner --key", "agent register a --sites"} {
		expect.Contains(t, m.CLIFailure(t, append(strings.Fields(line), "")...), "is blank")
	}
	for line, want := range map[string]string{
		"keygen --name --scopes=read": "--name has no value", "agent register a --description --sites=a.test": "--description has no value",
		"keygen --name a --expires 1h --expires 30d": "twice", "keygen --name a --expires 6M": "no lifetime", "keygen --name a --sites a.test, b.test": "no flag",
		"grant set a.test pay --owner --session night": "every session",
	} {
		expect.Contains(t, m.CLIFailure(t, strings.Fields(line)...), want)
	}
	for _, limit := range []string{`"sites": null`, `"tools": ""`, `"scopes": []`, `"sites": ["a .test"]`, `"site": []`} {
		path := filepath.Join(t.TempDir(), "agent.json")
		expect.OK(t, os.WriteFile(path, []byte("{\"id\": \"a\",\n"+limit+"}"), 0o600))
		expect.Contains(t, m.CLIFailure(t, "agent", "import", path), "Line 2")
	}
	for _, limit := range []string{`"sites": []`, `"sites": ""`, `"sites": [""]`, `"scopes": []`, `"expires": ""`, `"allowIp": []`} {
		head, reply := d.Post(t, "/api/v1/keys", d.Key, []byte(`{"action": "generate", "name": "a", `+limit+`}`))
		expect.Contains(t, harness.WantRefusal(t, head, reply, 400, api.CodeBadRequest), "is blank")
	}
	expect.Contains(t, m.WithVariables("TABWIRE_KEY=").CLIFailure(t, "tab", "list"), "TABWIRE_KEY is blank")
	expect.Contains(t, m.CLIFailure(t, "keygen", "--name", "a", "--sites", "example .com"), "a space")
	expect.Contains(t, m.CLI(t, "keys", "--json")+m.CLI(t, "grant", "list", "--owner", "--json"), `"keys":[]`, `"grants":[]`)
}

func TestALimitHoldsOnceItIsSavedAndAMistakeInItStopsCalls(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	m.Start(t, harness.ServeOnLoopback...)
	save := func(name, content string) {
		expect.OK(t, os.WriteFile(filepath.Join(m.Home, name), []byte(content), 0o600))
	}
	visit := func() string { return m.CLIFailure(t, "cookie", "get", "--url", "https://bank.test") }
	expect.Contains(t, visit(), "no_browser")
	save("config.toml", "[safety]\ndeny_sites = ['a.test、bank.test']")
	expect.Contains(t, visit(), "site rules")
	save("config.toml", "[safeti]\ndeny_sites = ['bank.test']")
	expect.Contains(t, visit(), "bad_config", "line 1", "did you mean [safety]")
	save("config.toml", "[safety]")
	save("config.toml.txt", "[safety]\ndeny_sites = ['bank.test']")
	expect.Contains(t, visit(), "config.toml.txt is not read")
}

func TestAFileThatIsNotUTF8OrNotJSONIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	m := harness.NewMachine(t, "")
	for content, want := range map[string]string{
		"[\n{\"command\": \"type\", \"params\": {\"text\": \"M\xfcller\"}}]": "line 2: it is not text in UTF-8",
		"[\n{\"command\": \"snapshot\"}\n{\"command\": \"snapshot\"}]":       "line 3, column 1: a comma",
		"[\n{“command”: “snapshot”}]":                                        "line 2, column 2: it has curly quotes",
	} {
		cmd := m.Command(t.Context(), "batch", "-")
		cmd.Stdin = strings.NewReader(content)
		out, _ := cmd.CombinedOutput()
		expect.Contains(t, string(out), want)
	}
}
