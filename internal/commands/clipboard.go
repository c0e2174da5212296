package commands

import (
	"context"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/commands/desktop"
	"github.com/tabwire/tabwire/internal/gate"
)

// maxClipboards is how many sessions' writes are remembered.
const maxClipboards = 8

func (t *Tools) writeClipboard(ctx context.Context, call *gate.Call, p api.ClipboardWriteParams) (api.ClipboardWriteResult, error) {
	content, note, err := desktop.NewContent(p)
	if err != nil {
		return api.ClipboardWriteResult{}, err
	}
	result := api.ClipboardWriteResult{Success: true, System: true}
	if note != "" {
		result.Notes = append(result.Notes, note)
	}
	if err := desktop.Host.Write(ctx, content); err != nil {
		// A headless browser has a clipboard of its own, which a paste fills. A desktop that fails is an error.
		if _, noDesktop := desktop.Host.Programs(); noDesktop == nil {
			return api.ClipboardWriteResult{}, err
		}
		result.System, result.Notes = false, append(result.Notes, "There is no desktop, so this is kept only for clipboard.paste.")
	}
	t.clipboards.Set(call.SessionID(), content, ttlcache.DefaultTTL)
	return result, nil
}

func (t *Tools) paste(ctx context.Context, call *gate.Call, p api.ClipboardPasteParams) (result api.ActionResult, err error) {
	params := wire.PasteParams{}
	if params.Target, err = optionalTarget(p.Target); err != nil {
		return result, err
	}
	content, hasWritten := cached(t.clipboards, call.SessionID())
	if hasWritten {
		params.Content = &wire.Clipboard{Text: content.Text, HTML: content.HTML, PNG: content.PNG}
	}
	h, err := t.tab(ctx, call, p.Page, toAct, actionTimeout)
	if err != nil {
		return result, err
	}
	if !p.Native {
		_, result, err = perform(ctx, h, wire.Paste, params)
		return result, err
	}
	// The person may have copied something since.
	if hasWritten {
		err = desktop.Host.Write(ctx, content)
	} else {
		_, err = desktop.Host.Programs()
	}
	if err != nil {
		return result, err
	}
	front, err := run(ctx, h, wire.ReadyPaste, params)
	if err == nil {
		err = desktop.Host.Paste(ctx, front.Title)
	}
	if err == nil {
		_, result, err = perform(ctx, h, wire.AwaitPaste, api.None{})
	}
	return result, err
}

func (t *Tools) execNative(ctx context.Context, call *gate.Call, p api.NativeExecParams) (api.NativeExecResult, error) {
	if err := desktop.Host.Allows(t.gate.Config.Settings().Native.Allow, p.Command); err != nil {
		return api.NativeExecResult{}, err
	}
	if err := t.approveProgram(ctx, call, p); err != nil {
		return api.NativeExecResult{}, err
	}
	return desktop.Host.Exec(ctx, t.gate.Config.Settings().Native.Allow, p)
}
