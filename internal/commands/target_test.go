package commands

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func FuzzRef(f *testing.F) {
	for _, ref := range []string{"e12", "[e12]", "@E007", "12", "e0", "", "e", "e-1", "e1_0", "e2147483648", "#save"} {
		f.Add(ref)
	}
	canonical := regexp.MustCompile(`^e(0|[1-9]\d{0,9})$`)
	f.Fuzz(func(t *testing.T, ref string) {
		target, err := requiredTarget(api.Target{Ref: ref})
		if err != nil {
			expect.Failure(t, err, api.CodeBadRequest)
			return
		}
		if !canonical.MatchString(target.Ref) || strings.TrimLeft(target.Ref, "e0") != strings.TrimLeft(strings.Trim(ref, "[]@ eE"), "0") {
			t.Fatalf("%q became %q", ref, target.Ref)
		}
		again, err := requiredTarget(target)
		expect.OK(t, err)
		expect.Equal(t, again, target)
	})
}
