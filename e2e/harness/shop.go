package harness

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
	ShopPassword   = "correct horse"
)

// ServeDoorShop adds a shop that knows its customer by a lasting cookie, and returns its URL.
func ServeDoorShop(s *Site) string {
	// Ports do not separate cookies, so each shop names its own.
	cookie := "shop" + rand.Text()
	s.Mux.HandleFunc("POST /shop/login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("password") == ShopPassword {
			http.SetCookie(w, &http.Cookie{Name: cookie, Value: r.FormValue("user"), Path: "/shop", MaxAge: 3600, HttpOnly: true})
		}
		http.Redirect(w, r, "/shop", http.StatusSeeOther)
	})
	s.Mux.HandleFunc("POST /shop/cart", func(w http.ResponseWriter, r *http.Request) {
		if user, err := r.Cookie(cookie); err == nil {
			fmt.Fprintf(w, "%s has a %s", user.Value, r.FormValue("item"))
		}
	})
	s.Mux.HandleFunc("GET /shop", func(w http.ResponseWriter, r *http.Request) {
		user, err := r.Cookie(cookie)
		if err != nil {
			fmt.Fprint(w, PageHead, shopLoginForm)
			return
		}
		fmt.Fprintf(w, PageHead+shopSearchForm, html.EscapeString(user.Value))
		for _, item := range []string{"teapot", "teacup", "kettle"} {
			if query := r.FormValue("q"); query != "" && strings.Contains(item, query) {
				fmt.Fprintf(w, shopItem, item)
			}
		}
	})
	return s.Origin + "/shop"
}

// Shopper runs a tool through one door. For read_page it returns the snapshot.
type Shopper func(tool string, params Args) string

func ShopThrough(t *testing.T, s *Site, call Shopper) {
	t.Helper()
	call("navigate", Args{"url": ServeDoorShop(s)})
	login := call("read_page", Args{})
	call("type", Args{"ref": RefIn(t, login, `"User"`), "text": "ada"})
	expect.Lacks(t, call("type", Args{"ref": RefIn(t, login, `"Password"`), "text": ShopPassword}), ShopPassword)
	expect.Contains(t, call("click", Args{"ref": RefIn(t, login, `button "Log in"`)}), "Welcome, ada")
	call("type", Args{"ref": RefIn(t, call("read_page", Args{}), `searchbox "Search"`), "text": "tea", "submit": true})
	results := call("read_page", Args{})
	expect.Lacks(t, results, "kettle")
	call("click", Args{"ref": RefIn(t, results, `button "Add teacup"`)})
	s.Expect("ada has a teacup")
	expect.Contains(t, call("read_page", Args{}), "ada has a teacup")
}

// CurlShopper runs curl, after the words of a wrapper if there are any.
func CurlShopper(t *testing.T, url, key string, wrapper ...string) Shopper {
	session := rand.Text()
	return func(tool string, params Args) string {
		t.Helper()
		words := append(slices.Clone(wrapper), "curl", "-sS", "--noproxy", "*", "--fail-with-body", url+CommandRoute, "-H", "Authorization: Bearer "+key,
			"-d", JSONText(t, Args{"command": tool, "params": params, "session": session}))
		out := RunProgram(t, exec.CommandContext(t.Context(), words[0], words[1:]...))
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

// CLIShopper writes each call as a person would, with positional arguments.
func CLIShopper(t *testing.T, run func(words ...string) string) Shopper {
	return func(tool string, params Args) string {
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
