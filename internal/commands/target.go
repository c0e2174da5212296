package commands

import (
	"strconv"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

const targetHint = "Give one of: ref, selector, name (with role, if you like), or x with y."

// optionalTarget checks a target, and returns nil if it names nothing.
func optionalTarget(target api.Target) (*api.Target, error) {
	ways := 0
	for _, isGiven := range []bool{target.Ref != "", target.Selector != "", target.Role+target.Name != "", target.X != nil || target.Y != nil} {
		if isGiven {
			ways++
		}
	}
	switch {
	case target.Within != "" && (ways == 0 || target.X != nil):
		return nil, api.Errorf(api.CodeBadRequest, "within says only where to look.").WithHint(`Say what to look for too, such as name: "Delete", within: "Ada".`)
	case ways == 0:
		return nil, nil
	case ways > 1:
		return nil, api.Errorf(api.CodeBadRequest, "The element is named in more than one way.").WithHint(targetHint)
	case (target.X == nil) != (target.Y == nil):
		return nil, api.Errorf(api.CodeBadRequest, "A position needs both x and y.").WithHint(targetHint)
	}
	target.Role = strings.ToLower(target.Role)
	if target.Ref != "" {
		// Agents copy refs as [e12] and @e12.
		digits := strings.TrimPrefix(strings.Trim(strings.ToLower(target.Ref), "[]@ "), "e")
		number, err := strconv.ParseUint(digits, 10, 31)
		if err != nil {
			return nil, api.Errorf(api.CodeBadRequest, "%s is not a ref.", words.Quote(target.Ref)).WithHint("A ref looks like e12, and comes from a snapshot. For CSS, use selector.")
		}
		target.Ref = "e" + strconv.FormatUint(number, 10)
	}
	return &target, nil
}

func requiredTarget(target api.Target) (api.Target, error) {
	checked, err := optionalTarget(target)
	if err != nil {
		return target, err
	}
	if checked == nil {
		return target, api.Errorf(api.CodeBadRequest, "No element is named.").WithHint(targetHint)
	}
	return *checked, nil
}
