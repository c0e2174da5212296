// Package expect holds the assertions that unit tests share. Each ends the test when it fails.
package expect

import (
	"reflect"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/api"
)

// OK wants no error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal compares deeply.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

// Failure wants an error with the code and a hint, whose text has all the parts.
func Failure(t testing.TB, err error, code api.Code, parts ...string) {
	t.Helper()
	if failure := api.AsError(err); failure == nil || failure.Code != code || failure.Hint == "" {
		t.Fatalf("want %s with a hint, got: %v", code, err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Fatalf("%q is missing from: %v", part, err)
		}
	}
}
