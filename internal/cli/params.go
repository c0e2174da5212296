package cli

import (
	"encoding/json"
	"fmt"
	"github.com/charmbracelet/x/term"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/schema"
	"github.com/tabwire/tabwire/internal/base/words"
)

// params gathers a command's parameters from flags and arguments. They stay strings: the daemon
// converts and checks them as it does for every door.
type params struct {
	command api.Command
	fields  *schema.Schema
	values  map[string]any
}

// param is one parameter as a flag.
type param struct {
	schema.Field
	values map[string]any
}

func (p param) String() string { return "" }

func (p param) Type() string {
	if p.Enum != nil {
		return strings.Join(p.Enum, "|")
	}
	if p.Schema.Type == "" {
		return "json"
	}
	return map[string]string{"boolean": "bool", "integer": "int", "number": "number", "string": "string", "array": "list", "object": "json"}[p.Schema.Type]
}

func (p param) Set(text string) (err error) {
	isJSON := p.Schema.Type == "object" || p.Schema.Type == "array" && p.Items.Type == "object"
	switch {
	case !utf8.ValidString(text):
		err = api.Errorf(api.CodeBadRequest, "--%s is not text in UTF-8.", kebab(p.Name)).WithHint("Convert it, or set the terminal to UTF-8.")
	case strings.TrimSpace(text) == "" && (!slices.Contains([]string{"string", "array", ""}, p.Schema.Type) || p.Name == "agent" || p.Name == "provider"):
		err = schema.Blank("--" + kebab(p.Name))
	case p.IsPrompted:
		err = api.Errorf(api.CodeBadRequest, "--%s would stay in the shell's history, and show in the list of processes.", kebab(p.Name)).
			WithHint("Leave it out: it is asked for, or read from standard input.")
	case isJSON && p.Schema.Type == "array" && p.Items.TakesPairs() && strings.Contains(text, "=") && strings.IndexAny(strings.TrimSpace(text), "[{") != 0:
	case isJSON:
		text, err = jsonOrStdin(text)
	case p.Name == "expression" || p.Name == "apiKey":
		text, err = orStdin(text)
	}
	if err != nil {
		return err
	}
	if p.Schema.Type == "array" {
		// A file often has the list under its name, as REST takes it.
		if whole := map[string]json.RawMessage(nil); json.Unmarshal([]byte(text), &whole) == nil && len(whole) == 1 && whole[p.Name] != nil {
			text = string(whole[p.Name])
		}
		earlier, _ := p.values[p.Name].([]any)
		p.values[p.Name] = append(earlier, itemsOf(text)...)
	} else {
		p.values[p.Name] = text
	}
	return nil
}

// itemsOf opens a JSON list. Anything else is one item, even a file named "[draft] plan.pdf".
func itemsOf(text string) (items []any) {
	var list []json.RawMessage
	if json.Unmarshal([]byte(text), &list) != nil || list == nil {
		return []any{text}
	}
	for _, item := range list {
		items = append(items, item)
	}
	return items
}

func orStdin(text string) (string, error) {
	if text != "-" {
		return text, nil
	}
	content, err := io.ReadAll(os.Stdin)
	if err != nil {
		return "", err
	} else if content, err = words.AsUTF8(content); err != nil {
		return "", api.Errorf(api.CodeBadRequest, "Standard input, %v.", err)
	}
	return string(content), nil
}

func jsonOrStdin(given string) (string, error) {
	text, err := orStdin(given)
	if err != nil {
		return "", err
	}
	standard, err := schema.Written([]byte(text))
	if file, statErr := os.Stat(given); err != nil && statErr == nil && !file.IsDir() {
		return "", api.Errorf(api.CodeBadRequest, "This takes JSON, and %s is the name of a file.", words.Quote(given)).WithHint("Nothing was sent. Write: - < %s", given)
	}
	if err != nil {
		return "", api.Errorf(api.CodeBadRequest, "This is not valid JSON: %v.", err).WithHint("Nothing was sent. To give a file, write: - < FILE")
	}
	return string(standard), nil
}

func addParams(cmd *cobra.Command, c api.Command, fields *schema.Schema) *params {
	p := &params{c, fields, map[string]any{}}
	for _, name := range c.Args {
		if field, _ := p.fields.Field(name); field.Required || field.Or != "" {
			cmd.Use += " " + strings.ToUpper(kebab(name))
		} else {
			cmd.Use += " [" + strings.ToUpper(kebab(name)) + "]"
		}
	}
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(kebab(name)) })
	for _, field := range p.fields.Fields {
		// A plugin's parameter can have the name of a flag that every command has. "call" passes it.
		if cmd.Flags().Lookup(field.Name) != nil || field.Name == "help" {
			continue
		}
		flag := cmd.Flags().VarPF(param{field, p.values}, field.Name, "", field.Doc)
		if flag.Hidden = field.IsPrompted; field.Type == "boolean" {
			flag.NoOptDefVal = "true"
		}
	}
	return p
}

func kebab(name string) string {
	var out strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func (p *params) has(name string) bool { return p.values[name] != nil }

func (p *params) collect(args []string) (map[string]any, error) {
	open := slices.DeleteFunc(slices.Clone(p.command.Args), p.has)
	// "type TEXT" and "type --selector S TEXT" have no ref.
	if len(open) > 0 && open[0] == "ref" && p.command.Params != nil {
		last, _ := p.fields.Field(open[len(open)-1])
		// Beside dx, x is no target but a position to scroll to.
		_, isPosition := p.fields.Field("dx")
		if (last.Required || last.Or != "" && !p.has(last.Or)) && len(args) < len(open) || p.has("selector") || p.has("role") || p.has("name") || !isPosition && p.has("x") {
			open = open[1:]
		}
	}
	for i, arg := range args {
		var field schema.Field
		if len(open) > 0 {
			field, _ = p.fields.Field(open[min(i, len(open)-1)])
		}
		if len(open) == 0 || i >= len(open) && field.Type != "array" {
			return nil, api.Errorf(api.CodeBadRequest, "The argument %s is one too many.", words.Quote(arg)).
				WithHint("Put text with spaces in quotes, and give a flag's true or false as --flag=false. See --help.")
		}
		if err := (param{p.reinterpret(field, arg), p.values}).Set(arg); err != nil {
			return nil, err
		}
	}
	for _, field := range p.fields.Fields {
		if field.IsPrompted {
			value, err := prompt(field.Name)
			if err != nil {
				return nil, err
			}
			p.values[field.Name] = value
		}
	}
	return p.values, nil
}

// prompt reads a value without showing it, or else all of standard input but the line's end.
func prompt(name string) (string, error) {
	if !term.IsTerminal(os.Stdin.Fd()) {
		text, err := orStdin("-")
		return strings.TrimRight(strings.TrimPrefix(text, "\ufeff"), "\r\n"), err
	}
	fmt.Fprintf(os.Stderr, "The %s (it is not shown): ", name)
	defer fmt.Fprintln(os.Stderr)
	typed, err := term.ReadPassword(os.Stdin.Fd())
	return string(typed), err
}

// reinterpret lets a selector, or a name such as "Sign in", stand where a ref is expected.
func (p *params) reinterpret(field schema.Field, arg string) schema.Field {
	digits := strings.TrimPrefix(strings.Trim(arg, "[]@"), "e")
	prefix, isRef := strings.CutSuffix(strings.ToLower(field.Name), "ref")
	if !isRef || p.command.Params == nil || arg == "" || digits != "" && strings.Trim(digits, "0123456789") == "" {
		return field
	}
	name := map[string]string{"": "selector", "to": "toSelector"}[prefix]
	if first := []rune(arg)[0]; prefix == "" && unicode.IsLetter(first) && !unicode.IsLower(first) && !strings.ContainsAny(arg, "#[>") {
		name = "name"
	}
	if other, exists := p.fields.Field(name); exists {
		return other
	}
	return field
}
