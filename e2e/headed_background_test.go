package e2e

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestEightSessionsFillFormsWhileThePersonTypes(t *testing.T) {
	isSlow(t)
	t.Parallel()
	d, diary := newDesktop(t, debuggable), newSite(t)
	d.openDiary(diary)
	blursBefore := len(slices.DeleteFunc(diary.seen(), func(event string) bool { return event != "blurred" }))

	done, typed := make(chan struct{}), make(chan string, 1)
	go func() {
		var all strings.Builder
		defer func() { typed <- all.String() }()
		for i := 0; ; i++ {
			word := fmt.Sprint("word", i, " ")
			if _, err := d.xdotool("type", "--delay", "25", word); err != nil {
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
	atOnce(t, 8, func(t *testing.T, i int) {
		a := d.agent(t)
		a.open(fmt.Sprintf(`<form onsubmit="did([...new FormData(this).values()].join('|')); return false">
			<label>Name %[1]d <input name=name></label> <label>Story %[1]d <textarea name=story></textarea></label>
			<label>Size <select name=size><option>none<option>size %[1]d</select></label>
			<p style="margin-top: %[1]d00px"><label><input type=checkbox name=agreed> Agreed</label> <button>Send</button></form>`, i))
		name, story := fmt.Sprint("Agent ", i), strings.Repeat(fmt.Sprint("tale", i, " "), 5)
		expect.Lacks(t, a.call("type", args{"selector": "textarea", "text": story, "timeout": 30000}), "trusted: false")
		fields := byLabels(fmt.Sprint("Name ", i), name, "Size", fmt.Sprint("size ", i), "Agreed", "true")
		fields["timeout"] = 30000
		a.call("form_input", fields)
		a.call("click", args{"name": "Send", "timeout": 30000})
		a.expect(fmt.Sprintf("%s|%s|size %d|on", name, story, i))
		expect.Equal(t, len(a.seen()), 1)
	})
	close(done)
	text := <-typed
	d.input("type", ".")
	expect.Contains(t, text, "word0")
	diary.expect(text + ".")
	expect.Equal(t, len(slices.DeleteFunc(diary.seen(), func(event string) bool { return event != "blurred" })), blursBefore)
}

// paintsAndShows clicks a button that paints the page in its next frame, and finds the paint in a screenshot.
func paintsAndShows(a *agent) {
	a.t.Helper()
	a.open(`<button style="margin-top: 150vh" onclick="did('trusted ' + event.isTrusted);
		requestAnimationFrame(() => { document.body.style.background = '#00f'; this.after('Painted') })">Paint</button>`)
	expect.Contains(a.t, a.call("click", args{"name": "Paint", "timeout": 20000}), "Painted")
	a.expect("trusted true")
	reply := a.try("screenshot", args{"format": "png", "timeout": 20000})
	if reply.failed {
		a.t.Fatal(reply.text)
	}
	picture, err := png.Decode(bytes.NewReader(reply.image))
	expect.OK(a.t, err)
	expect.Equal(a.t, color.RGBAModel.Convert(picture.At(picture.Bounds().Dx()/2, picture.Bounds().Dy()/2)), color.Color(color.RGBA{B: 255, A: 255}))
}

func TestUnseenTabsTakeClicksAndScreenshots(t *testing.T) {
	t.Parallel()
	d := newDesktop(t, debuggable)
	diary, owner := d.openDiary(newSite(t)), d.person(t)
	t.Run("never shown", func(t *testing.T) {
		paintsAndShows(d.agent(t))
		expect.Equal(t, owner.sees(diary, "active"), any(true))
	})
	d.input("getactivewindow", "windowminimize")
	isMinimised := func() bool { return owner.does(`(await chrome.windows.getAll())[0].state`) == "minimized" }
	expect.Eventually(t, "the window is minimised", isMinimised)
	t.Run("minimised", func(t *testing.T) {
		paintsAndShows(d.agent(t))
		expect.Equal(t, isMinimised(), true)
	})
}

func TestAPopupGivesTheFocusBack(t *testing.T) {
	isSlow(t)
	t.Parallel()
	d, diary := newDesktop(t, debuggable), newSite(t)
	front, owner := d.openDiary(diary), d.person(t)
	written := ""
	for kind, features := range map[string]string{"tab": "", "window": "width=400,height=300"} {
		a := d.agent(t)
		popup := a.page(`<button onclick="did('pressed')">Press</button><script>did("opened")</script>`)
		a.open(fmt.Sprintf(`<button onclick="window.open('%s', '', '%s')">Open</button>`, popup, features))
		tab := firstTabIn(t, a.click(`button "Open"`))
		a.expect("opened")
		a.call("click", args{"tabId": tab, "name": "Press"})
		a.expect("pressed")
		d.awaitFront("Diary")
		expect.Equal(t, owner.sees(front, "active"), any(true))
		d.input("type", kind+".")
		written += kind + "."
		diary.expect(written)
		a.call("session_end", nil)
		expect.Equal(t, owner.sees(tab, "id"), nil)
	}
}
