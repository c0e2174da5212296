package debug

import (
	"cmp"
	"fmt"
	"strings"
)

// node is a call in a CPU profile's tree.
type node struct {
	ID, Parent int
	CallFrame  struct {
		FunctionName, URL, CodeType string
		ScriptID                    int
		LineNumber, ColumnNumber    int
	}
}

const inExtension = "an extension's script"

type sample struct {
	at, took float64
	function string
}

// samplesOf joins each thread's profile from its chunks.
func samplesOf(byName map[string][]event) map[thread][]sample {
	all := map[thread][]sample{}
	for _, profile := range byName["Profile"] {
		nodes, at, own := map[int]node{}, profile.Args.Data.StartTime, thread{profile.PID, profile.TID}
		for _, chunk := range byName["ProfileChunk"] {
			if chunk.PID != profile.PID || fmt.Sprint(chunk.ID) != fmt.Sprint(profile.ID) {
				continue
			}
			data := chunk.Args.Data
			for _, n := range data.CPUProfile.Nodes {
				nodes[n.ID] = n
			}
			for i, id := range data.CPUProfile.Samples[:min(len(data.CPUProfile.Samples), len(data.TimeDeltas))] {
				at += data.TimeDeltas[i]
				all[own] = append(all[own], sample{at, data.TimeDeltas[i], functionAt(nodes, id)})
			}
		}
	}
	return all
}

// functionAt puts the time of a built-in function down to the page's function that has called it.
func functionAt(nodes map[int]node, id int) string {
	for depth := 0; depth < len(nodes) && id != 0; depth, id = depth+1, nodes[id].Parent {
		if frame := nodes[id].CallFrame; strings.Contains(frame.URL, "-extension:") {
			return inExtension
		} else if frame.URL != "" {
			return fmt.Sprintf("%s (%s:%d:%d)", cmp.Or(frame.FunctionName, "an unnamed function"), frame.URL, frame.LineNumber+1, frame.ColumnNumber+1)
		} else if frame.CodeType == "JS" && frame.FunctionName != "" && frame.ScriptID != 0 {
			return frame.FunctionName
		}
	}
	return "the browser (style, layout, garbage)"
}
