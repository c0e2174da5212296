package top

import "time"

// The least time from the end of one fetch to the start of the next.
const (
	askedFloor = 300 * time.Millisecond
	eventFloor = 2 * time.Second
	// A key without admin is likely an agent's, whose 60 calls a minute the dashboard must not use up.
	sharedKeyFloor = 10 * time.Second
)

// throttle turns any number of reasons to fetch into one fetch at a time, and loses none that came during it.
type throttle struct {
	isWanted, isRunning bool
	floor               time.Duration
	ended               time.Time
}

func (p *throttle) want(floor time.Duration) {
	if !p.isWanted || floor < p.floor {
		p.isWanted, p.floor = true, floor
	}
}

// start reports whether a fetch is due, and if so takes it as begun.
func (p *throttle) start(now time.Time) bool {
	if !p.isWanted || p.isRunning || now.Sub(p.ended) < p.floor {
		return false
	}
	p.isWanted, p.isRunning = false, true
	return true
}

func (p *throttle) end(now time.Time) { p.isRunning, p.ended = false, now }
