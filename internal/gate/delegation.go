package gate

import "context"

// DelegatedField carries the count to another machine, in a message's metadata.
const DelegatedField = "tabwire/delegated"

type delegatedKey struct{}

// WithDelegated notes how often the work has been handed on by agents, on this machine or another.
func WithDelegated(ctx context.Context, times int) context.Context {
	return context.WithValue(ctx, delegatedKey{}, times)
}

// Delegated is 0 for work that no agent has handed on.
func Delegated(ctx context.Context) int {
	times, _ := ctx.Value(delegatedKey{}).(int)
	return times
}
