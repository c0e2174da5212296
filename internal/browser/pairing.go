package browser

import (
	"crypto/rand"
	"strings"
	"sync"
	"time"
)

const (
	// CodeLifetime is how long a pairing code works.
	CodeLifetime = 10 * time.Minute
	maxCodeTries = 5
	// codeLetters has none that is read as another. Twelve of them are 60 bits, too many to guess from a proof.
	codeLetters = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
)

// Pairing holds what an extension may prove: the token, or once the latest code.
type Pairing struct {
	Token string

	mu      sync.Mutex
	code    string
	expires time.Time
	tries   int
}

// NewCode replaces any earlier code. It begins with the port, so that it is all that a person enters.
func (p *Pairing) NewCode(port string) string {
	random := make([]byte, 12)
	rand.Read(random)
	for i := range random {
		random[i] = codeLetters[int(random[i])%len(codeLetters)]
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.code, p.expires, p.tries = string(random), time.Now().Add(CodeLifetime), 0
	return strings.Join([]string{port, p.code[:4], p.code[4:8], p.code[8:]}, "-")
}

// redeem uses the code up if it passes the test, and otherwise says why not.
func (p *Pairing) redeem(isProved func(code string) bool) (code, refusal string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	const again = " Run “tabwire pair” for a new one."
	switch p.tries++; {
	case p.code == "" || time.Now().After(p.expires):
		return "", "The code has expired or was used." + again
	case p.tries > maxCodeTries:
		return "", "Too many wrong codes were tried." + again
	case !isProved(p.code):
		return "", "The code is wrong. Check it against what “tabwire pair” printed."
	}
	code, p.code = p.code, ""
	return code, ""
}
