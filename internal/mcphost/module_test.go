package mcphost

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	wasi "github.com/tetratelabs/wazero/experimental/sys"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
	"github.com/tabwire/tabwire/internal/mcphost/wasifs"
)

var interpreted bool

// folders makes work and docs, each with a note, and beside them a private file to which work has links.
func folders(t *testing.T) string {
	t.Helper()
	top := t.TempDir()
	for _, name := range []string{"work/note", "docs/note", "private"} {
		expect.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700))
		expect.OK(t, os.WriteFile(filepath.Join(top, name), []byte(name), 0o600))
	}
	for link, target := range map[string]string{"inside": "note", "outside": "../private", "up": top, "dangling": "../new"} {
		if err := os.Symlink(target, filepath.Join(top, "work", link)); err != nil {
			t.Skip("this user may not make links:", err)
		}
	}
	return top
}

func TestModuleIsConfined(t *testing.T) {
	t.Parallel()
	top := folders(t)
	module := filepath.Join(top, "server.wasm")
	expect.OK(t, build("server", module, "GOOS=wasip1", "GOARCH=wasm"))
	f := hostOf(t, object{"w": object{
		"command": module, "env": object{"LICENCE": licence},
		"dirs": object{"/work": filepath.Join(top, "work"), "/docs": filepath.Join(top, "docs") + ":ro"},
	}})
	began := time.Now().Unix()
	expect.Equal(t, f.list().Servers, []api.ToolServer{{ID: "w", Transport: "wasi"}})
	expect.Equal(t, f.text("w/env", nil), "LICENCE="+licence)
	now, _ := strconv.ParseInt(f.text("w/now", nil), 10, 64)
	expect.Equal(t, now >= began, true)

	f.text("w/write", object{"text": "changed", "to": "/work/note"})
	expect.Equal(t, f.text("w/read", object{"text": "/work/inside"}), "changed")
	expect.Equal(t, f.text("w/read", object{"text": "/docs/note"}), "docs/note")
	for _, path := range []string{filepath.Join(top, "private"), "/work/../private", "/work/outside", "/work/up/private"} {
		f.fails("w/read", object{"text": path}, api.CodeToolFailed)
	}
	for _, path := range []string{"/docs/note", "/docs/new", "/work/outside", "/work/dangling", "/work/up/new"} {
		f.fails("w/write", object{"to": path}, api.CodeToolFailed)
	}
	f.fails("w/link", object{"text": "../private", "to": "/work/made"}, api.CodeToolFailed)

	f.fails("w/hoard", nil, api.CodeToolFailed, "ended")
	cached, _ := filepath.Glob(filepath.Join(filepath.Dir(f.configPath), cacheFolder, "*", "*"))
	expect.Equal(t, len(cached) > 0, !interpreted)
	expect.Equal(t, f.text("w/echo", hello), "hello")
	f.timesOut("w/spin", nil)
	f.Close()
}

func TestConfinedFolderRefuses(t *testing.T) {
	t.Parallel()
	top := folders(t)
	work, workCloser, err := wasifs.Open(filepath.Join(top, "work"), false)
	expect.OK(t, err)
	defer workCloser.Close()
	_, statErrno := work.Stat("outside")
	_, lstatErrno := work.Lstat("up/")
	_, readlinkErrno := work.Readlink("up/work/inside")
	for _, errno := range []wasi.Errno{
		statErrno, lstatErrno, readlinkErrno, work.Mkdir("up/new", 0o700), work.Rmdir("up/docs"), work.Unlink("up/private"),
		work.Rename("note", "up/note"), work.Rename("up/private", "mine"), work.Utimens("outside", 0, 0),
	} {
		expect.Equal(t, errno, wasi.EPERM)
	}
	expect.Equal(t, work.Unlink("outside"), 0)

	docs, docsCloser, err := wasifs.Open(filepath.Join(top, "docs"), true)
	expect.OK(t, err)
	defer docsCloser.Close()
	_, errno := docs.OpenFile("note", wasi.O_RDONLY|wasi.O_TRUNC, 0)
	expect.Equal(t, errno, wasi.EROFS)
	expect.Equal(t, docs.Unlink("note"), wasi.EROFS)
}

func TestBadModules(t *testing.T) {
	t.Parallel()
	f := hostOf(t, object{
		"missing": object{"wasm": "gone.wasm"}, "text": object{"wasm": "mcp.json"},
		"homeless": object{"wasm": "mcp.json", "dirs": object{"/a": "gone"}},
	})
	f.fails("missing/x", nil, api.CodeToolFailed, "gone.wasm")
	f.fails("text/x", nil, api.CodeToolFailed, "WASI preview 1")
	f.fails("homeless/x", nil, api.CodeToolFailed, "dirs:")
}
