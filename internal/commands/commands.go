// Package commands holds the handlers of the browser commands, a file for each family.
package commands

import (
	"time"

	"github.com/jellydator/ttlcache/v3"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/home"
	"github.com/tabwire/tabwire/internal/browser"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/commands/desktop"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/gate/approval"
	"github.com/tabwire/tabwire/internal/gate/secrets"
)

// Tools is what the handlers share.
type Tools struct {
	clipboards *ttlcache.Cache[browser.SessionID, desktop.Content]
	hub        *browser.Hub
	approvals  *approval.Approvals
	secrets    *secrets.Vault
	home       home.Dir
	gate       *gate.Gate
	readings   *ttlcache.Cache[string, *reading]
	baselines  *ttlcache.Cache[baselineKey, []wire.Line]
	// actors has the call that has last acted in each tab.
	actors     *ttlcache.Cache[browser.TabKey, actor]
	marks      *ttlcache.Cache[baselineKey, mark]
	recordings *ttlcache.Cache[browser.TabKey, *recording]
}

// newCache keeps the values that were last used, for half an hour.
func newCache[K comparable, V any](capacity uint64) *ttlcache.Cache[K, V] {
	return ttlcache.New(ttlcache.WithCapacity[K, V](capacity), ttlcache.WithTTL[K, V](30*time.Minute))
}

func cached[K comparable, V any](cache *ttlcache.Cache[K, V], key K) (value V, isFound bool) {
	if item := cache.Get(key); item != nil {
		return item.Value(), true
	}
	return value, false
}

// Register adds the browser commands to the catalog.
func Register(g *gate.Gate, hub *browser.Hub, approvals *approval.Approvals, vault *secrets.Vault, dir home.Dir) *Tools {
	catalog := g.Catalog
	t := &Tools{
		hub: hub, approvals: approvals, secrets: vault, home: dir, gate: g,
		readings: newCache[string, *reading](32), baselines: newCache[baselineKey, []wire.Line](64),
		marks:      newCache[baselineKey, mark](8),
		actors:     newCache[browser.TabKey, actor](maxActors),
		recordings: newCache[browser.TabKey, *recording](maxRecordings), clipboards: newCache[browser.SessionID, desktop.Content](maxClipboards),
	}
	gate.Handle(catalog, api.Navigate, t.navigate)
	gate.Handle(catalog, api.Snapshot, t.snapshot)
	gate.Handle(catalog, api.PageText, t.pageText)
	gate.Handle(catalog, api.PageTable, t.table)
	gate.Handle(catalog, api.Find, t.find)
	gate.Handle(catalog, api.Query, t.query)
	gate.Handle(catalog, api.QueryText, t.queryText)
	gate.Handle(catalog, api.Wait, t.wait)
	gate.Handle(catalog, api.Evaluate, t.evaluate)
	gate.Handle(catalog, api.WebMCPList, t.listPageTools)
	gate.Handle(catalog, api.WebMCPCall, t.callPageTool)

	gate.Handle(catalog, api.Click, t.click)
	gate.Handle(catalog, api.Hover, t.hover)
	gate.Handle(catalog, api.Drag, t.drag)
	gate.Handle(catalog, api.Scroll, t.scroll)
	gate.Handle(catalog, api.Press, t.press)
	gate.Handle(catalog, api.DialogHandle, t.handleDialog)
	gate.Handle(catalog, api.Type, t.typeText)
	gate.Handle(catalog, api.TextSelect, t.selectText)
	gate.Handle(catalog, api.FormFill, t.fillForm)
	gate.Handle(catalog, api.Select, t.selectOption)
	gate.Handle(catalog, api.Check, t.check)
	gate.Handle(catalog, api.FileSet, t.setFiles)
	gate.Handle(catalog, api.FileRead, t.readFile)
	gate.Handle(catalog, api.Batch, g.Batch)
	gate.Handle(catalog, api.UserHandoff, t.handoff)

	gate.Handle(catalog, api.Screenshot, t.screenshot)
	gate.Handle(catalog, api.PagePDF, t.pdf)
	gate.Handle(catalog, api.GIF, t.gif)
	gate.Handle(catalog, api.ViewportSet, t.setViewport)
	gate.Handle(catalog, api.ConsoleRead, t.readConsole)
	gate.Handle(catalog, api.NetworkRead, t.readNetwork)
	gate.Handle(catalog, api.NetworkRoute, t.route)
	gate.Handle(catalog, api.NetworkUnroute, t.unroute)
	gate.Handle(catalog, api.NetworkHAR, t.har)
	gate.Handle(catalog, api.Emulate, t.emulate)
	gate.Handle(catalog, api.Inspect, t.inspect)
	gate.Handle(catalog, api.StorageGet, t.getStorage)
	gate.Handle(catalog, api.StorageSet, t.setStorage)
	gate.Handle(catalog, api.StorageClear, t.clearStorage)
	gate.Handle(catalog, api.ScreenshotCompare, t.compare)
	gate.Handle(catalog, api.Trace, t.trace)

	gate.Handle(catalog, api.TabList, t.listTabs)
	gate.Handle(catalog, api.TabGet, t.getTab)
	gate.Handle(catalog, api.TabCreate, t.createTab)
	gate.Handle(catalog, api.TabUpdate, t.updateTab)
	gate.Handle(catalog, api.TabActivate, t.activateTab)
	gate.Handle(catalog, api.TabClose, t.closeTab)
	gate.Handle(catalog, api.TabRelease, t.releaseTab)
	gate.Handle(catalog, api.WindowList, t.listWindows)
	gate.Handle(catalog, api.WindowCreate, t.createWindow)
	gate.Handle(catalog, api.WindowClose, t.closeWindow)
	gate.Handle(catalog, api.WindowFocus, direct(t, wire.FocusWindow))
	gate.Handle(catalog, api.BrowserList, t.listBrowsers)
	gate.Handle(catalog, api.BrowserUse, t.useBrowser)
	gate.Handle(catalog, api.ProfileList, t.listProfiles)
	gate.Handle(catalog, api.ProfileOpen, t.openProfile)
	gate.Handle(catalog, api.ProfileShare, t.shareProfile)
	gate.Handle(catalog, api.ProfileRemove, t.removeProfile)
	gate.Handle(catalog, api.SessionEnd, t.endSession)

	gate.Handle(catalog, api.CookieGet, t.getCookies)
	gate.Handle(catalog, api.CookieSet, t.setCookie)
	gate.Handle(catalog, api.CookieRemove, t.removeCookie)
	gate.Handle(catalog, api.HistorySearch, search(t, wire.SearchHistory))
	gate.Handle(catalog, api.HistoryVisits, t.listVisits)
	gate.Handle(catalog, api.BookmarkSearch, search(t, wire.SearchBookmarks))
	gate.Handle(catalog, api.BookmarkGet, direct(t, wire.GetBookmark))
	gate.Handle(catalog, api.BookmarkCreate, t.createBookmark)
	gate.Handle(catalog, api.DownloadSearch, search(t, wire.SearchDownloads))
	gate.Handle(catalog, api.DownloadStart, t.startDownload)

	gate.Handle(catalog, api.ClipboardWrite, t.writeClipboard)
	gate.Handle(catalog, api.ClipboardPaste, t.paste)
	gate.Handle(catalog, api.NativeExec, t.execNative)
	return t
}
