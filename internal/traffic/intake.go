package traffic

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/sites"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/traffic/endpoints"
)

const (
	maxEndpoints = 2000
	maxOthers    = 50
)

// take applies the reports that are new. A poll and a flush can both bring the same ones.
func (o *Observer) take(profile string, batch wire.TrafficBatch) {
	o.mu.Lock()
	defer o.mu.Unlock()
	cursor := o.cursors[profile]
	if cursor.Run != batch.Run {
		for _, s := range o.sitesOf(profile) {
			if cursor.Run != "" {
				o.startOver(s)
			}
		}
		cursor = batch.TrafficCursor
	}
	touched := map[*account]bool{}
	for i, report := range batch.Reports {
		if s := o.sites[store.SiteKey{Profile: profile, Site: report.Site}]; s != nil && s.IsOn && batch.After+i >= cursor.After {
			a := s.account(report.Account)
			o.apply(a, report)
			touched[a] = true
		}
	}
	for a := range touched {
		o.saveEndpoints(a)
	}
	cursor.After = max(cursor.After, batch.After+len(batch.Reports))
	o.cursors[profile] = cursor
	o.announceChange()
}

func (o *Observer) apply(a *account, report wire.TrafficReport) {
	switch s := a.site; {
	case report.Piece != nil:
		o.takePiece(a, *report.Piece, report.Time)
	case report.Sighting != nil:
		o.takeSighting(a, *report.Sighting)
	case report.Login != nil:
		o.takeLogin(a, *report.Login, report.Time)
	case report.Tabs != nil && !slices.Equal(a.tabs, report.Tabs.IDs):
		a.tabs = report.Tabs.IDs
		o.note(a, o.status(a))
	case report.Other != "" && len(s.others) < maxOthers && !slices.Contains(s.others, report.Other):
		s.others = append(s.others, report.Other)
	case report.Lost > 0:
		// The ends of streams may be among them.
		s.lost += report.Lost
		o.abandon(s)
		o.tellStatus(s)
	}
}

func (o *Observer) takeSighting(a *account, piece wire.Piece) {
	if e, address := o.endpointOf(a, piece); e != nil {
		e.SawRequest(endpoints.Browser, address, piece.RequestHeaders, piece.RequestBody)
		e.SawResponse(piece.Status, endpoints.MediaType(piece.MediaType), "")
	}
}

// asHTTP takes a WebSocket for a part of the site at the same host.
func asHTTP(address string) string {
	if rest, isSocket := strings.CutPrefix(address, "ws"); isSocket {
		return "http" + rest
	}
	return address
}

// endpointOf returns the endpoint of a request, which may be new. It is nil for one that is not the site's, or too many.
func (o *Observer) endpointOf(a *account, piece wire.Piece) (*endpoints.Endpoint, *url.URL) {
	address, err := sites.ParseURL(asHTTP(piece.URL))
	origin := sites.Origin(asHTTP(piece.URL))
	if err != nil || !slices.Contains(a.site.origins(), origin) {
		return nil, nil
	}
	e := endpoints.At(piece.Method, origin, address)
	if known := a.endpoints[e.Name()]; known != nil {
		e = known
	} else if len(a.endpoints) >= maxEndpoints {
		a.site.lost++
		return nil, nil
	} else {
		a.endpoints[e.Name()] = e
		o.note(a, api.TrafficEvent{Type: endpointDiscovered, Method: e.Method, Path: e.Path, URL: e.Origin + e.Path})
	}
	a.unsaved[e] = true
	return e, address
}

func (o *Observer) saveEndpoints(a *account) {
	for e := range a.unsaved {
		content, err := json.Marshal(e)
		if err == nil {
			err = o.store.SaveTrafficRecord(a.record(store.KindEndpoint, e.Name(), time.Now().UnixMilli(), content))
		}
		if err != nil {
			o.log.Error("an endpoint was not stored, and is tried again with the next request", "error", err)
			return
		}
		delete(a.unsaved, e)
	}
}

// abandon ends the site's open requests, of which no more may come.
func (o *Observer) abandon(s *site) {
	for _, a := range s.accounts {
		for _, x := range a.open {
			o.end(x, lost, "")
		}
	}
	o.announceChange()
}

// startOver is for a browser that has gone, or has forgotten what it was doing.
func (o *Observer) startOver(s *site) {
	o.abandon(s)
	for _, a := range s.accounts {
		a.tabs = nil
	}
}
