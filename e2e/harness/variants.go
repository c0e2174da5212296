package harness

import (
	"testing"
)

// PageVariants are pages by name that must all behave alike.
type PageVariants map[string]string

// Each opens every page in a subtest of its own.
func (v PageVariants) Each(t *testing.T, check func(t *testing.T, a *Agent)) {
	t.Helper()
	for name, markup := range v {
		OnOwnPage(t, name, markup, check)
	}
}
