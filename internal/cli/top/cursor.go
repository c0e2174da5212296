package top

// cursor is a place in a list whose length changes under it.
type cursor struct {
	at, top int
	// A log's cursor stays on the newest row for as long as it is left there.
	isLog, isFollowing bool
}

var logCursor = cursor{isLog: true, isFollowing: true}

// index is -1 in an empty list.
func (c *cursor) index(length int) int {
	if c.isFollowing {
		return length - 1
	}
	return min(c.at, length-1)
}

func (c *cursor) move(by, length int) {
	c.at = max(0, min(c.index(length)+by, length-1))
	c.isFollowing = c.isLog && c.at >= length-1
}

func (c *cursor) dropFirst() { c.at, c.top = max(0, c.at-1), max(0, c.top-1) }

// scroll returns the first row to show, having moved as little as keeps the cursor in sight.
func (c *cursor) scroll(length, height int) int {
	at := c.index(length)
	c.top = max(0, at-height+1, min(c.top, at, length-height))
	return c.top
}
