// Package actions tests input and its effects, also in real UI libraries and editors.
package actions

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

func TestMain(m *testing.M) { harness.Main(m) }
