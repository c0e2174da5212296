// Package doors tests REST, MCP, the CLI and the clients, their keys, and what earlier releases promised.
package doors

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }
