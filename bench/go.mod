module github.com/tabwire/tabwire/bench

go 1.26.0

require (
	github.com/coder/websocket v1.8.15
	github.com/tiktoken-go/tokenizer v0.10.0
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	golang.org/x/net v0.58.0 // indirect
	golang.org/x/text v0.43.0 // indirect
)

require (
	github.com/dlclark/regexp2/v2 v2.11.0 // indirect
	github.com/tabwire/tabwire v0.0.0
)

replace github.com/tabwire/tabwire => ../
