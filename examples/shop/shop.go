package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

//go:embed shop.html
var shopPage []byte

type product struct {
	Name  string `json:"name"`
	Price int    `json:"price"`
}

var products = []product{{"Brass desk lamp", 59}, {"Paper floor lamp", 85}, {"Clip-on desk light", 19}, {"Glass pendant", 120}}

// shop serves the sample site, and reports each order that is placed.
func shop(orders chan<- string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(shopPage) })
	mux.HandleFunc("GET /products", func(w http.ResponseWriter, r *http.Request) {
		found := []product{}
		for _, p := range products {
			if strings.Contains(strings.ToLower(p.Name), strings.ToLower(r.FormValue("words"))) {
				found = append(found, p)
			}
		}
		_ = json.NewEncoder(w).Encode(found)
	})
	mux.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		order := fmt.Sprintf("%s to %s by %s", r.FormValue("items"), r.FormValue("city"), r.FormValue("delivery"))
		if r.FormValue("gift") != "" {
			order += ", gift-wrapped"
		}
		orders <- order
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintf(w, "Order placed: %s.", order)
	})
	return mux
}
