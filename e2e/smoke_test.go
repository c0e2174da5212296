package e2e

import (
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAnActionRepliesWithItsEffect(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.open(`<label>Name <input id=n></label><button onclick="did(n.value); out.textContent = 'Hello ' + n.value">Greet</button><p id=out></p>`)
	expect.Contains(t, a.call("type", args{"ref": a.ref(`textbox "Name"`), "text": "Ada"}), `value="Ada"`)
	expect.Contains(t, a.click(`button "Greet"`), `+ "Hello Ada"`)
	a.expect("Ada")
}
