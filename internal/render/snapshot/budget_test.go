package snapshot

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestRemainderReadsOnAndThenStartsFromTheTop(t *testing.T) {
	const top = "(From the top of the page:)\n"
	for shown, want := range map[string]string{
		"":        "a\nb\nc\nd\ne\nf\n",
		"ab":      "c\nd\ne\nf\n",
		"cd":      "e\nf\n" + top + "a\nb\n",
		"acd":     "e\nf\n" + top + "b\n",
		"abcdefg": "",
	} {
		expect.Equal(t, Remainder(strings.Split(shown, ""), strings.Split("abcdef", "")), want)
	}
}

func TestRemainderLosesNothingHoweverThePageChanged(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 2000 {
		kinds := 1 + random.IntN(50)
		shown, all := randomLines(random, kinds), randomLines(random, kinds)
		read := map[string]int{}
		for _, line := range append(strings.Split(Remainder(shown, all), "\n"), shown...) {
			read[line]++
		}
		for _, line := range all {
			if read[line]--; read[line] < 0 {
				t.Fatalf("having shown %q of %q, %q is lost", shown, all, line)
			}
		}
	}
}

func TestNearestPrefersTheViewportAndKeepsReadingOrder(t *testing.T) {
	lines := []wire.Line{{Name: "far", Screen: 5}, {Name: "next", Screen: 1}, {Name: "here"}}
	want := Render(lines[1:])
	expect.Equal(t, Nearest(lines, Tokens(strings.Join(want, "\n")+"\n")), want)
}

func TestNearestAndOutlineKeepToTheBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for range 200 {
		lines, budget := make([]wire.Line, random.IntN(40)), random.IntN(2000)
		for i := range lines {
			lines[i] = wire.Line{Role: "heading", Name: randomText(random, 4), Ref: i + 1, Depth: random.IntN(3), Screen: random.IntN(4)}
		}
		nearest, outline := Tokens(strings.Join(Nearest(lines, budget), "\n")), Tokens(strings.Join(Outline(lines, budget), "\n"))
		if nearest > budget || outline > budget/outlineShare {
			t.Fatalf("of %d, the lines cost %d and the outline %d", budget, nearest, outline)
		}
	}
}
