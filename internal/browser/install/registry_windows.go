package install

import (
	"errors"

	windows "golang.org/x/sys/windows/registry"
)

type userRegistry struct{}

func (userRegistry) get(path string) string {
	key, err := windows.OpenKey(windows.CURRENT_USER, path, windows.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	value, _, _ := key.GetStringValue("")
	return value
}

func (userRegistry) set(path, value string) error {
	key, _, err := windows.CreateKey(windows.CURRENT_USER, path, windows.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue("", value)
}

func (userRegistry) remove(path string) error {
	if err := windows.DeleteKey(windows.CURRENT_USER, path); !errors.Is(err, windows.ErrNotExist) {
		return err
	}
	return nil
}
