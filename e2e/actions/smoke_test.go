package actions

import (
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestAnActionRepliesWithItsEffect(t *testing.T) {
	t.Parallel()
	a := harness.NewAgent(t)
	a.Open(`<label>Name <input id=n></label><button onclick="did(n.value); out.textContent = 'Hello ' + n.value">Greet</button><p id=out></p>`)
	expect.Contains(t, a.Call("type", args{"ref": a.Ref(`textbox "Name"`), "text": "Ada"}), `value="Ada"`)
	expect.Contains(t, a.Click(`button "Greet"`), `+ "Hello Ada"`)
	a.Expect("Ada")
}
