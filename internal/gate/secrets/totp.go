package secrets

import (
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/tabwire/tabwire/api"
)

// minSeed, in base32, is the 80 bits that the weakest sites give. A code that was given in place of the seed is shorter.
const minSeed = 16

// seedOf takes a seed as sites show it: in groups, or as the address in their QR code.
func seedOf(value string) (string, totp.ValidateOpts) {
	options := totp.ValidateOpts{Digits: otp.DigitsSix}
	if key, err := otp.NewKeyFromURL(value); err == nil && key.Type() == "totp" {
		value, options = key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}
	}
	return strings.NewReplacer(" ", "", "\u00a0", "", "-", "").Replace(value), options
}

func codeAt(value string, now time.Time) (string, error) {
	seed, options := seedOf(value)
	code, err := totp.GenerateCodeCustom(seed, now, options)
	if err != nil || len(seed) < minSeed {
		return "", api.Errorf(api.CodeBadRequest, "That is no seed for one-time codes.").
			WithHint("Give the key that the site shows beside its QR code (16 or more of A to Z and 2 to 7), or that code's otpauth://totp address.")
	}
	return code, nil
}
