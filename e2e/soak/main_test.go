// Package soak tests load, faults and fleets.
package soak

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }
