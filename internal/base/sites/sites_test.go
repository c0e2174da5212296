package sites

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestRulesAreReadAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"Example.COM":                "example.com",
		" a.test, b.test\tc.test ":   "a.test b.test c.test",
		"HTTPS://Shop.Example:443/":  "https://shop.example",
		"https://*.example.com/*":    "https://*.example.com",
		".example.com.":              "*.example.com",
		"localhost:03000":            "localhost:3000",
		"::1 [0:0::1]:80":            "[::1] [::1]:80",
		"bücher.example，例え.jp":       "xn--bcher-kva.example xn--r8jz45g.jp",
		"* file:// my_host my_host.": "* file:// my_host",
	} {
		rules, err := Normalize(typed)
		expect.OK(t, err)
		expect.Equal(t, strings.Join(rules, " "), want)
	}
	for _, typed := range []string{"example.com/admin", "ftp://a.test", "a..test", "a.test:99999", "a*.test", "*example.com", "me@a.test", "https://", "(a|b)", strings.Repeat("a,", 1001)} {
		_, err := Normalize(typed)
		expect.Failure(t, err, api.CodeBadRequest)
	}
}

func TestAllowingErrsNarrowAndBarringWide(t *testing.T) {
	for _, c := range []struct {
		rule, address string
		covers, bars  bool
	}{
		{"example.com", "https://www.example.com:8443/a", true, true},
		{"example.com", "blob:https://EXAMPLE.com./1234", true, true},
		{"example.com", "https://example.com/100%", true, true},
		{"example.com", "https://notexample.com", false, false},
		{"example.com", "https://example.com.evil.test", false, false},
		{"example.com", "https://example.com@evil.test", false, false},
		{"example.com", `https://evil.test\@example.com`, false, false},
		{"example.com", "https://evil.test/?.example.com:443", false, false},
		{"example.com", "https://exampleXcom", false, false},
		{"https://example.com", "https://example.com:443", true, true},
		{"https://example.com", "http://example.com", false, true},
		{"https://example.com", "https://www.example.com", false, true},
		{"localhost:3000", "http://localhost:3001", false, false},
		{"localhost", "http://shop.localhost", false, true},
		{"github.io", "https://someone.github.io", false, true},
		{"*.github.io", "https://someone.github.io", true, true},
		{"[::1]", "http://[::1]:8080/", true, true},
		{"xn--bcher-kva.example", "https://Bücher.example", true, true},
		{"file://", "file:///tmp/a.html", true, true},
	} {
		if got := [2]bool{Covering(c.rule).Has(c.address), barring(c.rule).Has(c.address)}; got != [2]bool{c.covers, c.bars} {
			t.Errorf("%s on %s: covers and bars are %v", c.rule, c.address, got)
		}
	}
}

func TestAMoreLimitedCallerNeverReachesMore(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pick := func(of ...string) string { return of[random.IntN(len(of))] }
	host := func() string {
		return pick("", "a.", "b.a.") + pick("x.test", "ax.test", "localhost") + pick("", "", ":80", ":81")
	}
	rules := func() []string {
		list, err := Normalize(pick("", "", "http://", "https://")+pick("", "*.")+host(), pick("", host()))
		expect.OK(t, err)
		return list
	}
	for range 500 {
		allow, deny, address := rules(), rules(), pick("http://", "https://")+host()+pick("", "/x.test", "?x.test")
		wide := Limits{}.Narrowed(rules(), nil)
		narrow := wide.Narrowed(allow, deny)
		want := wide.Permit(address) && Covering(allow...).Has(address) && !barring(deny...).Has(address)
		if narrow.Permit(address) != want || Covering(deny...).Has(address) && !barring(deny...).Has(address) || !Covering(Origin(address)).Has(address) {
			t.Fatalf("allow %q, deny %q, address %s", allow, deny, address)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("https://*.Bücher.example:8080/", "https://a.xn--bcher-kva.example:8080/x")
	f.Add("[::1]", "blob:http://[::1]/")
	f.Fuzz(func(t *testing.T, typed, address string) {
		rules, err := Normalize(typed)
		if err != nil {
			return
		}
		again, err := Normalize(rules...)
		expect.OK(t, err)
		expect.Equal(t, fmt.Sprint(again), fmt.Sprint(rules))
		if Covering(rules...).Has(address) && !barring(rules...).Has(address) {
			t.Fatalf("%q covers %q and does not bar it", rules, address)
		}
	})
}
