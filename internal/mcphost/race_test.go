//go:build race

package mcphost

import "github.com/tetratelabs/wazero"

// Under the race detector, compiling the test module takes 20 s, and preparing it for the interpreter 2 s.
func init() { newRuntimeConfig, interpreted = wazero.NewRuntimeConfigInterpreter, true }
