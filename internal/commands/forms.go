package commands

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/commands/keyboard"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// maxEcho is how much of a field's value a reply repeats.
const maxEcho = 200

// anyField is the role by which the extension finds a field from its label.
const anyField = "field"

// Fields hold line breaks as \n, however they were typed.
var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (t *Tools) typeText(ctx context.Context, call *gate.Call, p api.TypeParams) (api.TypeResult, error) {
	target, err := optionalTarget(p.Target)
	if err != nil {
		return api.TypeResult{}, err
	}
	if p.Clear && p.Replace != "" {
		return api.TypeResult{}, api.Errorf(api.CodeBadRequest, "clear and replace exclude each other.").WithHint("clear replaces all the text, and replace a piece of it.")
	}
	if p.Secret != "" && p.Replace != "" {
		return api.TypeResult{}, api.Errorf(api.CodeBadRequest, "secret and replace exclude each other.").WithHint("A secret is all that its field holds.")
	} else if err := t.needSecret(ctx, call, p.Secret); err != nil {
		return api.TypeResult{}, err
	}
	text := lineBreaks.Replace(p.Text)
	p.Timeout = cmp.Or(p.Timeout, timeToType(text))
	params := wire.TypeParams{Target: target, Text: text, Keys: keyboard.Spell(text), Secret: p.Secret, Clear: p.Clear, Replace: lineBreaks.Replace(p.Replace), Submit: p.Submit}
	report, result, err := act(ctx, t, call, p.Page, wire.Type, params)
	return api.TypeResult{Value: words.Clip(report.Value, maxEcho), ActionResult: result}, err
}

func (t *Tools) needSecret(ctx context.Context, call *gate.Call, name string) error {
	if name == "" {
		return nil
	}
	return t.secrets.Check(ctx, call.Principal, name)
}

func (t *Tools) selectText(ctx context.Context, call *gate.Call, p api.TextSelectParams) (api.TextSelectResult, error) {
	target, err := optionalTarget(p.Target)
	if err != nil {
		return api.TextSelectResult{}, err
	}
	report, result, err := act(ctx, t, call, p.Page, wire.SelectText, wire.SelectTextParams{Target: target, Text: lineBreaks.Replace(p.Text), Caret: p.Caret})
	return api.TextSelectResult{Selection: report.Value, ActionResult: result}, err
}

// timeToType adds to the default timeout, since an editor can take milliseconds over each character.
func timeToType(text string) int {
	return min(actionTimeout+len(text)/100*500+strings.Count(text, "\n")*timePerInput, 2*longTimeout)
}

func (t *Tools) fillForm(ctx context.Context, call *gate.Call, p api.FormFillParams) (api.FormFillResult, error) {
	var fields []wire.FillField
	for i, field := range p.Fields {
		target := api.Target{Ref: field.Ref, Selector: field.Selector, Within: field.Within}
		if field.Label != "" {
			target.Role, target.Name = anyField, field.Label
		}
		target, err := requiredTarget(target)
		if err != nil {
			return api.FormFillResult{}, api.AsError(err).WithHint("Give fields[%d] one of ref, selector and label.", i)
		}
		if err := t.needSecret(ctx, call, field.Secret); err != nil {
			return api.FormFillResult{}, err
		}
		fields = append(fields, fillField(target, field.Value, ""))
		fields[i].Secret = field.Secret
	}
	report, result, err := t.fill(ctx, call, p.Page, fields...)
	for i := range report.Fields {
		report.Fields[i].Value = words.Clip(report.Fields[i].Value, maxEcho)
	}
	return api.FormFillResult{Fields: report.Fields, ActionResult: result}, err
}

func fillField(target api.Target, value, expect string) wire.FillField {
	value = lineBreaks.Replace(value)
	label := words.Clip(cmp.Or(target.Ref, target.Selector, target.Name), 80)
	return wire.FillField{Label: label, Target: target, Value: value, Keys: keyboard.Spell(value), Expect: expect}
}

func (t *Tools) fill(ctx context.Context, call *gate.Call, p api.Page, fields ...wire.FillField) (wire.Report, api.ActionResult, error) {
	timeout := actionTimeout
	for _, field := range fields {
		timeout = max(timeout, timeToType(field.Value))
	}
	h, err := t.tab(ctx, call, p, toAct, timeout)
	if err != nil {
		return wire.Report{}, api.ActionResult{}, err
	}
	h.rounds = len(fields)
	return perform(ctx, h, wire.Fill, wire.FillParams{Fields: fields})
}

func (t *Tools) selectOption(ctx context.Context, call *gate.Call, p api.SelectParams) (api.TypeResult, error) {
	target, err := requiredTarget(p.Target)
	if err != nil {
		return api.TypeResult{}, err
	}
	report, result, err := t.fill(ctx, call, p.Page, fillField(target, p.Value, "choice"))
	return api.TypeResult{Value: words.Clip(report.Value, maxEcho), ActionResult: result}, err
}

func (t *Tools) check(ctx context.Context, call *gate.Call, p api.CheckParams) (result api.ActionResult, err error) {
	target, err := requiredTarget(p.Target)
	if err != nil {
		return result, err
	}
	_, result, err = t.fill(ctx, call, p.Page, fillField(target, strconv.FormatBool(p.Checked == nil || *p.Checked), "toggle"))
	return result, err
}

func (t *Tools) setFiles(ctx context.Context, call *gate.Call, p api.FileSetParams) (result api.ActionResult, err error) {
	var params wire.UploadParams
	if params.Target, err = requiredTarget(p.Target); err != nil {
		return result, err
	}
	if len(p.Paths)+len(p.Files) == 0 {
		return result, api.Errorf(api.CodeBadRequest, "There are no files to upload.").WithHint("Give paths, or files with name and base64 data.")
	}
	read, err := call.Principal.Files(t.home, call.WorkingDir).ReadUpload(p.Paths)
	if err != nil {
		return result, err
	}
	size := 0
	for _, file := range append(read, p.Files...) {
		if size += len(file.Data); size > access.MaxUpload {
			return result, access.UploadTooLarge()
		}
		mimeType, _, _ := strings.Cut(cmp.Or(file.MimeType, mime.TypeByExtension(path.Ext(file.Name)), http.DetectContentType(file.Data)), ";")
		params.Files = append(params.Files, wire.FileData{Name: file.Name, MimeType: mimeType, Data: append([]byte{}, file.Data...)})
	}
	p.Timeout = cmp.Or(p.Timeout, actionTimeout+size/1000)
	_, result, err = act(ctx, t, call, p.Page, wire.Upload, params)
	return result, err
}
