// Package plugin makes a Go program a Tabwire plugin. Call Serve from main, and build the program as
// NAME.plugin in the daemon's plugins folder.
//
// The daemon starts the program for each call, so nothing in its memory lasts from one to the next.
package plugin

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/pipe"
	"github.com/tabwire/tabwire/internal/base/schema"
)

// Plugin is a set of commands, which callers know as Name.KEY.
type Plugin struct {
	Name     string
	Version  string
	Commands map[string]Command
}

// Command is made by Define.
type Command struct {
	declared pipe.Declared
	execute  func(*Context, json.RawMessage) (any, error)
}

// Define makes a command. P is a struct, whose fields are its parameters: one without omitempty is
// required, and the tags doc, enum, min and max describe it. An *api.Error keeps its code.
func Define[P, R any](description string, execute func(*Context, P) (R, error)) Command {
	described, _ := json.Marshal(schema.Of(reflect.TypeFor[P]()).JSON()) // it holds only strings and numbers
	return Command{pipe.Declared{Description: description, Params: described}, func(c *Context, encoded json.RawMessage) (any, error) {
		var params P
		if err := schema.Decode(encoded, &params); err != nil {
			return nil, err
		}
		return execute(c, params)
	}}
}

// Serve answers the daemon, and then returns. What the program prints goes to the daemon's log.
func Serve(p Plugin) {
	c := &Context{in: json.NewDecoder(os.Stdin), out: json.NewEncoder(os.Stdout)}
	os.Stdout = os.Stderr
	var start pipe.Start
	if os.Getenv("TABWIRE_PLUGIN") == "" || c.in.Decode(&start) != nil {
		fmt.Fprintf(os.Stderr, "This is a Tabwire plugin. Put it in the plugins folder as %s.plugin.\n", p.Name)
		os.Exit(1)
	}
	c.Settings = start.Settings
	var last pipe.Message
	result, err := p.run(c, start)
	if err == nil {
		last.Result, err = json.Marshal(result)
	}
	last.Error = api.AsError(err)
	c.mu.Lock()
	_ = c.out.Encode(last) // it fails only if the daemon has gone
}

func (p Plugin) run(c *Context, start pipe.Start) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = api.Errorf(api.CodeScriptError, "%s: panic: %v", placeOfPanic(), cause)
		}
	}()
	if start.Command == "" {
		manifest := pipe.Manifest{Name: p.Name, Version: p.Version, Commands: map[string]pipe.Declared{}}
		for name, command := range p.Commands {
			manifest.Commands[name] = command.declared
		}
		return manifest, nil
	}
	return p.Commands[start.Command].execute(c, start.Params)
}

func placeOfPanic() string {
	// The first two are this function and the one that has recovered.
	for depth := 2; ; depth++ {
		counter, file, line, found := runtime.Caller(depth)
		if !found || !strings.HasPrefix(strings.TrimPrefix(runtime.FuncForPC(counter).Name(), "internal/"), "runtime") {
			return fmt.Sprintf("%s:%d", file[strings.LastIndex(file, "/")+1:], line)
		}
	}
}
