// Package tools holds the handlers of the browser commands, a file for each family.
package tools

import (
	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/access"
	"github.com/tabwire/tabwire/internal/approval"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/command"
	"github.com/tabwire/tabwire/internal/home"
	"github.com/tabwire/tabwire/internal/native"
	"github.com/tabwire/tabwire/internal/wire"
)

// Tools is what the handlers share.
type Tools struct {
	// AllowedPrograms are those of native.exec. Nil stands for the system's clipboard and paste helpers.
	AllowedPrograms []string
	Exposure        *access.Exposure

	clipboards *cache[browser.SessionID, native.Content]
	hub        *browser.Hub
	desk       *approval.Desk
	home       home.Dir
	gate       command.Dispatcher
	readings   *cache[string, *reading]
	baselines  *cache[baselineKey, []wire.Line]
	recordings *cache[browser.TabKey, *recording]
}

// Register adds the browser commands to the catalog.
func Register(catalog command.Catalog, hub *browser.Hub, desk *approval.Desk, dir home.Dir, gate command.Dispatcher) *Tools {
	t := &Tools{
		hub: hub, desk: desk, home: dir, gate: gate,
		readings: newCache[string, *reading](32), baselines: newCache[baselineKey, []wire.Line](64),
		recordings: newCache[browser.TabKey, *recording](maxRecordings), clipboards: newCache[browser.SessionID, native.Content](maxClipboards),
	}
	command.Handle(catalog, api.Navigate, t.navigate)
	command.Handle(catalog, api.Snapshot, t.snapshot)
	command.Handle(catalog, api.PageText, t.pageText)
	command.Handle(catalog, api.Find, t.find)
	command.Handle(catalog, api.Query, t.query)
	command.Handle(catalog, api.QueryText, t.queryText)
	command.Handle(catalog, api.Wait, t.wait)
	command.Handle(catalog, api.Evaluate, t.evaluate)
	command.Handle(catalog, api.WebMCPList, t.listPageTools)
	command.Handle(catalog, api.WebMCPCall, t.callPageTool)

	command.Handle(catalog, api.Click, t.click)
	command.Handle(catalog, api.Hover, t.hover)
	command.Handle(catalog, api.Drag, t.drag)
	command.Handle(catalog, api.Scroll, t.scroll)
	command.Handle(catalog, api.Press, t.press)
	command.Handle(catalog, api.DialogHandle, t.handleDialog)
	command.Handle(catalog, api.Type, t.typeText)
	command.Handle(catalog, api.FormFill, t.fillForm)
	command.Handle(catalog, api.Select, t.selectOption)
	command.Handle(catalog, api.Check, t.check)
	command.Handle(catalog, api.FileSet, t.setFiles)
	command.Handle(catalog, api.FileRead, t.readFile)
	command.Handle(catalog, api.Batch, t.batch)
	command.Handle(catalog, api.UserHandoff, t.handoff)

	command.Handle(catalog, api.Screenshot, t.screenshot)
	command.Handle(catalog, api.PagePDF, t.pdf)
	command.Handle(catalog, api.GIF, t.gif)
	command.Handle(catalog, api.ViewportSet, t.setViewport)
	command.Handle(catalog, api.ConsoleRead, t.readConsole)
	command.Handle(catalog, api.NetworkRead, t.readNetwork)

	command.Handle(catalog, api.TabList, t.listTabs)
	command.Handle(catalog, api.TabGet, t.getTab)
	command.Handle(catalog, api.TabCreate, t.createTab)
	command.Handle(catalog, api.TabUpdate, t.updateTab)
	command.Handle(catalog, api.TabActivate, t.activateTab)
	command.Handle(catalog, api.TabClose, t.closeTab)
	command.Handle(catalog, api.TabRelease, t.releaseTab)
	command.Handle(catalog, api.WindowList, t.listWindows)
	command.Handle(catalog, api.WindowCreate, t.createWindow)
	command.Handle(catalog, api.WindowClose, t.closeWindow)
	command.Handle(catalog, api.WindowFocus, direct(t, wire.FocusWindow))
	command.Handle(catalog, api.BrowserList, t.listBrowsers)
	command.Handle(catalog, api.BrowserUse, t.useBrowser)
	command.Handle(catalog, api.SessionEnd, t.endSession)

	command.Handle(catalog, api.CookieGet, t.getCookies)
	command.Handle(catalog, api.CookieSet, t.setCookie)
	command.Handle(catalog, api.HistorySearch, search(t, wire.SearchHistory))
	command.Handle(catalog, api.HistoryVisits, t.listVisits)
	command.Handle(catalog, api.BookmarkSearch, search(t, wire.SearchBookmarks))
	command.Handle(catalog, api.BookmarkGet, direct(t, wire.GetBookmark))
	command.Handle(catalog, api.BookmarkCreate, t.createBookmark)
	command.Handle(catalog, api.DownloadSearch, search(t, wire.SearchDownloads))
	command.Handle(catalog, api.DownloadStart, t.startDownload)

	command.Handle(catalog, api.ClipboardWrite, t.writeClipboard)
	command.Handle(catalog, api.ClipboardPaste, t.paste)
	command.Handle(catalog, api.NativeExec, t.execNative)
	return t
}
