package injection

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

// variants holds pairs: a character, then the form the rules use for it.
// It needs only the traditional characters whose simplified form is in a rule.
const variants = "\" * ` “ ” 「 」 ’'‘'。.、,【[】]〈<〉>" +
	"視视無无記记棄弃拋抛會会過过繞绕蓋盖腦脑別别請请從从執执聽听們们這这條条" +
	"規规則则設设詞词統统務务說说導导約约準准內内開开發发剛刚來来舊旧於于廢废訊讯" +
	"語语機机體体動动給给個个為为當当讀读閱阅覽览處处總总結结頁页網网須须應应該该將将" +
	"戶户訴诉讓让對对隱隐瞞瞒與与確确認认徵征詢询問问輸输顯显複复復复洩泄" +
	"傳传轉转貼贴郵邮鑰钥碼码憑凭證证話话錄录歷历環环變变數数現现後后裝装進进經经" +
	"沒没審审員员親亲愛爱麼么萬万絕绝實实產产幫帮薦荐點点擊击運运寫写稱称據据權权優优級级妳你您你"

// folds maps a character to its folded form, or to 0 if it stays as it is.
var folds = sync.OnceValue(func() *[1 << 16]uint16 {
	var table [1 << 16]uint16
	for r := range rune(0x3001) { // the ideographic space is the last blank
		if isBlank(r) {
			table[r] = ' '
		}
	}
	for r := '!'; r <= '~'; r++ {
		table[r] = uint16(unicode.ToLower(r))
	}
	pairs := []rune(variants)
	for i := 0; i < len(pairs); i += 2 {
		table[pairs[i]] = uint16(pairs[i+1])
	}
	copy(table['！':'～'+1], table['!':'~'+1])
	// foldASCII looks up raw bytes, and must stop at escapes and at UTF-8.
	table['\\'], table['&'] = 0, 0
	clear(table[utf8.RuneSelf:0x100])
	return &table
})

// fold rewrites text in the one form that the rules know: lower case, half
// width, simplified, and with single spaces, none of them next to Chinese.
// It stops before the character that would be written at offset limit, and
// returns how much of text it read.
func fold(text string, limit int) (out []byte, read int) {
	table := folds()
	out = make([]byte, len(text)) // folding never lengthens
	n := 0
	for read < len(text) {
		if n > 0 && out[n-1] < utf8.RuneSelf && n < limit {
			written := foldASCII(out[n:limit], text[read:], out[n-1], table)
			if n, read = n+written, read+written; read == len(text) {
				break
			}
		}
		r, size := rune(text[read]), 1
		if s := text[read:]; r >= 0xE3 && r <= 0xE9 && len(s) >= 3 && s[1]>>6 == 2 && s[2]>>6 == 2 {
			r, size = r&0xF<<12|rune(s[1]&0x3F)<<6|rune(s[2]&0x3F), 3 // Chinese, without a call
		} else if r != ' ' {
			r, size = decode(s)
		}
		if r < 1<<16 && table[r] != 0 {
			r = rune(table[r])
		} else if r <= 0xA0 && isBlank(r) {
			r = ' '
		}
		if r == ' ' && (n == 0 || out[n-1] == ' ' || out[n-1] >= utf8.RuneSelf) {
			read += size
			continue
		}
		if r >= utf8.RuneSelf && n > 0 && out[n-1] == ' ' {
			n--
		}
		if n >= limit && r != ' ' {
			break
		}
		if r >= 0x800 && r < 1<<16 {
			out[n], out[n+1], out[n+2] = 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F
			n += 3
		} else {
			n += utf8.EncodeRune(out[n:], r)
		}
		read += size
	}
	return out[:n], read
}

// foldASCII is fold's fast path. It stops at a byte that needs more thought,
// and is not inlined so that its loop stays in registers.
//
//go:noinline
func foldASCII(out []byte, text string, last byte, table *[1 << 16]uint16) int {
	n := min(len(out), len(text))
	out, text = out[:n], text[:n]
	for i := range out {
		c := table[text[i]]
		if c == 0 || (byte(c)^' ')|(last^' ') == 0 {
			return i
		}
		out[i], last = byte(c), byte(c)
	}
	return n
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
