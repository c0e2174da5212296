package top

import "time"

// The least time from the end of one fetch to the start of the next.
const (
	askedFloor = 300 * time.Millisecond
	eventFloor = 2 * time.Second
	// A key without admin is likely an agent's, whose 60 calls a minute the dashboard must not use up.
	sharedKeyFloor = 10 * time.Second
)

// pace turns any number of reasons to fetch into one fetch at a time, and loses none that came during it.
type pace struct {
	isWanted, isRunning bool
	floor               time.Duration
	ended               time.Time
}

func (p *pace) want(floor time.Duration) {
	if !p.isWanted || floor < p.floor {
		p.isWanted, p.floor = true, floor
	}
}

// start reports whether a fetch is due, and if so takes it as begun.
func (p *pace) start(now time.Time) bool {
	if !p.isWanted || p.isRunning || now.Sub(p.ended) < p.floor {
		return false
	}
	p.isWanted, p.isRunning = false, true
	return true
}

func (p *pace) end(now time.Time) { p.isRunning, p.ended = false, now }
