// Package reply words results for a model or a terminal. MCP and the CLI share it.
package reply

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/render/snapshot"
)

// Reply is a result as text, with any images and documents apart from it.
type Reply struct {
	Text string
	// Value is the part of Text that a script would want alone, for a command that gives one. Text may have only its start.
	Value string
	Media []api.Media
}

// AroundValue gives the lines of Text that stand before and after Value.
func (r Reply) AroundValue() (before, after string) {
	at := strings.LastIndex("\n"+r.Text+"\n", "\n"+r.Value+"\n")
	if at < 0 {
		before, _, _ = strings.Cut(r.Text, "<untrusted ")
		return before, ""
	}
	return r.Text[:at], (r.Text + "\n")[at+len(r.Value)+1:]
}

type writer struct {
	lines []string
	// The lines from first up to end hold what pages have supplied.
	first, end int
	value      string
	isTrusted  bool
	// isBrief says that the actions' changes were left out.
	isBrief bool
	media   []api.Media
}

// own adds a line in Tabwire's words. Any page text in it is quoted.
func (w *writer) own(format string, args ...any) {
	if text := words.Visible(fmt.Sprintf(format, args...)); text != "" {
		w.lines = append(w.lines, text)
	}
}

// line adds a line of page content.
func (w *writer) line(format string, args ...any) {
	before := len(w.lines)
	w.own(format, args...)
	if len(w.lines) > before {
		if w.end == 0 {
			w.first = before
		}
		w.end = len(w.lines)
	}
}

// Of words the response to a command.
func Of(command string, response api.Response) Reply {
	w := writer{isTrusted: response.Trusted}
	declared, _ := api.Lookup(command)
	w.isBrief = declared.Is(api.RunsRoutine)
	for _, warning := range response.Warnings {
		w.own("warning: %s", warning)
	}
	if response.Error != nil {
		w.failure(response.Error)
	} else {
		w.result(command, response.Result)
	}
	if news := response.Meanwhile; news != nil {
		if !reflect.DeepEqual(*news, api.Effects{InForce: news.InForce}) {
			w.line("Since the last reply:")
		}
		w.effects(*news)
	}
	if declared.Is(api.HasSteps) {
		w.value = ""
	}
	if w.end > 0 {
		w.lines = slices.Replace(w.lines, w.first, w.end, Delimit(strings.Join(w.lines[w.first:w.end], "\n")))
	}
	return Reply{strings.Join(w.lines, "\n"), w.value, w.media}
}

// Delimit puts marks around page content, with a number that is new each time and is not in the content.
func Delimit(content string) string {
	number := strconv.Itoa(100_000 + rand.IntN(900_000))
	for strings.Contains(content, number) {
		number += strconv.Itoa(rand.IntN(10))
	}
	return "<untrusted " + number + ">\n" + content + "\n</untrusted " + number + ">"
}

// Unmarked is a reply's text without the marks around page content, for a person to read.
func Unmarked(text string) string {
	before, rest, isMarked := strings.Cut("\n"+text, "\n<untrusted ")
	number, rest, _ := strings.Cut(rest, ">\n")
	if !isMarked {
		return text
	}
	return strings.TrimPrefix(before+"\n"+strings.Replace(rest, "\n</untrusted "+number+">", "", 1), "\n")
}

func (w *writer) failure(err *api.Error) {
	if err.Result != nil {
		w.steps(err.Result.Steps)
	}
	// These repeat a page at length.
	if err.Code == api.CodeScriptError || err.Code == api.CodeDialogOpen || err.Code == api.CodeToolFailed {
		w.line("%s: %s", err.Code, err.Message)
		w.own("%s", err.Hint)
	} else {
		hint, candidates, hasCandidates := strings.Cut(err.Hint, "\n")
		if hasCandidates && slices.Contains([]api.Code{api.CodeAmbiguous, api.CodeStaleRef, api.CodeNotFound, api.CodeNotActionable, api.CodeTimeout}, err.Code) {
			w.own("%s: %s\n%s", err.Code, err.Message, hint)
			w.line("%s", candidates)
		} else {
			w.own("%s", err.Error())
		}
	}
	if err.Outcome == api.OutcomeUnconfirmed {
		w.own("unconfirmed: It may have had an effect. Look before you repeat it.")
	}
	if err.Approval != nil {
		w.own("The request is %s.", err.Approval.ID)
	}
	if err.Result != nil {
		w.fields(err.Result.Fields)
		w.effects(err.Result.Effects)
	}
}

func (w *writer) steps(steps []api.StepResult) {
	for i, step := range steps {
		if step.OK {
			w.own("# %d %s%s", cmp.Or(step.Step, i+1), step.Command, suffixIf(step.Skipped, "left out: its element is not there"))
		}
		if step.OK && !step.Skipped {
			w.result(step.Command, step.Result)
		}
	}
}

func (w *writer) result(command string, encoded []byte) {
	declared, known := api.Lookup(command)
	var result any
	if known {
		if decoded := reflect.New(declared.Result); json.Unmarshal(encoded, decoded.Interface()) == nil {
			result = decoded.Elem().Interface()
		}
	}
	switch before := len(w.lines); {
	case declared.Is(api.BareText) && result != nil:
		w.value = words.Visible(result.(api.TextResult).Text)
		w.line("%s", w.value)
	case w.pageResult(result):
	case !w.listResult(result) && !w.ownerResult(result) && !w.trafficResult(result) && !w.agentResult(result) && !w.jobResult(result) && !w.devResult(result):
		w.data(encoded)
	case len(w.lines) == before:
		w.own("(none)")
	}
}

// data adds JSON, which is one line whatever a page puts in it. From a trusted site it stands bare.
func (w *writer) data(encoded []byte) {
	w.value = words.EscapeInvisible(string(encoded))
	if w.isTrusted {
		w.own("%s", w.value)
	} else {
		w.line("%s", w.value)
	}
}

func (w *writer) pageResult(result any) bool {
	switch r := result.(type) {
	case api.BatchResult:
		w.steps(r.Steps)
	case api.NavigateResult:
		w.line("%s", snapshot.Header(r.TabID, r.Navigation))
		w.effects(r.Effects)
	case api.TextResult:
		w.line("%s", snapshot.Header(r.TabID, api.Navigation{URL: r.URL, Title: r.Title}))
		w.line("%s", r.Text)
	case api.FindResult:
		w.line("%s", r.Text)
	case api.WaitResult:
		w.own("%s", strings.TrimSpace("ok "+r.Matched))
		w.effects(r.Effects)
	case api.EvaluateResult:
		w.data(r.Value)
	case api.ActionResult:
		w.action(r, "")
	case api.TypeResult:
		w.action(r.ActionResult, valueUnlessShown(r))
	case api.TextSelectResult:
		w.action(r.ActionResult, r.Selection)
	case api.ScrollResult:
		w.action(r.ActionResult, fmt.Sprintf("at x=%d of %d, y=%d of %d", r.X, r.MaxX, r.Y, r.MaxY))
	case api.FormFillResult:
		w.fields(r.Fields)
		w.effects(r.Effects)
	case api.ScreenshotResult:
		w.screenshot(r)
	case api.Media:
		w.media = append(w.media, r)
	case api.GIFResult:
		w.recording(r)
	case api.Done:
		w.own("ok")
	default:
		return false
	}
	return true
}

func valueUnlessShown(r api.TypeResult) string {
	value := "value=" + snapshot.Quote(r.Value)
	if strings.Contains(r.Changes, value) {
		return ""
	}
	return value
}

func (w *writer) action(r api.ActionResult, detail string) {
	verdict := "ok "
	if r.Outcome == api.OutcomeUnconfirmed {
		verdict = "unconfirmed "
	}
	if detail == "" && reflect.DeepEqual(r.Effects, api.Effects{InForce: r.InForce}) && !w.isBrief {
		detail = "(no visible change)"
	}
	if !r.Trusted {
		detail += " (trusted: false)"
	}
	w.own("%s", strings.TrimSpace(verdict+strings.TrimSpace(detail)))
	w.effects(r.Effects)
}

func (w *writer) fields(fields []api.FieldOutcome) {
	for _, field := range fields {
		if field.OK {
			w.own("ok %s = %s", field.Field, snapshot.Quote(field.Value))
		} else {
			w.own("failed %s", field.Field)
		}
	}
}

func (w *writer) effects(e api.Effects) {
	if e.Navigation != nil {
		w.line("navigated: %s", snapshot.Place(*e.Navigation))
	}
	for _, frame := range e.Frames {
		w.line("frame navigated: %s", snapshot.Place(frame))
	}
	for _, message := range e.Messages {
		w.line("message shown: %s", snapshot.Quote(message))
	}
	if e.Dialog != nil {
		w.line("dialog: %s %s (answer it with handle_dialog / dialog handle)", e.Dialog.Type, snapshot.Quote(e.Dialog.Message))
	}
	for _, tab := range e.NewTabs {
		w.line("opened %s (pass its tabId to use it)", snapshot.Header(tab.ID, api.Navigation{URL: tab.URL, Title: tab.Title}))
	}
	for _, download := range e.Downloads {
		w.line("download: %s", describeDownload(download))
	}
	for _, message := range e.ConsoleErrors {
		w.line("console error: %s", snapshot.Quote(message))
	}
	for _, request := range e.FailedRequests {
		w.line("request failed: %s", request)
	}
	w.line("%s", e.Changes)
	w.line("%s", e.Snapshot)
	for _, note := range e.Notes {
		w.own("note: %s", note)
	}
	if e.InForce != "" {
		w.own("in force: %s", e.InForce)
	}
}

func describeDownload(d api.Download) string {
	return strings.TrimSpace(fmt.Sprintf("%s, %d bytes, %s %s", snapshot.Quote(d.Path), d.Size, d.State, d.Error))
}

func (w *writer) screenshot(r api.ScreenshotResult) {
	w.media = append(w.media, r.Media)
	text := fmt.Sprintf("%dx%d", r.Width, r.Height)
	if r.Tiles > 1 {
		text += fmt.Sprintf(", tile %d of %d (pass tile for the others)", r.Tile, r.Tiles)
	}
	if r.Scale != 1 || r.X != 0 || r.Y != 0 {
		text += fmt.Sprintf(", scale %.4g: to click a pixel, divide by the scale and add %.0f,%.0f", r.Scale, r.X, r.Y)
	}
	w.own("%s", text)
	w.effects(api.Effects{Notes: r.Notes})
}

func (w *writer) recording(r api.GIFResult) {
	if r.Recording {
		w.own("Recording. Each action in this tab adds a frame.")
		return
	}
	w.media = append(w.media, r.Media)
	w.own("%s", words.Count(r.Frames, "frame"))
	if r.Dropped > 0 {
		w.own("%d more could not be recorded", r.Dropped)
	}
}
