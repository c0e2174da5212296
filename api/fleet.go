package api

// FleetNodes lists the daemons that have joined the same NATS.
var FleetNodes = declare[None, FleetNodesResult](Command{
	Name: "fleet.nodes", Group: "fleet", Scope: ScopeRead, ReadOnly: true, Traits: SpansNodes,
	Summary: "List the machines on the same NATS.",
})

// Node is one daemon of a fleet.
type Node struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	IsSelf  bool   `json:"isSelf,omitempty"`
	HasKey  bool   `json:"hasKey" doc:"This node has a key for it, without which it gives nothing."`
}

// FleetNodesResult is the result of FleetNodes.
type FleetNodesResult struct {
	Nodes []Node `json:"nodes"`
}

// NodeFailure says why a node's browsers are not listed.
type NodeFailure struct {
	Node    string `json:"node"`
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// FleetStatus is how a daemon stands with its NATS.
type FleetStatus struct {
	Node      string `json:"node"`
	Connected bool   `json:"connected"`
	Problem   string `json:"problem,omitempty" doc:"Why it is not connected, and what to do."`
}
