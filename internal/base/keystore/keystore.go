// Package keystore keeps other services' keys: in the system's key store, or else in a file that only the user can read.
package keystore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/tabwire/tabwire/internal/base/home"
)

const (
	fileName = "api-keys.json"
	service  = "tabwire"
	// inSystem stands in the file for a key that the system has, so that the system is asked for no other.
	inSystem = "(in the system's key store)"
	// patience is for a locked key store, which asks the person.
	patience = 30 * time.Second
)

// Store holds keys by name.
type Store struct {
	Home home.Dir
	mu   sync.Mutex
}

// hasSystemStore is false without a session bus, which the library would else try to start.
func hasSystemStore() bool {
	if os.Getenv("TABWIRE_KEY_STORE") == "file" {
		return false
	}
	return runtime.GOOS != "linux" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != ""
}

func askSystem(work func() (string, error)) (string, error) {
	type answer struct {
		key string
		err error
	}
	done := make(chan answer, 1)
	go func() {
		key, err := work()
		done <- answer{key, err}
	}()
	select {
	case got := <-done:
		return got.key, got.err
	case <-time.After(patience):
		return "", errors.New("it did not answer, and may be locked")
	}
}

func (s *Store) read() (map[string]string, error) {
	keys := map[string]string{}
	content, err := os.ReadFile(s.Home.Path(fileName))
	if errors.Is(err, fs.ErrNotExist) {
		return keys, nil
	} else if err != nil || json.Unmarshal(content, &keys) != nil || keys == nil {
		return nil, fmt.Errorf("%s cannot be read; delete it, and enter the keys again", s.Home.Path(fileName))
	}
	return keys, nil
}

// Get returns "" for a name without a key.
func (s *Store) Get(name string) (string, error) {
	keys, err := s.read()
	if err != nil || keys[name] != inSystem {
		return keys[name], err
	}
	key, err := askSystem(func() (string, error) { return keyring.Get(service, s.Home.Path(name)) })
	if err != nil {
		return "", fmt.Errorf("the system's key store did not give the key (%w); unlock it, or enter the key again", err)
	}
	return key, nil
}

// Set stores a key. An empty one deletes it.
func (s *Store) Set(name, key string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	keys, err := s.read()
	if err != nil || key == "" && keys[name] == "" {
		return err
	}
	account := s.Home.Path(name)
	if keys[name] == inSystem {
		_, _ = askSystem(func() (string, error) { return "", keyring.Delete(service, account) }) // it may be gone already
	}
	keys[name] = key
	if key == "" {
		delete(keys, name)
	} else if hasSystemStore() {
		if _, err := askSystem(func() (string, error) { return "", keyring.Set(service, account, key) }); err == nil {
			keys[name] = inSystem
		}
	}
	content, _ := json.MarshalIndent(keys, "", "  ") // it holds only strings
	return s.Home.Replace(fileName, content)
}
