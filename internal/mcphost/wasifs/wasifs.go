// Package wasifs gives a WASI module a folder.
package wasifs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	wasi "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/sys"
)

// confined is a folder that a module cannot leave. wazero's own mounts follow links out of it, also those
// that the module makes. Operations that are not spelled out here are refused.
type confined struct {
	wasi.UnimplementedFS
	files    wasi.FS
	root     *os.Root
	readOnly bool
}

// Open gives the folder, and what closes it.
func Open(folder string, readOnly bool) (wasi.FS, io.Closer, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, nil, err
	}
	files := sysfs.DirFS(folder)
	if readOnly {
		files = &sysfs.ReadFS{FS: files}
	}
	return &confined{files: files, root: root, readOnly: readOnly}, root, nil
}

// leadsOut follows every link in name. What does not exist yet may be inside.
func (c *confined) leadsOut(name string) bool {
	_, err := c.root.Stat(path.Clean(name))
	return err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// liesOut is for operations on a link itself. A trailing slash makes the system follow it all the same.
func (c *confined) liesOut(name string) bool {
	if strings.HasSuffix(name, "/") || strings.Contains(name, `\`) || path.Base(name) == ".." {
		return c.leadsOut(name)
	}
	return c.leadsOut(path.Dir(name))
}

func (c *confined) OpenFile(name string, flag wasi.Oflag, perm fs.FileMode) (wasi.File, wasi.Errno) {
	if c.leadsOut(name) {
		return nil, wasi.EPERM
	}
	// ReadFS lets these pass if the file is opened for reading.
	if c.readOnly && flag&(wasi.O_CREAT|wasi.O_TRUNC) != 0 {
		return nil, wasi.EROFS
	}
	return c.files.OpenFile(name, flag, perm)
}

func (c *confined) Stat(name string) (sys.Stat_t, wasi.Errno) {
	if c.leadsOut(name) {
		return sys.Stat_t{}, wasi.EPERM
	}
	return c.files.Stat(name)
}

func (c *confined) Lstat(name string) (sys.Stat_t, wasi.Errno) {
	if c.liesOut(name) {
		return sys.Stat_t{}, wasi.EPERM
	}
	return c.files.Lstat(name)
}

func (c *confined) Readlink(name string) (string, wasi.Errno) {
	if c.liesOut(name) {
		return "", wasi.EPERM
	}
	return c.files.Readlink(name)
}

func (c *confined) Mkdir(name string, perm fs.FileMode) wasi.Errno {
	if c.liesOut(name) {
		return wasi.EPERM
	}
	return c.files.Mkdir(name, perm)
}

func (c *confined) Rename(from, to string) wasi.Errno {
	if c.liesOut(from) || c.liesOut(to) {
		return wasi.EPERM
	}
	return c.files.Rename(from, to)
}

func (c *confined) Rmdir(name string) wasi.Errno {
	if c.liesOut(name) {
		return wasi.EPERM
	}
	return c.files.Rmdir(name)
}

func (c *confined) Unlink(name string) wasi.Errno {
	if c.liesOut(name) {
		return wasi.EPERM
	}
	return c.files.Unlink(name)
}

func (c *confined) Utimens(name string, accessed, modified int64) wasi.Errno {
	if c.leadsOut(name) {
		return wasi.EPERM
	}
	return c.files.Utimens(name, accessed, modified)
}
