//go:build !windows

package install

import "errors"

type userRegistry struct{}

func (userRegistry) get(string) string        { return "" }
func (userRegistry) set(string, string) error { return errors.ErrUnsupported }
func (userRegistry) remove(string) error      { return errors.ErrUnsupported }
