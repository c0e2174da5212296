package rest

import (
	"context"
	"encoding/json"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/policy/access"
)

// counter numbers the calls that really ran, in their responses' IDs.
type counter struct {
	replays
	runs int
}

func clickBy(key, params string) *gate.Call {
	return &gate.Call{Principal: access.Principal{Name: key}, Tree: new(gate.CallTree), Request: api.Request{Command: "click", Params: json.RawMessage(params)}}
}

func (c *counter) send(key string, call *gate.Call, response api.Response) api.Response {
	return c.once(context.Background(), key, call, func() api.Response {
		c.runs++
		response.ID = strconv.Itoa(c.runs)
		return response
	})
}

var click = clickBy("desk", `{"ref":"e1"}`)

func TestAnIdempotencyKeyNamesOneCallOfOneCaller(t *testing.T) {
	var c counter
	expect.Equal(t, c.send("a", click, api.Response{}).ID, "1")
	expect.Equal(t, c.send("b", click, api.Response{}).ID, "2")
	expect.Equal(t, c.send("a", clickBy("laptop", `{"ref":"e1"}`), api.Response{}).ID, "3")
	expect.Failure(t, c.send("a", clickBy("desk", `{"ref":"e2"}`), api.Response{}).Error, api.CodeBadRequest, "different call")
	expect.Equal(t, c.send("a", click, api.Response{}).ID, "1")
}

func TestOnlyACallThatIsMeantToBeSentAgainRunsAgain(t *testing.T) {
	for name, test := range map[string]struct {
		first    api.Response
		hasActed bool
		runs     int
	}{
		"rate limited":        {api.Response{Error: &api.Error{Code: api.CodeRateLimited}}, false, 2},
		"rate limited midway": {api.Response{Error: &api.Error{Code: api.CodeRateLimited}}, true, 1},
		"pending midway":      {api.Response{Error: &api.Error{Code: api.CodeConfirmationPending}}, true, 2},
		"perhaps done":        {api.Response{Error: &api.Error{Code: api.CodeBrowserLost}}, false, 1},
		"huge":                {api.Response{Result: make([]byte, maxReplayBytes)}, false, 1},
	} {
		t.Run(name, func(t *testing.T) {
			var c counter
			click := clickBy("desk", "{}")
			click.Tree.HasActed = test.hasActed
			c.send("a", click, test.first)
			c.send("a", click, api.Response{})
			expect.Equal(t, c.runs, test.runs)
		})
	}
}

func TestARetryWaitsForTheCallThatIsStillRunning(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counter
		go c.once(t.Context(), "a", click, func() api.Response {
			time.Sleep(time.Minute)
			return api.Response{ID: "slow"}
		})
		synctest.Wait()
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		expect.Equal(t, c.once(impatient, "a", click, nil).Error.Code, api.CodeTimeout)
		expect.Equal(t, c.send("a", click, api.Response{}).ID, "slow")
	})
}

func TestRepliesAreForgottenWithAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counter
		for _, step := range []struct {
			wait time.Duration
			want string
		}{{0, "1"}, {ReplayLifetime, "1"}, {time.Second, "2"}} {
			time.Sleep(step.wait)
			expect.Equal(t, c.send("a", click, api.Response{}).ID, step.want)
		}
	})
}

func TestTheOldestRepliesMakeRoom(t *testing.T) {
	half := make([]byte, maxReplayBytes/2)
	for name, large := range map[string]api.Response{
		"results":        {Result: half},
		"failed batches": {Error: &api.Error{Result: &api.Partial{Steps: []api.StepResult{{Result: half}}}}},
	} {
		t.Run(name, func(t *testing.T) {
			var c counter
			c.send("a", click, large)
			c.send("b", click, large)
			expect.Equal(t, c.send("b", click, large).ID, "2")
			expect.Equal(t, c.send("a", click, large).ID, "3")
		})
	}
}
