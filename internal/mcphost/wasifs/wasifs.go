// Package wasifs gives a WASI module a folder.
package wasifs

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	wasi "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/sys"
)

// FS is a folder that a module cannot leave. wazero's own mounts follow links out of it, also those
// that the module makes. Operations that are not spelled out here are refused.
type FS struct {
	wasi.UnimplementedFS
	files    wasi.FS
	Root     *os.Root
	readOnly bool
}

func Open(folder string, readOnly bool) (*FS, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	files := sysfs.DirFS(folder)
	if readOnly {
		files = &sysfs.ReadFS{FS: files}
	}
	return &FS{files: files, Root: root, readOnly: readOnly}, nil
}

// leadsOut follows every link in name. What does not exist yet may be inside.
func (c *FS) leadsOut(name string) bool {
	_, err := c.Root.Stat(path.Clean(name))
	return err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// liesOut is for operations on a link itself. A trailing slash makes the system follow it all the same.
func (c *FS) liesOut(name string) bool {
	if strings.HasSuffix(name, "/") || strings.Contains(name, `\`) || path.Base(name) == ".." {
		return c.leadsOut(name)
	}
	return c.leadsOut(path.Dir(name))
}

func (c *FS) OpenFile(name string, flag wasi.Oflag, perm fs.FileMode) (wasi.File, wasi.Errno) {
	if c.leadsOut(name) {
		return nil, wasi.EPERM
	}
	// ReadFS lets these pass if the file is opened for reading.
	if c.readOnly && flag&(wasi.O_CREAT|wasi.O_TRUNC) != 0 {
		return nil, wasi.EROFS
	}
	return c.files.OpenFile(name, flag, perm)
}

func (c *FS) Stat(name string) (sys.Stat_t, wasi.Errno) {
	if c.leadsOut(name) {
		return sys.Stat_t{}, wasi.EPERM
	}
	return c.files.Stat(name)
}

func (c *FS) Lstat(name string) (sys.Stat_t, wasi.Errno) {
	if c.liesOut(name) {
		return sys.Stat_t{}, wasi.EPERM
	}
	return c.files.Lstat(name)
}

func (c *FS) Readlink(name string) (string, wasi.Errno) {
	if c.liesOut(name) {
		return "", wasi.EPERM
	}
	return c.files.Readlink(name)
}

func (c *FS) Mkdir(name string, perm fs.FileMode) wasi.Errno {
	if c.liesOut(name) {
		return wasi.EPERM
	}
	return c.files.Mkdir(name, perm)
}

func (c *FS) Rename(from, to string) wasi.Errno {
	if c.liesOut(from) || c.liesOut(to) {
		return wasi.EPERM
	}
	return c.files.Rename(from, to)
}

func (c *FS) Rmdir(name string) wasi.Errno {
	if c.liesOut(name) {
		return wasi.EPERM
	}
	return c.files.Rmdir(name)
}

func (c *FS) Unlink(name string) wasi.Errno {
	if c.liesOut(name) {
		return wasi.EPERM
	}
	return c.files.Unlink(name)
}

func (c *FS) Utimens(name string, accessed, modified int64) wasi.Errno {
	if c.leadsOut(name) {
		return wasi.EPERM
	}
	return c.files.Utimens(name, accessed, modified)
}
