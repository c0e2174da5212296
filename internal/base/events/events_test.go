package events

import (
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestASlowReaderLosesEventsIsToldSoAndHoldsUpNobody(t *testing.T) {
	var bus Bus
	slow, _ := bus.Subscribe(func(Notice) bool { return true })
	quick, _ := bus.Subscribe(func(Notice) bool { return true })
	for i := range backlog + 5 {
		bus.Publish(Notice{Data: i})
		expect.Equal(t, quick.Take(), []Notice{{Data: i}})
	}
	taken := slow.Take()
	expect.Equal(t, len(taken), backlog+1)
	expect.Equal(t, taken[backlog].Data.(api.Event).Lost, 5)
}
