package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
)

// checkFlags refuses what the parser takes in silence, and may allow more than was meant: a script's unset variable, which
// leaves a value blank or makes the next flag the value, and a second value in place of the first.
func checkFlags(cmd *cobra.Command, args []string) error {
	flagOf := func(arg string) (flag *pflag.Flag, value string, hasValue bool) {
		name, value, hasValue := strings.Cut(arg, "=")
		if name, isFlag := strings.CutPrefix(name, "--"); isFlag {
			flag = cmd.Flags().Lookup(name)
		}
		return flag, value, hasValue
	}
	given := map[string]string{}
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		flag, value, hasValue := flagOf(args[i])
		if flag == nil || flag.NoOptDefVal != "" {
			continue
		}
		if !hasValue {
			i++
			value = args[i]
		}
		_, isParam := flag.Value.(param)
		_, isList := flag.Value.(pflag.SliceValue)
		earlier, isRepeated := given[flag.Name]
		switch next, _, _ := flagOf(value); {
		case next != nil && !hasValue:
			return api.Errorf(api.CodeBadRequest, "--%s has no value before --%s.", flag.Name, next.Name).
				WithHint("Is a variable unset? A value that begins with dashes goes after an equals sign.")
		case !isParam && strings.TrimSpace(value) == "":
			return schema.Blank("--" + flag.Name)
		case isRepeated && earlier != value && !isList && flag.Value.Type() != "list" && !slices.Contains([]string{"session", "browser"}, flag.Name):
			return api.Errorf(api.CodeBadRequest, "--%s is given twice.", flag.Name).WithHint("Keep one.")
		}
		given[flag.Name] = value
	}
	return nil
}

func noArguments(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return api.Errorf(api.CodeBadRequest, "%s belongs to no flag.", words.Quote(args[0])).WithHint("Write a list without spaces, or put it in quotes.")
}

// explainFlag names the flag that a mistyped one is most like.
func explainFlag(cmd *cobra.Command, err error) error {
	if refusal, isOwn := errors.AsType[*api.Error](err); isOwn {
		return refusal
	}
	failure := api.Errorf(api.CodeBadRequest, "%v.", err)
	if given, isUnknown := strings.CutPrefix(err.Error(), "unknown flag: --"); isUnknown {
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
		failure.Message += " Did you mean --" + words.Nearest(given, known) + "?"
	}
	return failure.WithHint("See: %s --help. Text that begins with a dash goes after --.", cmd.CommandPath())
}
