package reply

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

func (w *writer) devResult(result any) bool {
	switch r := result.(type) {
	case api.EmulateResult:
		inForce, _ := json.Marshal(r.Emulation) // it came as JSON
		w.own("in force: %s", strings.Replace(string(inForce), "{}", "nothing", 1))
		w.overflow(r.Overflow)
	case api.RoutesResult:
		for _, route := range r.Routes {
			w.own("%s%s%s%s%s", strings.TrimSpace(route.Method+" "+route.Pattern), suffixIf(route.Delay > 0, fmt.Sprintf("after %d ms", route.Delay)),
				suffixIf(route.Status > 0, fmt.Sprint("gets ", route.Status)), suffixIf(route.Abort, "is aborted"), suffixIf(route.Times > 0, "("+words.Count(route.Times, "time")+")"))
		}
	case api.Inspection:
		w.line("%s at %s", r.Element, describeBox(r.Box))
		var styles []string
		for _, name := range slices.Sorted(maps.Keys(r.Styles)) {
			styles = append(styles, name+": "+r.Styles[name])
		}
		w.line("%s", strings.Join(styles, "; "))
		w.rules("", r.Rules)
		w.overflow(r.Overflow)
		w.effects(api.Effects{Notes: r.Notes})
	case api.StorageResult:
		for _, key := range slices.Sorted(maps.Keys(r.Items)) {
			w.line("%s = %s", snapshot.Quote(key), words.EscapeInvisible(strings.ReplaceAll(r.Items[key], "\n", `\n`)))
		}
		w.effects(api.Effects{Notes: r.Notes})
	case api.Comparison:
		w.comparison(r)
	case api.TraceResult:
		if w.line("%s", r.Summary); r.Data != nil {
			w.media = append(w.media, r.Media)
		}
	default:
		return false
	}
	return true
}

func describeBox(b api.Box) string {
	return fmt.Sprintf("%g,%g size %gx%g", b.X, b.Y, b.Width, b.Height)
}

func (w *writer) rules(indent string, rules []api.StyleRule) {
	for _, rule := range rules {
		w.line("%s%s { %s }%s%s", indent, rule.Selector, rule.Declarations, suffixIf(rule.Source != "", rule.Source), suffixIf(rule.Inherited, "(an ancestor's)"))
	}
}

func (w *writer) overflow(all []api.Overflow) {
	for _, one := range all {
		w.line("overflows at the %s by %d px: %s", one.Side, one.By, one.Element)
		w.rules("  ", one.Rules)
	}
}

func (w *writer) comparison(r api.Comparison) {
	switch {
	case r.Marked:
		w.own("Marked. Change the page, and then compare.")
	case len(r.Regions) == 0:
		w.own("It looks the same.")
	default:
		w.own("%g%% of the pixels differ:", r.Percent)
	}
	for _, region := range r.Regions {
		w.own("at %s", describeBox(region))
	}
	w.effects(api.Effects{Notes: r.Notes})
}
