// Package keyboard turns text and key names into the keys of a US keyboard.
package keyboard

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

const (
	alt = 1 << iota
	control
	meta
	shift
)

// maxKeystrokes is how much of a text is typed key by key. What comes before it is inserted at once.
const maxKeystrokes = 300

var modifierBits = map[string]int{
	"alt": alt, "option": alt, "opt": alt, "control": control, "ctrl": control, "shift": shift,
	"meta": meta, "cmd": meta, "command": meta, "win": meta, "super": meta,
}

var keyCodes = map[string]int{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Shift": 16, "Control": 17, "Alt": 18, "Pause": 19, "CapsLock": 20,
	"Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38,
	"ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "Meta": 91, "ContextMenu": 93,
}

var aliases = map[string]string{
	"return": "Enter", "esc": "Escape", "del": "Delete", "ins": "Insert", "ctrl": "Control", "cmd": "Meta",
	"left": "ArrowLeft", "up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown", "pgup": "PageUp", "pgdn": "PageDown",
	"space": " ", "spacebar": " ", "plus": "+", "minus": "-",
}

// punctuation gives each key's two characters, its code and its key code.
var punctuation = []struct {
	chars, code string
	keyCode     int
}{
	{"  ", "Space", 32}, {";:", "Semicolon", 186}, {"=+", "Equal", 187}, {",<", "Comma", 188}, {"-_", "Minus", 189},
	{".>", "Period", 190}, {"/?", "Slash", 191}, {"`~", "Backquote", 192}, {"[{", "BracketLeft", 219},
	{`\|`, "Backslash", 220}, {"]}", "BracketRight", 221}, {`'"`, "Quote", 222},
}

func characterKey(r rune) wire.Key {
	key := wire.Key{Key: string(r), Text: string(r)}
	digit := max(strings.IndexRune("0123456789", r), strings.IndexRune(")!@#$%^&*(", r))
	switch {
	case r < utf8.RuneSelf && unicode.IsLetter(r):
		key.Code, key.KeyCode = "Key"+strings.ToUpper(key.Key), int(unicode.ToUpper(r))
		key.Modifiers = shiftIf(unicode.IsUpper(r))
	case digit >= 0:
		key.Code, key.KeyCode = "Digit"+strconv.Itoa(digit), '0'+digit
		key.Modifiers = shiftIf(!unicode.IsDigit(r))
	}
	for _, mark := range punctuation {
		if at := strings.IndexRune(mark.chars, r); at >= 0 {
			key.Code, key.KeyCode, key.Modifiers = mark.code, mark.keyCode, shiftIf(at == 1)
		}
	}
	return key
}

func shiftIf(held bool) int {
	if held {
		return shift
	}
	return 0
}

// Spell returns the keys that enter the text. Line breaks, tabs, emoji and combining marks are
// inserted, not typed: Enter would submit, Tab would leave the field, and the rest have no key.
func Spell(text string) []wire.Key {
	runes := []rune(text)
	keys := []wire.Key{}
	isMark := func(at int) bool { return at < len(runes) && (unicode.IsMark(runes[at]) || runes[at] == '\u200d') }
	for at := 0; at < len(runes); {
		end := at
		for end < len(runes) && (end < len(runes)-maxKeystrokes || !isTypable(runes[end]) || isMark(end+1) || end > 0 && runes[end-1] == '\u200d') {
			end++
		}
		if end == at {
			keys = append(keys, characterKey(runes[at]))
			end++
		} else {
			keys = append(keys, wire.Key{Text: string(runes[at:end])})
		}
		at = end
	}
	return keys
}

func isTypable(r rune) bool { return r <= 0xffff && unicode.IsPrint(r) && !unicode.IsMark(r) }

// Modifiers turns names such as "Control" and "cmd" into a bit set.
func Modifiers(names []string) (bits int, err error) {
	for _, name := range strings.FieldsFunc(strings.Join(names, "+"), func(r rune) bool { return r == '+' || r == ',' || r == ' ' }) {
		bit, known := modifierBits[strings.ToLower(name)]
		if !known {
			return 0, api.Errorf(api.CodeBadRequest, "%s is no modifier.", words.Quote(name)).WithHint("They are Alt, Control, Meta and Shift.")
		}
		bits |= bit
	}
	return bits, nil
}

// Parse reads a key or a chord as people write them: "Enter", "ctrl+a", "Control++".
func Parse(chord string, modifiers []string) (wire.Key, error) {
	name := chord
	if at := strings.LastIndex(strings.TrimSuffix(chord, "+"), "+"); at > 0 {
		name, modifiers = chord[at+1:], append(slices.Clone(modifiers), chord[:at])
	}
	bits, err := Modifiers(modifiers)
	if err != nil {
		return wire.Key{}, err
	}
	key, known := lookup(name, bits)
	if !known {
		return key, api.Errorf(api.CodeBadRequest, "There is no key %s. Did you mean %q?", words.Quote(name), words.Nearest(name, slices.Sorted(maps.Keys(keyCodes)))).
			WithHint("Name one key, such as Enter, ArrowDown, F5, a or Control+a. To enter text, use type.")
	}
	key.Modifiers |= bits
	if bits&^shift != 0 {
		key.Text = ""
	}
	return key, nil
}

func lookup(name string, modifiers int) (wire.Key, bool) {
	plain := strings.ToLower(strings.NewReplacer(" ", "", "_", "", "-", "").Replace(name))
	if trimmed := strings.TrimSpace(name); trimmed != "" {
		name = trimmed
	}
	if alias, ok := aliases[plain]; ok {
		name, plain = alias, strings.ToLower(alias)
	}
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 && isTypable(r) {
		return characterKey(shifted(r, modifiers)), true
	}
	for known, keyCode := range keyCodes {
		if strings.ToLower(known) == plain {
			key := wire.Key{Key: known, Code: known, KeyCode: keyCode}
			if known == "Enter" {
				key.Text = "\r"
			} else if modifierBits[plain] != 0 {
				key.Code += "Left"
			}
			return key, true
		}
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(plain, "f")); err == nil && plain[0] == 'f' && n >= 1 && n <= 12 {
		return wire.Key{Key: "F" + strconv.Itoa(n), Code: "F" + strconv.Itoa(n), KeyCode: 111 + n}, true
	}
	return wire.Key{}, false
}

// shifted is the character that the key gives. People write Control+A for Control+a.
func shifted(r rune, modifiers int) rune {
	if modifiers&shift == 0 {
		if modifiers != 0 {
			return unicode.ToLower(r)
		}
		return r
	}
	if at := strings.IndexRune("0123456789", r); at >= 0 {
		return rune(")!@#$%^&*("[at])
	}
	for _, mark := range punctuation {
		if rune(mark.chars[0]) == r {
			return rune(mark.chars[1])
		}
	}
	return unicode.ToUpper(r)
}
