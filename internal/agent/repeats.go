package agent

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/api"
)

const (
	// window is how many calls are looked back on. It is enough for a circle of four.
	window = 20
	warnAt = 3
	stopAt = 5
)

// repeats notices calls that are made again and again with the same result.
type repeats struct {
	recent [][sha256.Size]byte
	tool   string
	// isWarned says that the model was warned after its last step.
	isWarned bool
}

func (r *repeats) note(tool, args, result string, media []api.Media) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q", tool, strings.Join(strings.Fields(args), ""), result)
	for _, one := range media {
		hash.Write(one.Data)
	}
	r.recent, r.tool = append(r.recent[max(0, len(r.recent)-window+1):], [sha256.Size]byte(hash.Sum(nil))), tool
}

// count is how often the last call has been made since anything new was. A call that comes up again
// between new ones, as Next does in a wizard, is no circle.
func (r *repeats) count() (times int) {
	last := len(r.recent) - 1
	for i := last; i >= 0; i-- {
		if r.recent[i] == r.recent[last] {
			times++
		} else if slices.Index(r.recent, r.recent[i]) == i && !slices.Contains(r.recent[i+1:], r.recent[i]) {
			break
		}
	}
	return times
}

func (r *repeats) verdict() (remark string, err error) {
	times, wasWarned := r.count(), r.isWarned
	r.isWarned = times >= warnAt
	switch {
	case times >= stopAt && wasWarned:
		return "", api.Errorf(api.CodeModelFailed, "The model keeps repeating %s with the same result, and was stopped.", r.tool).WithHint("Say more about how to do it, or try another model.")
	case times >= warnAt:
		return fmt.Sprintf("You have made this call %d times with the same result. Try something else, or say what is in the way.", times), nil
	}
	return "", nil
}
