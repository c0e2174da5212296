// Package capabilities tests the agent, plugins, watched sites and window.ai.
package capabilities

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }
