package snapshot

import "sort"

// pair is a line that two versions share: its place in each.
type pair struct{ before, after int }

// align finds lines that both versions have in the same order. It anchors on lines that occur once
// in each, which lines with refs do, so it takes n log n time however much has changed.
func align(before, after []string) []pair {
	var pairs []pair
	var between func(b0, b1, a0, a1 int)
	between = func(b0, b1, a0, a1 int) {
		for ; b0 < b1 && a0 < a1 && before[b0] == after[a0]; b0, a0 = b0+1, a0+1 {
			pairs = append(pairs, pair{b0, a0})
		}
		tail := 0
		for ; b0 < b1 && a0 < a1 && before[b1-1] == after[a1-1]; b1, a1 = b1-1, a1-1 {
			tail++
		}
		b, a := b0, a0
		found := anchors(before[b0:b1], after[a0:a1])
		for _, anchor := range found {
			between(b, b0+anchor.before, a, a0+anchor.after)
			pairs = append(pairs, pair{b0 + anchor.before, a0 + anchor.after})
			b, a = b0+anchor.before+1, a0+anchor.after+1
		}
		if len(found) > 0 {
			between(b, b1, a, a1)
		}
		for i := range tail {
			pairs = append(pairs, pair{b1 + i, a1 + i})
		}
	}
	between(0, len(before), 0, len(after))
	return pairs
}

// anchors returns the longest ordered run of lines that are unique in both. Where no line is
// unique, each is matched with its next occurrence.
func anchors(before, after []string) []pair {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	counts, places := map[string]int{}, map[string][]int{}
	for _, line := range before {
		counts[line]++
	}
	for at, line := range after {
		if counts[line] > 0 {
			places[line] = append(places[line], at)
		}
	}
	var unique, greedy []pair
	next := 0
	for at, line := range before {
		found := places[line]
		if counts[line] == 1 && len(found) == 1 {
			unique = append(unique, pair{at, found[0]})
		}
		if i := sort.SearchInts(found, next); i < len(found) {
			greedy, next = append(greedy, pair{at, found[i]}), found[i]+1
		}
	}
	if len(unique) == 0 {
		return greedy
	}
	return longestRising(unique)
}

func longestRising(pairs []pair) []pair {
	var ends []int
	previous := make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(ends), func(n int) bool { return pairs[ends[n]].after > p.after })
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	run := make([]pair, len(ends))
	for n, i := len(ends)-1, ends[len(ends)-1]; n >= 0; n, i = n-1, previous[i] {
		run[n] = pairs[i]
	}
	return run
}
