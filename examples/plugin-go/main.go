// A plugin in Go. Build it into the plugins folder, and run "tabwire links list example.com":
//
//	go build -o ~/.config/tabwire/plugins/links.plugin ./examples/plugin-go
package main

import (
	"cmp"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/plugin"
)

type params struct {
	URL   string `json:"url" doc:"The page to open."`
	Limit int    `json:"limit,omitempty" min:"1" doc:"Default: 20."`
}

type link struct {
	Text string `json:"text"`
	Href string `json:"href"`
}

func list(c *plugin.Context, p params) (links []link, err error) {
	page, err := plugin.Do(c, api.Navigate, api.NavigateParams{URL: p.URL})
	if err != nil {
		return nil, err
	}
	c.Log("reading " + page.URL)
	found, err := plugin.Do(c, api.Query, api.QueryParams{Selector: "a[href]", Attrs: []string{"href"}, Limit: cmp.Or(p.Limit, 20)})
	for _, element := range found.Elements {
		links = append(links, link{element.Text, element.Attrs["href"]})
	}
	return links, err
}

func main() {
	plugin.Serve(plugin.Plugin{Name: "links", Version: "1.0.0", Commands: map[string]plugin.Command{
		"list": plugin.Define("List the links of a page.", list),
	}})
}
