package plugins

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja"

	"github.com/tabwire/tabwire/internal/base/pipe"
)

// helperSource is run before the plugin, which can replace the built-ins.
const helperSource = `({
	describe: (plugin) => JSON.stringify({name: plugin.name, version: String(plugin.version ?? ""), commands: plugin.commands}),
	settle: (value, done, failed) => Promise.resolve(value).then((result) => done(JSON.stringify(result))).catch(failed),
	Error,
	parse: JSON.parse,
	stringify: JSON.stringify,
})`

// script is a plugin in JavaScript.
type script struct {
	*engine
	bundle
	log      logger
	exported *goja.Object
	helpers  *goja.Object
}

func openScript(ctx context.Context, b bundle, log logger) (s *script, manifest pipe.Manifest, err error) {
	s = &script{engine: newEngine(), bundle: b, log: log}
	ctx, cancel := context.WithTimeoutCause(ctx, turnLimit+watchEvery, fmt.Errorf("init did not finish within %v", turnLimit))
	defer cancel()
	loading := s.newTask("init", nil)
	_, err = loading.run(ctx, func() (goja.Value, error) {
		if err := s.evaluate(); err != nil {
			return nil, err
		}
		if err := s.describe(&manifest); err != nil {
			return nil, err
		}
		if init, hasInit := goja.AssertFunction(s.exported.Get("init")); hasInit {
			settings, err := readSettings(b.dir, manifest.Name)
			if err != nil {
				return nil, err
			}
			return init(s.exported, loading.context(settings))
		}
		return goja.Undefined(), nil
	})
	s.script = ""
	return s, manifest, err
}

func (s *script) evaluate() error {
	helpers, err := s.vm.RunScript("", helperSource)
	if err == nil {
		s.helpers, err = helpers.ToObject(s.vm), s.addGlobals()
	}
	var program *goja.Program
	if err == nil {
		program, err = compile(s.file, s.script)
	}
	if err == nil {
		_, err = s.vm.RunProgram(program)
	}
	if err != nil {
		return err
	}
	// CommonJS exports the plugin itself.
	for _, found := range []goja.Value{property(s.vm.Get(exportsName), "default"), s.vm.Get(exportsName)} {
		if property(found, "commands") != nil {
			s.exported = found.ToObject(s.vm)
			return nil
		}
	}
	return placed{errors.New(s.placeOf("export") + ": its default export must be {name, version, commands}")}
}

// property is nil unless the value is an object that has it.
func property(value goja.Value, name string) goja.Value {
	if object, isObject := value.(*goja.Object); isObject {
		if found := object.Get(name); found != nil && !goja.IsUndefined(found) && !goja.IsNull(found) {
			return found
		}
	}
	return nil
}

func (s *script) help(name string, args ...goja.Value) (goja.Value, error) {
	helper, _ := goja.AssertFunction(s.helpers.Get(name))
	return helper(goja.Undefined(), args...)
}

func (s *script) valueOf(encoded []byte) goja.Value {
	value, err := s.help("parse", s.vm.ToValue(string(encoded)))
	if err != nil {
		panic(err) // an interrupt, which turn recovers
	}
	return value
}

func (s *script) describe(manifest *pipe.Manifest) error {
	commands := s.exported.Get("commands").ToObject(s.vm)
	for _, key := range commands.Keys() {
		if _, isCallable := goja.AssertFunction(property(commands.Get(key), "execute")); !isCallable {
			return placed{fmt.Errorf("%s: the command %q must be {description, params?, execute(params, ctx)}", s.placeOf(key), key)}
		}
	}
	described, err := s.help("describe", s.exported)
	if err != nil {
		return err
	}
	err = json.Unmarshal([]byte(described.String()), manifest)
	if wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](err); isWrong {
		key := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return placed{fmt.Errorf("%s: %s must not be of the type %s", s.placeOf(key), key, wrong.Value)}
	}
	return err
}

func (s *script) execute(ctx context.Context, start pipe.Start, send sender) (json.RawMessage, error) {
	t := s.newTask(start.Command, send)
	return t.run(ctx, func() (goja.Value, error) {
		command := property(s.exported.Get("commands"), start.Command)
		execute, isCallable := goja.AssertFunction(property(command, "execute"))
		if !isCallable {
			return nil, errors.New("the plugin has removed this command")
		}
		return execute(command, s.valueOf(start.Params), t.context(start.Settings))
	})
}

func (s *script) placeOf(key string) string {
	at := regexp.MustCompile(`(^|[^\w"'.$]|["'])` + regexp.QuoteMeta(key) + `["']?\s*([:(,]|default\b)`).FindStringIndex(s.source)
	if at == nil {
		return s.file + ":1"
	}
	return fmt.Sprintf("%s:%d", s.file, 1+strings.Count(s.source[:at[0]+1], "\n"))
}
