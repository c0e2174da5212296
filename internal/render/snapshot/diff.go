package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// maxRemoved is how many removed lines an action's reply lists. What has gone matters less than what is new.
const maxRemoved = 4

// Edit is one line of a diff: '+' added, '-' removed, or '~' the same thing with new content.
type Edit struct {
	Mark byte
	Line wire.Line
	// followsGap says that unchanged lines come before it, so it is not inside the edit above.
	followsGap bool
}

// Diff says how lines have changed. A line that only moved to another depth has not.
func Diff(before, after []wire.Line) []Edit {
	var edits []Edit
	b, a := 0, 0
	for _, shared := range append(align(keys(before), keys(after)), pair{len(before), len(after)}) {
		edits = append(edits, replace(before[b:shared.before], after[a:shared.after])...)
		b, a = shared.before+1, shared.after+1
	}
	return edits
}

// Focus moves with nearly every action, and the context follows from other lines.
func keys(lines []wire.Line) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		line.Context, line.States = "", slices.DeleteFunc(slices.Clone(line.States), func(state string) bool { return state == "focused" })
		keys[i] = Format(line)
	}
	return keys
}

func replace(removed, added []wire.Line) []Edit {
	waiting := map[string][]int{}
	for at, line := range removed {
		waiting[likeness(line)] = append(waiting[likeness(line)], at)
	}
	replaced := make([]bool, len(removed))
	var additions, edits []Edit
	for _, line := range added {
		edit := Edit{Mark: '+', Line: line}
		if key := likeness(line); len(waiting[key]) > 0 {
			edit.Mark, replaced[waiting[key][0]], waiting[key] = '~', true, waiting[key][1:]
		}
		additions = append(additions, edit)
	}
	for at, line := range removed {
		if !replaced[at] {
			edits = append(edits, Edit{Mark: '-', Line: line})
		}
	}
	if edits = append(edits, additions...); len(edits) > 0 {
		edits[0].followsGap = true
	}
	return edits
}

// likeness is equal for two versions of one thing: an element with a ref, a live message, or a text
// whose numbers changed.
func likeness(line wire.Line) string {
	if line.Ref != 0 {
		return fmt.Sprint(line.Ref)
	}
	if line.Role == "status" || line.Role == "alert" || line.Role == "timer" {
		return line.Role
	}
	// A new number can bring a plural with it.
	return line.Role + " " + strings.ReplaceAll(strings.Join(strings.FieldsFunc(line.Name+" ", unicode.IsDigit), "0"), "s ", " ")
}

// RenderDiff writes every edit.
func RenderDiff(edits []Edit) []string {
	rendered := make([]string, len(edits))
	base := 0
	for i, edit := range edits {
		// Indentation is kept within a run of lines, where it shows what holds what.
		if i == 0 || edit.followsGap || edits[i-1].Mark != edit.Mark || edit.Mark == '~' || edit.Line.Depth < base {
			base = edit.Line.Depth
		}
		rendered[i] = string(edit.Mark) + " " + indent(edit.Line.Depth-base) + Format(edit.Line)
	}
	return rendered
}

// Changes writes what an action changed, briefly and within the budget.
func Changes(regions []wire.Change, budget int) string {
	var edits []Edit
	removed := 0
	for _, region := range regions {
		goneDepth := -1
		for _, edit := range withMoves(Diff(region.Before, region.After), region.After) {
			// A count of what has gone is never one of the removals that are left out.
			if edit.Mark != '-' || strings.HasPrefix(edit.Line.Role, "(") {
				goneDepth = -1
			} else if goneDepth >= 0 && !edit.followsGap && edit.Line.Depth > goneDepth {
				continue // it went with the line that held it
			} else if goneDepth, removed = edit.Line.Depth, removed+1; removed > maxRemoved {
				continue
			} else {
				edit.Line = wire.Line{Role: edit.Line.Role, Name: words.Clip(edit.Line.Name, 60), Ref: edit.Line.Ref}
			}
			edit.Line.Name = words.Clip(edit.Line.Name, 600)
			edits = append(edits, edit)
		}
	}
	lines := RenderDiff(edits)
	shown := lines[:fitting(lines, budget)]
	if more := len(lines) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("(%s more changed: take a snapshot)", words.Count(more, "line")))
	}
	if removed > maxRemoved {
		shown = append(shown, fmt.Sprintf("(%d more removed)", removed-maxRemoved))
	}
	return strings.Join(shown, "\n")
}

// withMoves turns a line that was removed and added again into one edit, which says where it is now.
func withMoves(edits []Edit, after []wire.Line) []Edit {
	marks := map[int]int{}
	for _, edit := range edits {
		marks[edit.Line.Ref]++
	}
	var kept []Edit
	for _, edit := range edits {
		if ref := edit.Line.Ref; ref != 0 && marks[ref] == 2 {
			if edit.Mark == '-' {
				continue
			}
			edit.Mark, edit.Line.States = '~', append(slices.Clone(edit.Line.States), "moved"+placeOf(ref, after))
		}
		kept = append(kept, edit)
	}
	return kept
}

func placeOf(ref int, lines []wire.Line) string {
	at := slices.IndexFunc(lines, func(line wire.Line) bool { return line.Ref == ref })
	isPeer := func(line wire.Line) bool { return line.Depth <= lines[at].Depth && line.Name != "" }
	for _, line := range slices.Backward(lines[:at]) {
		if isPeer(line) {
			return " after " + Quote(words.Clip(line.Name, 40))
		}
	}
	if next := slices.IndexFunc(lines[at+1:], isPeer); next >= 0 {
		return " before " + Quote(words.Clip(lines[at+1+next].Name, 40))
	}
	return ""
}

// fitting is how many of the first lines fit the budget.
func fitting(lines []string, budget int) int {
	for i, line := range lines {
		if budget -= lineTokens(line + "\n"); budget < 0 {
			return i
		}
	}
	return len(lines)
}

// Unsaid leaves out the messages whose words a reply's text has already, in order and close together.
func Unsaid(messages []string, text string) []string {
	if len(messages) == 0 {
		return nil
	}
	said := split(text)
	return slices.DeleteFunc(messages, func(message string) bool {
		wanted := split(message)
		for start := range said {
			// Roles and refs stand between the parts of a message.
			left := wanted
			for _, word := range said[start:min(start+2*len(wanted), len(said))] {
				if len(left) > 0 && word == left[0] {
					left = left[1:]
				} else if len(left) == len(wanted) {
					break
				}
			}
			if len(left) == 0 {
				return true
			}
		}
		return false
	})
}
