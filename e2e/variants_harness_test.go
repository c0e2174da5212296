package e2e

import (
	"testing"
)

// pageVariants are pages by name that must all behave alike.
type pageVariants map[string]string

// each opens every page in a subtest of its own.
func (v pageVariants) each(t *testing.T, check func(t *testing.T, a *agent)) {
	t.Helper()
	for name, markup := range v {
		onOwnPage(t, name, markup, check)
	}
}
