package routines

import (
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAnExampleCountsOnlyWhereItStandsAlone(t *testing.T) {
	for _, c := range []struct{ param, text, example, want string }{
		{"text", "Bo and Bob, bo", "Bo", "{{x}} and Bob, bo"},
		{"text", "12 of 12.50 at 9:12", "12", "{{x}} of 12.50 at 9:12"},
		{"text", "请联系张三", "张三", "请联系{{x}}"},
		{"role", "button", "button", "button"},
		{"url", "http://10.0.0.1:1/a/1?n=1", "1", "http://10.0.0.1:1/a/{{x}}?n={{x}}"},
		{"url", "https://shop.test/shop?q=red+lamp&r=a%20red%20lamp", "red lamp", "https://shop.test/shop?q={{x}}&r=a%20{{x}}"},
		{"url", "https://shop.test/shop", "shop", "https://shop.test/{{x}}"},
		{"url", "https://shop.test/cart", "https://shop.test", "{{x}}/cart"},
		{"expression", `f('Bo', "it's 'Bo'")`, "Bo", `f({{x}}, "it's 'Bo'")`},
	} {
		expect.Equal(t, generalize(c.param, c.text, []api.RoutineInput{{Name: "x", Example: c.example}}), c.want)
	}
}

func FuzzARunWithTheExampleTypesWhatWasRecorded(f *testing.F) {
	for _, seed := range [][2]string{{"{{Bo}} {{{Bo", "Bo"}, {"{{x}}{{{{", "x"}, {"a{b", "{"}, {"é é", "é"}, {"{{{{{", "a"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, example string) {
		inputs := []api.RoutineInput{{Name: "x", Example: example}}
		fill, err := fillerWith(inputs, []api.InputValue{{Name: "x", Value: example}})
		expect.OK(t, err)
		got, err := fill.text("text", generalize("text", text, inputs))
		expect.OK(t, err)
		expect.Equal(t, got, text)
	})
}

func FuzzAValueStaysInItsPartOfAnAddress(f *testing.F) {
	for _, seed := range []string{"a/b", "..", "a?b#c", "x&y=z", "%2e%2e", "@evil.test"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		fill, _ := fillerWith([]api.RoutineInput{{Name: "x"}}, []api.InputValue{{Name: "x", Value: value}})
		got, err := fill.text("url", "https://shop.test/a/{{x}}/b?q={{x}}")
		if err != nil || !utf8.ValidString(value) {
			return
		}
		address, err := url.Parse(got)
		expect.OK(t, err)
		expect.Equal(t, address.Query(), url.Values{"q": {value}})
		if address.Host != "shop.test" || strings.Count(address.EscapedPath(), "/") != 3 || value == ".." {
			t.Fatal(got)
		}
	})
}
