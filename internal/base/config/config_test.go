package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

const sample = `# Settings
[safety]
evaluate = false
[browser]
path = 'C:\Zoë\chrome.exe'
args = ["--lang=de"]
[server]
hosts = ["desk.lan"]
`

var loopback = []string{"localhost", "127.0.0.1", "[::1]"}

func TestSafetySettingsAreCheckedAndReplaceTheDefaults(t *testing.T) {
	got, err := parse("config.toml", []byte("[safety]\nconfirm = ' Allow'\ntrusted_sites = []\ndeny_sites = ['HTTPS://Bank.example/']"))
	expect.OK(t, err)
	expect.Equal(t, got.Safety, Safety{PageTokens: 500_000, Confirm: Allow, Evaluate: true, DenySites: []string{"https://bank.example"}})
	for setting, part := range map[string]string{"confirm = 'never'": `"never"`, "allow_sites = ['a.test/b']": "path", "deny_sites = 'a.test'": "a list"} {
		_, err := parse("config.toml", []byte("[features]\n[safety]\n"+setting))
		expect.Failure(t, err, api.CodeBadConfig, part)
	}
}

func TestAMissingFileGivesTheDefaults(t *testing.T) {
	want := defaults()
	want.Safety = Safety{PageTokens: 500_000, Confirm: Ask, Evaluate: true, TrustedSites: loopback}
	got, err := Load(filepath.Join(t.TempDir(), "config.toml"))
	expect.OK(t, err)
	expect.Equal(t, got, want)
}

func TestAnUnreadableFileIsNotTakenForAMissingOne(t *testing.T) {
	folder := t.TempDir()
	_, err := Load(folder)
	expect.Failure(t, err, api.CodeBadConfig, folder)
}

func TestAFileLoadsHoweverAnEditorSavedIt(t *testing.T) {
	want := defaults()
	want.Safety = Safety{PageTokens: 500_000, Confirm: Ask, TrustedSites: loopback}
	want.Browser.Path, want.Browser.Args, want.Server.Hosts = `C:\Zoë\chrome.exe`, []string{"--lang=de"}, []string{"desk.lan"}
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(sample)
		expect.OK(t, err)
		return encoded
	}
	for name, content := range map[string]string{
		"plain":           sample,
		"byte order mark": "\ufeff" + sample,
		"CRLF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"padded":          strings.ReplaceAll(sample, "\n", " \n\n\t"),
		"no last newline": strings.TrimSpace(sample),
		"capitals":        strings.NewReplacer("safety", "Safety", "evaluate", "EVALUATE").Replace(sample),
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := parse("config.toml", []byte(content))
			expect.OK(t, err)
			expect.Equal(t, got, want)
		})
	}
}

func TestAnUnknownFeatureThatIsOnIsListedAndTheRestStillHold(t *testing.T) {
	got, err := parse("config.toml", []byte("[features]\nmultiAgent = false\nteleport = true\n[safety]\nconfirm = 'ask'\nevaluate = false"))
	expect.OK(t, err)
	expect.Equal(t, got.Ignored, []string{"features.teleport"})
	expect.Equal(t, got.Features.MultiAgent, false)
	expect.Equal(t, got.Safety.Evaluate, false)
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"[safety]\nevalute = false":                                            `line 2: there is no setting "safety.evalute"; did you mean "safety.evaluate"?`,
		"[[providers]]\ntype = 'openai'\napi_key = 'a'":                        `line 3: there is no setting "providers.api_key"; did you mean "providers.api_key_env"?`,
		"evaluate = false":                                                     `line 1: there is no setting "evaluate"; did you mean "safety.evaluate"?`,
		"[features]\n[guards]\nevaluate=false":                                 `line 2: there is no table [guards]`,
		"[safeti]\nevaluate = false":                                           "line 1: there is no table [safeti]; did you mean [safety]?",
		"[safety]\nevaluate = no":                                              "line 2: safety.evaluate must be true or false",
		"[safety]\nevaluate = False":                                           "line 2: safety.evaluate must be true or false",
		"[safety]\nconfirm = deny":                                             "line 2: safety.confirm must be text in quotes",
		"[safety]\nevaluate: false":                                            "line 2: a setting is written as evaluate = VALUE",
		"[safety]\nconfirm = “deny”":                                           "line 2: it has curly quotes",
		"[safety]\ndeny_sites = ['a.test'，'b.test']":                           "line 2: it has full-width punctuation",
		"[safety]\n\n# M\xfcller":                                              "line 3: it is not text in UTF-8",
		"[\x00a\x00]\x00":                                                      "line 1: it is not text in UTF-8",
		"[safety]\ndeny_sites = ['a.test']\n[Safety]\ndeny_sites = ['b.test']": `line 3: "Safety" is "safety" of line 1 again`,
		"[safety]\ndeny_sites = ['a.test']\nDeny_Sites = []":                   `line 3: "Deny_Sites" is "deny_sites" of line 2 again`,
		"safety = {evaluate = false, Evaluate = true}":                         `line 1: "Evaluate" is "evaluate"`,
		"safety.evaluate = false\nSAFETY.evaluate = true":                      `line 2: "SAFETY" is "safety"`,
		"[features]\ndeny_sites = ['a.test']":                                  `line 2: there is no setting "features.deny_sites"; did you mean "safety.deny_sites"? It belongs under [safety].`,
		"[features]\nevalute = false":                                          `line 2: there is no setting "features.evalute"; did you mean "safety.evaluate"?`,
		"[features]\nscripts = false":                                          `line 2: there is no setting "features.scripts"`,
		"[features.safety]\nevaluate = false":                                  `line 1: there is no table [features.safety]`,
		"[fleet.keys]\nevaluate = false":                                       "line 2: evaluate is under [fleet.keys], and belongs under [safety]",
		"[safety]\nallow_sites = [\n# 'a.test',\n]":                            "line 2: every site in safety.allow_sites is commented out",
		"```toml\n[safety]\n```":                                               "line 1: it is the fence of a code block",
		"[safety]\nallow_sites = ['']":                                         `line 2: in safety.allow_sites, "" is not a site: it is blank`,
		"[safety]\ndeny_sites = [\n'a.test',\n'010.0.0.1',\n]":                 `line 4: in safety.deny_sites, "010.0.0.1"`,
		"[[providers]]\nname = 'ollama'\n[[providers]]\nName = 'a'":            `line 3: the provider "a" needs a type`,

		"[safety]\nevaluate = 'false'":       "line 2: safety.evaluate must be true or false",
		"[server]\nhosts = 'a'":              "line 2: server.hosts must be a list",
		"[browser]\nname = 1":                "line 2: browser.name must be text",
		"[browser]\npath = \"C:\\Programs\"": "line 2: a text with backslashes",
		"[safety]\nevaluate =\u00a0false":    "line 2: it has a no-break space",
		"[safety]\n[safety]":                 "line 2",
		"\n\n[safety":                        "line 3",
	} {
		t.Run(content, func(t *testing.T) {
			_, err := parse("config.toml", []byte(content))
			expect.Failure(t, err, api.CodeBadConfig, "config.toml, "+want)
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("\xff\xfea\x00=\x001\x00")
	f.Add("safety.evaluate = true\nbrowser = {headless = true}\n[fleet.keys]\na = 1979-05-27")
	f.Fuzz(func(t *testing.T, content string) {
		if got, err := parse("config.toml", []byte(content)); err != nil {
			expect.Failure(t, err, api.CodeBadConfig, "config.toml")
		} else if !got.Safety.Evaluate && !strings.Contains(strings.ReplaceAll(content, "\x00", ""), "false") {
			t.Fatal("evaluate was switched off unasked")
		}
	})
}

func TestAProviderIsCompletedOrRefused(t *testing.T) {
	got, err := parse("config.toml", []byte("[[providers]]\nname = 'Ollama'\n[[providers]]\ntype = 'llama.cpp'"))
	expect.OK(t, err)
	expect.Equal(t, got.Providers, []Provider{{Name: "Ollama", Type: "ollama"}, {Name: "llama.cpp", Type: "llamacpp"}})
	for content, want := range map[string]string{
		"name = 'a'": "needs a type", "type = 'openai'\nbase_url = 'localhost:8080'": "must be like", "type = 'glm'\n[[providers]]\nname = 'glm'": "two providers",
	} {
		_, err := parse("config.toml", []byte("[[providers]]\n"+content))
		expect.Failure(t, err, api.CodeBadConfig, want)
	}
}

func TestAFileUnderAlmostTheRightNameIsNotPassedOver(t *testing.T) {
	for name, isRefused := range map[string]bool{
		"config.toml.txt": true, "config.toml.toml": true, "config.txt": true, "config": true, ".config.toml": true, "config.yaml": true,
		"config.toml.bak": false, "config.toml~": false, ".config.toml.swp": false, "old-config.toml": false,
	} {
		folder := t.TempDir()
		expect.OK(t, os.WriteFile(filepath.Join(folder, name), []byte(sample), 0o600))
		if _, err := Load(filepath.Join(folder, "config.toml")); isRefused {
			expect.Failure(t, err, api.CodeBadConfig, name+" is not read")
		} else {
			expect.OK(t, err)
		}
	}
}

func TestALinkToAFileThatIsGoneDoesNotGiveTheDefaults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	expect.OK(t, os.Symlink("dotfiles/tabwire.toml", path))
	_, err := Load(path)
	expect.Failure(t, err, api.CodeBadConfig, path)
}

func TestLimitsFollowTheFileAndOutlastItsFaults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	file, err := Follow(path)
	expect.OK(t, err)
	expect.Equal(t, file.Limits().Permit("https://a.test"), true)
	for _, content := range []string{"[safety]\ndeny_sites = ['a.test']", "", "[safety"} {
		expect.OK(t, os.WriteFile(path, []byte(content), 0o600))
		expect.Equal(t, file.Limits().Permit("https://a.test"), false)
	}
	expect.Failure(t, file.Check(), api.CodeBadConfig, "line 1")
	expect.OK(t, os.Remove(path))
	expect.OK(t, file.Check())
	expect.Equal(t, file.Limits().Permit("https://a.test"), false)
}
