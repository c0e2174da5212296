package words

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// AsUTF8 follows and drops a byte order mark. Windows editors add one, and PowerShell writes UTF-16.
func AsUTF8(content []byte) []byte {
	if converted, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil && len(content) > 0 {
		return converted
	}
	return content
}
