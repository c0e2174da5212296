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
		"Example.COM":                 "example.com",
		" a.test, b.test\tc.test ":    "a.test b.test c.test",
		"HTTPS://Shop.Example:443/":   "https://shop.example",
		"https://*.example.com/*":     "https://*.example.com",
		".example.com.":               "*.example.com",
		"localhost:03000":             "localhost:3000",
		"::1 [0:0::1]:80":             "[::1] [::1]:80",
		"bücher.example，例え.jp":        "xn--bcher-kva.example xn--r8jz45g.jp",
		"file://,my_host,my_host.,":   "file:// my_host",
		"a.test、b.test；c.test;d.test": "a.test b.test c.test d.test",
		"ｂａｎｋ。test":                   "bank.test",
		"ba\u200bnk.test":             "bank.test",
		"пример.рф":                   "xn--e1afmkfd.xn--p1ai",
		"*.com":                       "*.com",
		"*":                           "*",
	} {
		rules, err := Normalize(typed)
		expect.OK(t, err)
		expect.Equal(t, strings.Join(rules, " "), want)
	}
	for _, typed := range []string{"example.com/admin", "ftp://a.test", "a..test", "a.test:99999", "a*.test", "*example.com", "me@a.test", "https://", "(a|b)",
		"", " ", ",", "example .com", "example. com", "example com", "* .example.com", "* example.com", "*,example.com", "example.co,uk", "www,example.com", ".com",
		"localhost: 3000", "https:// a.test", "a.test:0", "192.168.001.010", "127.1", "0x7f.0.0.1", "2130706433", "1.2.3.256", "*.1.2.3.4", "10.0.0.0/8",
		"“a.test”", "my–bank.test", "a.test…", "bank.сom",
		strings.Repeat("a,", 1001)} {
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
		{"127.0.0.1", "http://[::ffff:7f00:1]/", false, true},
		{"example.com", "https://a{b.example.com/", true, true},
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
		list, err := Normalize(pick("", "", "http://", "https://")+pick("", "*.")+host(), host())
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

// Each slip of the fingers is refused, or leaves every other site as it was. Only a changed name can name another.
func TestASlipNeverAllowsMoreOrDeniesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 19))
	pick := func(of ...string) string { return of[random.IntN(len(of))] }
	accepted := 0
	for range 3000 {
		hosts := []string{pick("", "www.") + pick("example.com", "example.co.uk", "192.168.1.10"), pick("bank.org", "localhost:3000")}
		hosts[0] = strings.Replace(hosts[0], "www.1", "1", 1)
		typed := []rune(hosts[0] + pick(",", ", ", " ", "、", "；") + hosts[1])
		at := random.IntN(len(typed) + 1)
		slipped := string(typed[:at]) + pick(" ", "\u00a0", "\u3000", "\t", "\u200b", "*", "“", "'", "/", "@") + string(typed[at:])
		if at < len(typed) && typed[at] == '.' {
			slipped = string(typed[:at]) + pick(",", " ", "。", " .", ". ", ".0", "..") + string(typed[at+1:])
		}
		rules, err := Normalize(slipped)
		if err != nil || strings.Contains(slipped, ".0") && !strings.HasPrefix(slipped, "192") {
			continue
		}
		accepted++
		for _, host := range hosts {
			if !barring(rules...).Has("https://" + host) {
				t.Fatalf("%q gives %q, which does not deny %s", slipped, rules, host)
			}
		}
		for _, other := range []string{"evil.com", "evil.org", "evil.co.uk", "example.co", "evil.localhost", "localhost:3001"} {
			if Covering(rules...).Has("https://" + other) {
				t.Fatalf("%q gives %q, which allows %s", slipped, rules, other)
			}
		}
	}
	if accepted < 100 {
		t.Fatalf("only %d were accepted", accepted)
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
