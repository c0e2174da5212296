package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

const (
	shopLoginForm  = `<form method=post action=/shop/login><label>User <input name=user></label><label>Password <input name=password type=password></label><button>Log in</button></form>`
	shopSearchForm = `<h1>Welcome, %s</h1><form action=/shop><input name=q type=search aria-label=Search></form><p id=cart>The cart is empty</p>`
	shopItem       = `<p><button onclick="fetch('/shop/cart?item=%[1]s', {method: 'POST'}).then(r => r.text()).then(text => { cart.textContent = text; did(text) })">Add %[1]s</button>`
	shopPassword   = "correct horse"
)

// serveDoorShop adds a shop that knows its customer by a lasting cookie, and returns its URL.
func serveDoorShop(s *site) string {
	// Ports do not separate cookies, so each shop names its own.
	cookie := "shop" + rand.Text()
	s.mux.HandleFunc("POST /shop/login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") == shopPassword {
			http.SetCookie(w, &http.Cookie{Name: cookie, Value: r.FormValue("user"), Path: "/shop", MaxAge: 3600, HttpOnly: true})
		}
		http.Redirect(w, r, "/shop", http.StatusSeeOther)
	})
	s.mux.HandleFunc("POST /shop/cart", func(w http.ResponseWriter, r *http.Request) {
		if user, err := r.Cookie(cookie); err == nil {
			fmt.Fprintf(w, "%s has a %s", user.Value, r.FormValue("item"))
		}
	})
	s.mux.HandleFunc("GET /shop", func(w http.ResponseWriter, r *http.Request) {
		user, err := r.Cookie(cookie)
		if err != nil {
			fmt.Fprint(w, pageHead, shopLoginForm)
			return
		}
		fmt.Fprintf(w, pageHead+shopSearchForm, html.EscapeString(user.Value))
		for _, item := range []string{"teapot", "teacup", "kettle"} {
			if query := r.FormValue("q"); query != "" && strings.Contains(item, query) {
				fmt.Fprintf(w, shopItem, item)
			}
		}
	})
	return s.origin + "/shop"
}

// shopper runs a tool through one door. For read_page it returns the snapshot.
type shopper func(tool string, params args) string

func shopThrough(t *testing.T, s *site, call shopper) {
	t.Helper()
	call("navigate", args{"url": serveDoorShop(s)})
	login := call("read_page", args{})
	call("type", args{"ref": refIn(t, login, `"User"`), "text": "ada"})
	expect.Lacks(t, call("type", args{"ref": refIn(t, login, `"Password"`), "text": shopPassword}), shopPassword)
	expect.Contains(t, call("click", args{"ref": refIn(t, login, `button "Log in"`)}), "Welcome, ada")
	call("type", args{"ref": refIn(t, call("read_page", args{}), `searchbox "Search"`), "text": "tea", "submit": true})
	results := call("read_page", args{})
	expect.Lacks(t, results, "kettle")
	call("click", args{"ref": refIn(t, results, `button "Add teacup"`)})
	s.expect("ada has a teacup")
	expect.Contains(t, call("read_page", args{}), "ada has a teacup")
}

// curlShopper runs curl, after the words of a wrapper if there are any.
func curlShopper(t *testing.T, url, key string, wrapper ...string) shopper {
	session := rand.Text()
	return func(tool string, params args) string {
		t.Helper()
		words := append(slices.Clone(wrapper), "curl", "-sS", "--noproxy", "*", "--fail-with-body", url+commandRoute, "-H", "Authorization: Bearer "+key,
			"-d", jsonText(t, args{"command": tool, "params": params, "session": session}))
		out := runProgram(t, exec.CommandContext(t.Context(), words[0], words[1:]...))
		var reply struct {
			ID       string
			OK       bool
			Duration *int
			Result   struct{ Text string }
		}
		expect.OK(t, json.Unmarshal([]byte(out), &reply))
		if !reply.OK || !strings.HasPrefix(reply.ID, "cmd_") || reply.Duration == nil {
			t.Fatalf("the envelope is incomplete: %s", out)
		}
		if tool == "read_page" {
			return reply.Result.Text
		}
		return out
	}
}

// cliShopper writes each call as a person would, with positional arguments.
func cliShopper(t *testing.T, run func(words ...string) string) shopper {
	return func(tool string, params args) string {
		t.Helper()
		words := []string{strings.Replace(tool, "read_page", "snapshot", 1)}
		for _, name := range []string{"url", "ref", "text"} {
			if value, given := params[name].(string); given {
				words = append(words, value)
			}
		}
		if params["submit"] == true {
			words = append(words, "--submit")
		}
		return run(words...)
	}
}
