// Package reading tests what an agent reads: snapshots, refs, frames, screenshots, roles, names and logs.
package reading

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }
