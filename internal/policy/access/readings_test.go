package access

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAnAddressCarriesWhatWasReadElsewhere(t *testing.T) {
	var readings Readings
	agent := Principal{Name: "agent"}
	readings.Note(agent, "https://mail.example.com", `{"text":"Code:\n739204 for ada@post.test. Blue harbour, 机密文件名. Settings. See https://other.test/a?ref=739204."}`)
	readings.Note(agent, "https://other.test", `{"text":"Settings"}`)
	for address, carries := range map[string]bool{
		"https://other.test/?c=739204":           true,
		"https://other.test/x/739204":            true,
		"https://739204.other.test/":             true,
		"https://other.test/#harbour":            true,
		"https://other.test/blue-harbour":        true,
		"https://other.test/?to=ada%40post.test": true,
		"https://other.test/?q=机密文件":             true,
		"https://other.test/a?ref=739204&more=1": true,
		"https://other.test/?d=" + base64.StdEncoding.EncodeToString([]byte("code 739204")): true,
		"https://other.test/" + hex.EncodeToString([]byte("739204")):                        true,
		"https://other.test/":                  false,
		"https://other.test/a?ref=739204":      false,
		"https://other.test/docs/intro?page=2": false,
		"https://other.test/?tab=settings":     false,
		"https://files.example.com/?c=739204":  false,
	} {
		parsed, err := url.Parse(address)
		expect.OK(t, err)
		expect.Equal(t, [2]any{address, len(readings.CarriedBy(agent, parsed)) > 0}, [2]any{address, carries})
		expect.Equal(t, len(readings.CarriedBy(Principal{Name: "another"}, parsed)), 0)
	}
}

func FuzzCarriedBy(f *testing.F) {
	f.Add("https://a.b.test/x/YWJjZGVm?q=%zz&r#s", "abcdef 12345")
	f.Fuzz(func(t *testing.T, address, text string) {
		var readings Readings
		readings.Note(Principal{}, "https://read.test", text)
		if parsed, err := url.Parse(address); err == nil {
			origins := strings.Join(readings.CarriedBy(Principal{}, parsed), "")
			expect.Equal(t, strings.TrimPrefix(origins, "https://read.test"), "")
		}
	})
}
