package capabilities

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/e2e/harness"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestTrafficHasEachKindOfStreamWhole(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{}).logIn("ada")
	for _, prompt := range []string{"lf", "crlf"} {
		expect.Equal(t, w.run(`chat.claude("`+prompt+`", {conversation: "`+chatgptThread+`"})`), replyText("ada", prompt))
		stream := w.lastStream()
		expect.Equal(t, outline(stream), replyText("ada", prompt)+" | complete")
		expect.Equal(t, fmt.Sprint(stream.Chunks, stream.Events[0].Event, stream.ConversationID), fmt.Sprint(claudeEvents, "message_start", chatgptThread))

		expect.Equal(t, w.run(`chat.chatgpt("`+prompt+`")`), replyText("ada", prompt))
		stream = w.lastStream()
		expect.Equal(t, outline(stream), replyText("ada", prompt)+" | complete")
		expect.Equal(t, stream.ConversationID+stream.Events[7].Data, chatgptThread+"[DONE]")
		expect.Contains(t, w.exchange(chatgptPath).RequestBody, `"prompt":"`+prompt)
	}
	expect.Equal(t, w.run(`chat.gemini("[a] \\ \"b")`), replyText("ada", `[a] \ "b`))
	stream := w.lastStream()
	expect.Equal(t, fmt.Sprint(stream.Chunks, stream.Reason, stream.Cut, stream.ConversationID), "4complete"+geminiThread)
	expect.Contains(t, stream.Events[3].Data, `[["wrb.fr"`, "Grüße 世界 🙂 ada: [a]")
}

func TestTrafficSaysHowAStreamEnded(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{}).logIn("ada")
	w.run(`chat.claude("midway", {stopAt: "content_block_start"})`)
	expect.Equal(t, w.lastStream().Reason, "abort")

	for _, end := range []struct {
		reason string
		cause  func()
	}{
		{"error", func() { w.run(`window.stop()`) }},
		{"refresh", func() { w.awaitLoad(func() { w.run(`setTimeout(() => location.reload())`) }) }},
		{"navigation", func() { w.awaitLoad(func() { w.run(`setTimeout(() => location.assign("/app"))`) }) }},
		{"closed", func() { harness.Do(t, w.Client, api.TabClose, api.TabParams{Page: w.tab}) }},
	} {
		prompt := "hold until " + end.reason
		w.run(`void chat.claude("` + prompt + `")`)
		w.Expect("waiting " + prompt)
		live := w.streams()
		expect.Equal(t, outline(live[len(live)-1]), replyText("ada", prompt)+" |")
		end.cause()
		expect.Equal(t, outline(w.lastStream()), replyText("ada", prompt)+" | "+end.reason)
	}
}

// The page aborts as soon as it has the last event of a reply that came all at once.
const abortedBursts = `(async () => {
	const copies = [];
	for (let round = 0; round < %d; round++) await chat.claude("burst", {stopAt: "message_stop", onReply: %s});
	return Promise.all(copies);
})()`

func TestTrafficKeepsTheAbortedBurstsThatACloneLoses(t *testing.T) {
	harness.IsSlow(t)
	t.Parallel()
	s := newChatSite(t)
	c := trusting(t, harness.SharedDaemon(t), s).Owner(t.Name())
	harness.Do(t, c, api.Navigate, api.NavigateParams{URL: s.url + "/new?incognito"})
	s.Expect("anonymous")
	clone := fmt.Sprintf(abortedBursts, 3, `(reply) => copies.push(reply.clone().text().catch((error) => error.name))`)
	const lost = `["AbortError","AbortError","AbortError"]`
	expect.Equal(t, harness.ScriptValue(t, c, clone), lost)

	t.Log("the page was open before it was watched")
	w := watchSite(t, harness.SharedDaemon(t), s, api.TrafficWatchParams{})
	for _, user := range []string{"", "ada"} {
		if user != "" {
			expect.Equal(t, w.logIn(user).run(clone), lost)
		}
		before := len(w.streams())
		for range 20 {
			w.run(fmt.Sprintf(abortedBursts, 5, "undefined"))
		}
		whole := 0
		for _, stream := range w.streams()[before:] {
			if stream.Chunks == claudeEvents && outline(stream) == replyText(user, "burst")+" | abort" {
				whole++
			}
		}
		expect.Equal(t, whole, 100)
	}
}

func TestTrafficKeepsALongStreamInOrder(t *testing.T) {
	t.Parallel()
	w := newWatched(t, api.TrafficWatchParams{})
	var body strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&body, "data: %d é\n\n", i)
	}
	w.serve("/long", "text/event-stream", body.String())
	w.run(`fetch("/long").then((reply) => reply.text()).then(() => 0)`)
	stream := w.lastStream()
	expect.Equal(t, fmt.Sprint(len(stream.Events), stream.Reason, stream.Cut), "10000complete")
	for i, event := range stream.Events {
		expect.Equal(t, event.Data, fmt.Sprint(i, " é"))
	}
}
