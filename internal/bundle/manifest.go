package bundle

import (
	"github.com/tabwire/tabwire/internal/version"
)

func versionName(build string) string { return version.Number + " (" + build + ")" }

func manifest(build string) map[string]any {
	return map[string]any{
		"manifest_version": 3,
		"name":             "Tabwire",
		"description":      "Lets AI agents use this browser while you keep browsing and stay in charge.",
		"version":          version.Number,
		"version_name":     versionName(build),
		// Debugger sessions for frames in other processes arrived in 125, URL.parse in 126.
		"minimum_chrome_version": "126",
		"background":             map[string]any{"service_worker": "background.js"},
		"action":                 map[string]any{"default_popup": "popup.html"},
		"host_permissions":       []string{"<all_urls>"},
		"permissions": []string{
			"alarms", "bookmarks", "cookies", "debugger", "downloads", "history", "offscreen",
			"scripting", "storage", "tabGroups", "tabs", "webNavigation",
		},
	}
}
