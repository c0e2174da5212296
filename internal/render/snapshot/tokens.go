// Package snapshot turns what the extension saw into text for a model: snapshots, diffs, search results
// and plain text, each within a budget. Its functions are pure.
package snapshot

import (
	"strings"
	"unicode/utf8"
)

// Tokens estimates how many tokens a text costs. It errs high, and never counts fewer than one
// for every four bytes.
func Tokens(text string) int {
	total := 0
	for line := range strings.Lines(text) {
		total += lineTokens(line)
	}
	return total
}

// Costs are counted in tenths of a token.
func lineTokens(line string) int {
	tenths, run, consonants := 0, 0, 0
	var previous rune
	for _, r := range line {
		isLower, isUpper, isDigit := r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z', r >= '0' && r <= '9'
		wasLetter, wasDigit := previous|0x20 >= 'a' && previous|0x20 <= 'z', previous >= '0' && previous <= '9'
		switch {
		case (isLower || isUpper) && !wasLetter, isUpper && previous >= 'a', isDigit && (!wasDigit || run == 3):
			tenths, run, consonants = tenths+10, 0, 0
			if isDigit && previous == ' ' {
				tenths += 10
			}
		case isUpper:
			tenths += 5
		case isLower:
			// Long words, and strings that are no words, fall into more pieces.
			consonants++
			if strings.ContainsRune("aeiouy", r) {
				consonants = 0
			}
			if consonants >= 3 {
				tenths += 7
			} else if run >= 3 {
				tenths += 3
			}
		case isDigit:
		case r == ' ':
			if previous == ' ' {
				tenths += 3
			}
		case r < utf8.RuneSelf:
			tenths += 9
		default:
			tenths += [...]int{2: 8, 3: 20, 4: 30}[max(utf8.RuneLen(r), 2)]
		}
		previous, run = r, run+1
	}
	return max((tenths+9)/10, (len(line)+3)/4)
}

// Take returns the longest start of the text that fits the budget, ending at a line's end if it
// can. It takes at least one character.
func Take(text string, budget int) string {
	end := 0
	for line := range strings.Lines(text) {
		cost := lineTokens(line)
		if cost <= budget {
			budget, end = budget-cost, end+len(line)
			continue
		}
		if end > 0 && cost < 200 {
			break
		}
		return text[:end+startOf(line, budget, end == 0)]
	}
	return text[:end]
}

// startOf is the length of the longest start of a line that fits, ending after a space if one is near.
func startOf(line string, budget int, mustAdvance bool) int {
	fits, tooLong := 0, min(len(line), 4*budget+1)
	for fits+1 < tooLong {
		if middle := (fits + tooLong) / 2; lineTokens(strings.ToValidUTF8(line[:middle], "")) <= budget {
			fits = middle
		} else {
			tooLong = middle
		}
	}
	for fits > 0 && !utf8.RuneStart(line[fits]) {
		fits--
	}
	if space := strings.LastIndexByte(line[:fits], ' '); space >= 0 && fits-space < 40 {
		fits = space + 1
	}
	if fits == 0 && mustAdvance {
		_, fits = utf8.DecodeRuneInString(line)
	}
	return fits
}
