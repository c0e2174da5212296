// Package browsers tests installing, pairing and reconnecting, and sharing a browser with a person.
package browsers

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }
