package secrets

import (
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestASecretGoesOverPlainHTTPOnlyWhereThatIsWrittenOut(t *testing.T) {
	secret := api.Secret{Sites: []string{"shop.example.com", "http://old.example.org", "localhost:3000"}}
	for origin, want := range map[string]bool{
		"https://shop.example.com": true, "https://id.shop.example.com": true, "http://old.example.org": true, "http://localhost:3000": true,
		"http://shop.example.com": false, "https://example.com": false, "https://shop.example.com.evil.test": false, "http://localhost:3001": false, "null": false,
	} {
		if mayGet(secret, origin) != want {
			t.Errorf("%s: want %v", origin, want)
		}
	}
}

func TestASeedIsTakenAsSitesShowIt(t *testing.T) {
	// The seed and the codes are RFC 6238's.
	for seed, want := range map[string]string{
		"GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ": "287082", "gezd gnbv gy3t qojq gezd gnbv gy3t qojq": "287082",
		"otpauth://totp/Shop:ada?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ&digits=8": "94287082",
		"234567": "", "not a seed, but long enough!": "", "otpauth://hotp/x?secret=GEZDGNBVGY3TQOJQ": "",
	} {
		got, err := codeAt(seed, time.Unix(59, 0))
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", seed, got, err)
		}
	}
}

func TestEchoesAreHiddenAndOrdinaryWordsOnlyOnTheirSite(t *testing.T) {
	var v Vault
	shop := api.Secret{Sites: []string{"shop.test"}}
	v.hide(shop, `p<a&ss "w"/é`)
	v.hide(shop, "admin")
	elsewhere, there := v.Hide([]string{"https://news.test/"}), v.Hide([]string{"https://shop.test/a"})
	for _, echo := range []string{`P<A&SS  "W"/É`, `p&lt;a&amp;ss&nbsp;&quot;w&#34;/&#233;`, `p%3Ca%26ss+%22w%22%2F%C3%A9`, `p\u003ca\u0026ss \"w\"\/\u00e9`, `p%253Ca%2526ss%2b%2522w%2522%252F%25C3%25A9`, `p<a&s…`} {
		expect.Equal(t, elsewhere("["+echo+"]"), "[(masked)]")
	}
	expect.Equal(t, elsewhere("admin"), "admin")
	expect.Equal(t, there("admin, administrator"), "(masked), administrator")
}
