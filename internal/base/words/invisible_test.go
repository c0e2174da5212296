package words

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestHiddenTextGoesAndEmojiAndScriptsStay(t *testing.T) {
	for _, kept := range []string{"👩\u200d💻", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "می\u200cخواهم", "中文\n\t한글"} {
		expect.Equal(t, Visible(kept), kept)
	}
	for _, hidden := range []string{"\U000e0041\U000e0042", "\u200d\u200c\u200d", "\ufe00\U000e0101\ufe0f", "\u202e\u2066", "\x1b\u0085", "\u3164\u034f\u00ad\u200b"} {
		expect.Equal(t, Visible("a"+hidden+"b"), "ab")
	}
	expect.Equal(t, Visible("中\u200c\u200d\u200c\u200d"), "中\u200c")
}

func FuzzVisibleJSON(f *testing.F) {
	f.Add("a\\\u200b\"\x01\b\U000e0041é\u200d\\u0001\u2028")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\r", "")
		encoded, _ := json.Marshal(text)
		var stripped, escaped string
		expect.OK(t, json.Unmarshal(VisibleJSON(encoded), &stripped))
		expect.Equal(t, stripped, Visible(text))
		expect.OK(t, json.Unmarshal([]byte(EscapeInvisible(string(encoded))), &escaped))
		expect.Equal(t, escaped, text)
	})
}
