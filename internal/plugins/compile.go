package plugins

import (
	"reflect"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

func compile(file, script string) (*goja.Program, error) {
	parsed, err := goja.Parse(file, script)
	if err != nil {
		return nil, err
	}
	markLoops(reflect.ValueOf(parsed.Body), map[any]bool{})
	return goja.CompileAST(parsed, true)
}

// markLoops gives each loop without a real condition one that is as true. The engine knows the lines of names
// and not of constants, and so it could not say where "while (true) {}" was stopped.
func markLoops(node reflect.Value, seen map[any]bool) {
	switch node.Kind() {
	case reflect.Slice:
		for _, item := range node.Seq2() {
			markLoops(item, seen)
		}
	case reflect.Struct:
		for field, value := range node.Fields() {
			if field.IsExported() {
				markLoops(value, seen)
			}
		}
	case reflect.Interface:
		markLoops(node.Elem(), seen)
	case reflect.Pointer:
		if !node.IsNil() && !seen[node.Interface()] {
			seen[node.Interface()] = true
			markLoop(node.Interface())
			markLoops(node.Elem(), seen)
		}
	}
}

func markLoop(node any) {
	var test *ast.Expression
	switch loop := node.(type) {
	case *ast.WhileStatement:
		test = &loop.Test
	case *ast.DoWhileStatement:
		test = &loop.Test
	case *ast.ForStatement:
		test = &loop.Test
	default:
		return
	}
	if literal, isLiteral := (*test).(*ast.BooleanLiteral); *test == nil || isLiteral && literal.Value {
		*test = &ast.Identifier{Name: "Infinity", Idx: node.(ast.Node).Idx0()}
	}
}
