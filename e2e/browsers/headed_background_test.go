package browsers

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestEightSessionsFillFormsWhileThePersonTypes(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	d, diary := harness.NewDesktop(t, harness.DebuggableConfig), harness.NewSite(t)
	d.OpenDiary(diary)
	blursBefore := len(slices.DeleteFunc(diary.Seen(), func(event string) bool { return event != "blurred" }))

	done, typed := make(chan struct{}), make(chan string, 1)
	go func() {
		var all strings.Builder
		defer func() { typed <- all.String() }()
		for i := 0; ; i++ {
			word := fmt.Sprint("word", i, " ")
			if _, err := d.Xdotool("type", "--delay", "25", word); err != nil {
				return
			}
			all.WriteString(word)
			select {
			case <-done:
				return
			default:
			}
		}
	}()
	harness.AtOnce(t, 8, func(t *testing.T, i int) {
		a := d.Agent(t)
		a.Open(fmt.Sprintf(`<form onsubmit="did([...new FormData(this).values()].join('|')); return false">
			<label>Name %[1]d <input name=name></label> <label>Story %[1]d <textarea name=story></textarea></label>
			<label>Size <select name=size><option>none<option>size %[1]d</select></label>
			<p style="margin-top: %[1]d00px"><label><input type=checkbox name=agreed> Agreed</label> <button>Send</button></form>`, i))
		name, story := fmt.Sprint("Agent ", i), strings.Repeat(fmt.Sprint("tale", i, " "), 5)
		expect.Lacks(t, a.Call("type", args{"selector": "textarea", "text": story, "timeout": 30000}), "trusted: false")
		fields := harness.ByLabels(fmt.Sprint("Name ", i), name, "Size", fmt.Sprint("size ", i), "Agreed", "true")
		fields["timeout"] = 30000
		a.Call("form_input", fields)
		a.Call("click", args{"name": "Send", "timeout": 30000})
		a.Expect(fmt.Sprintf("%s|%s|size %d|on", name, story, i))
		expect.Equal(t, len(a.Seen()), 1)
	})
	close(done)
	text := <-typed
	d.Input("type", ".")
	expect.Contains(t, text, "word0")
	diary.Expect(text + ".")
	expect.Equal(t, len(slices.DeleteFunc(diary.Seen(), func(event string) bool { return event != "blurred" })), blursBefore)
}

// paintsAndShows clicks a button that paints the page in its next frame, and finds the paint in a screenshot.
func paintsAndShows(a *harness.Agent) {
	a.T.Helper()
	a.Open(`<button style="margin-top: 150vh" onclick="did('trusted ' + event.isTrusted);
		requestAnimationFrame(() => { document.body.style.background = '#00f'; this.after('Painted') })">Paint</button>`)
	expect.Contains(a.T, a.Call("click", args{"name": "Paint", "timeout": 20000}), "Painted")
	a.Expect("trusted true")
	reply := a.Try("screenshot", args{"format": "png", "timeout": 20000})
	if reply.Failed {
		a.T.Fatal(reply.Text)
	}
	picture, err := png.Decode(bytes.NewReader(reply.Image))
	expect.OK(a.T, err)
	expect.Equal(a.T, color.RGBAModel.Convert(picture.At(picture.Bounds().Dx()/2, picture.Bounds().Dy()/2)), color.Color(color.RGBA{B: 255, A: 255}))
}

func TestUnseenTabsTakeClicksAndScreenshots(t *testing.T) {
	t.Parallel()
	d := harness.NewDesktop(t, harness.DebuggableConfig)
	diary, owner := d.OpenDiary(harness.NewSite(t)), d.Person(t)
	t.Run("never shown", func(t *testing.T) {
		paintsAndShows(d.Agent(t))
		expect.Equal(t, owner.Sees(diary, "active"), any(true))
	})
	d.Input("getactivewindow", "windowminimize")
	isMinimised := func() bool { return owner.Does(`(await chrome.windows.getAll())[0].state`) == "minimized" }
	expect.Eventually(t, "the window is minimised", isMinimised)
	t.Run("minimised", func(t *testing.T) {
		paintsAndShows(d.Agent(t))
		expect.Equal(t, isMinimised(), true)
	})
}

func TestAPopupGivesTheFocusBack(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	d, diary := harness.NewDesktop(t, harness.DebuggableConfig), harness.NewSite(t)
	front, owner := d.OpenDiary(diary), d.Person(t)
	written := ""
	for kind, features := range map[string]string{"tab": "", "window": "width=400,height=300"} {
		a := d.Agent(t)
		popup := a.Page(`<button onclick="did('pressed')">Press</button><script>did("opened")</script>`)
		a.Open(fmt.Sprintf(`<button onclick="window.open('%s', '', '%s')">Open</button>`, popup, features))
		tab := harness.FirstTabIn(t, a.Click(`button "Open"`))
		a.Expect("opened")
		a.Call("click", args{"tabId": tab, "name": "Press"})
		a.Expect("pressed")
		d.AwaitFront("Diary")
		expect.Equal(t, owner.Sees(front, "active"), any(true))
		d.Input("type", kind+".")
		written += kind + "."
		diary.Expect(written)
		a.Call("session_end", nil)
		expect.Equal(t, owner.Sees(tab, "id"), nil)
	}
}
