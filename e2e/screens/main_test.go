// Package screens tests the extension's own pages: the panel, the popup, the approval window and those that fill a tab.
package screens

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
)

type args = harness.Args

// The least widths at which the screens must work.
const (
	panelWidth = 360
	sheetWidth = 640
)

func TestMain(m *testing.M) { harness.Main(m) }
