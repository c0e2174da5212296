// Package expect holds the assertions that tests share. Each ends the test when it fails.
package expect

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tabwire/tabwire/api"
)

// Patience bounds every wait. It is there to end a hang, not to measure speed.
const Patience = time.Minute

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
	Contains(t, err.Error(), parts...)
}

// Contains wants all the parts in the text.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%.4000s", part, text)
		}
	}
}

// Lacks wants none of the parts in the text.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q should not be in:\n%.4000s", part, text)
		}
	}
}

// Eventually waits for something that gives no event.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
