package webagent

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// Register adds the owner's command to the catalog.
func (d *Door) Register(catalog gate.Catalog) {
	gate.Handle(catalog, api.WebSettings, d.settings)
}

func (d *Door) isOn(ctx context.Context, feature string) (bool, error) {
	stored, err := d.Gate.Store.Setting(ctx, "feature/"+feature)
	configured := d.Gate.Config.Settings().Features
	return stored == "true" || stored == "" && map[string]bool{interaction: configured.BrowserInteraction, screenshots: configured.Screenshots}[feature], err
}

// switchedOff names the feature by which config.toml keeps a scope from every page, if any.
func (d *Door) switchedOff(scope string) string {
	on := d.Gate.Config.Settings().Features
	for _, feature := range []struct {
		name   string
		isOn   bool
		scopes []string
	}{
		{"textGeneration", on.TextGeneration, []string{"model:", "chat:", invokeScope}},
		{"toolAccess", on.ToolAccess, []string{"mcp:"}},
		{"toolCalling", on.ToolCalling, []string{"model:tools"}},
		{"browserControl", on.BrowserControl, []string{"browser:navigate", "browser:tabs.", "web:fetch"}},
		{"multiAgent", on.MultiAgent, []string{"agents:"}},
	} {
		if !feature.isOn && slices.ContainsFunc(feature.scopes, func(prefix string) bool { return strings.HasPrefix(scope, prefix) }) {
			return feature.name
		}
	}
	return ""
}

func (d *Door) switchTo(ctx context.Context, feature string, wanted *bool) (bool, error) {
	if wanted == nil {
		return d.isOn(ctx, feature)
	}
	defer d.Recheck()
	return *wanted, d.Gate.Store.SetSetting(ctx, "feature/"+feature, strconv.FormatBool(*wanted))
}

func (d *Door) settings(ctx context.Context, _ *gate.Call, p api.WebSettingsParams) (api.WebSettingsResult, error) {
	mayInteract, interactErr := d.switchTo(ctx, interaction, p.BrowserInteraction)
	mayCapture, captureErr := d.switchTo(ctx, screenshots, p.Screenshots)
	result := api.WebSettingsResult{BrowserInteraction: mayInteract, Screenshots: mayCapture, Sites: []string{}}
	grants, err := d.Gate.Store.Grants(ctx, access.PageName)
	for _, grant := range grants {
		if grant.Key == access.PageName && slices.ContainsFunc(grant.Scopes, func(scope string) bool { return !strings.HasPrefix(scope, approval.DeniedPrefix) }) {
			result.Sites = append(result.Sites, grant.Origin)
		}
	}
	return result, errors.Join(interactErr, captureErr, err)
}
