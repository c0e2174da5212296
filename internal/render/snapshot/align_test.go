package snapshot

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// shared returns the aligned lines, having checked that they are a subsequence of both versions.
func shared(t *testing.T, before, after []string) (lines []string) {
	t.Helper()
	previous := pair{-1, -1}
	for _, p := range align(before, after) {
		if p.before <= previous.before || p.after <= previous.after || before[p.before] != after[p.after] {
			t.Fatalf("%v cannot follow %v in aligning %q and %q", p, previous, before, after)
		}
		previous, lines = p, append(lines, before[p.before])
	}
	return lines
}

func randomLines(random *rand.Rand, kinds int) []string {
	lines := make([]string, random.IntN(40))
	for i := range lines {
		lines[i] = strconv.Itoa(random.IntN(kinds))
	}
	return lines
}

func TestAlignKeepsWhatDidNotMove(t *testing.T) {
	for _, c := range [][3]string{
		{"", "ab", ""},
		{"abc", "xyz", ""},
		{"abc", "abc", "abc"},
		{"abcd", "axcd", "acd"},
		{"abcde", "bcdea", "bcde"},
		{"1a--b2", "3a-b4", "a-b"},
		{"1xyxy2", "3xyxy4", "xyxy"},
	} {
		expect.Equal(t, strings.Join(shared(t, strings.Split(c[0], ""), strings.Split(c[1], "")), ""), c[2])
	}
}

func TestAlignGivesACommonSubsequence(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		kinds := 1 + random.IntN(50)
		shared(t, randomLines(random, kinds), randomLines(random, kinds))
	}
}

func TestAlignFindsEverySurvivorAmongDistinctLines(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		var before, after, survivors []string
		for _, n := range random.Perm(random.IntN(40)) {
			line, fate := strconv.Itoa(n), random.IntN(3)
			if fate != 0 {
				before = append(before, line)
			}
			if fate != 1 {
				after = append(after, line)
			}
			if fate == 2 {
				survivors = append(survivors, line)
			}
		}
		expect.Equal(t, shared(t, before, after), survivors)
	}
}

func FuzzAlign(f *testing.F) {
	f.Add("a-b-c", "c-a-b-")
	f.Fuzz(func(t *testing.T, before, after string) {
		shared(t, strings.Split(before, ""), strings.Split(after, ""))
	})
}
