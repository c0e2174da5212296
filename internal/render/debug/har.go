package debug

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/version"
)

type object = map[string]any

// HAR is the log of an HTTP archive 1.2. The requests must be masked already.
func HAR(requests []api.NetworkRequest) (json.RawMessage, error) {
	entries := []object{}
	for _, r := range requests {
		entries = append(entries, entryOf(r))
	}
	return json.Marshal(object{"version": "1.2", "creator": object{"name": "Tabwire", "version": version.Number}, "pages": []object{}, "entries": entries})
}

func entryOf(r api.NetworkRequest) object {
	query := []object{}
	if address, err := url.Parse(r.URL); err == nil {
		for _, name := range slices.Sorted(maps.Keys(address.Query())) {
			for _, value := range address.Query()[name] {
				query = append(query, object{"name": name, "value": value})
			}
		}
	}
	request, response := messageOf(r.RequestHeaders, len(r.RequestBody)), messageOf(r.ResponseHeaders, -1)
	maps.Copy(request, object{"method": r.Method, "url": r.URL, "queryString": query})
	if r.RequestBody != "" {
		request["postData"] = object{"mimeType": header(r.RequestHeaders, "content-type"), "text": r.RequestBody}
	}
	content := object{"size": len(r.ResponseBody), "mimeType": cmp.Or(header(r.ResponseHeaders, "content-type"), "x-unknown"), "text": r.ResponseBody, "comment": r.BodyNote}
	maps.Copy(response, object{
		"status": r.Status, "statusText": http.StatusText(r.Status), "content": content, "redirectURL": header(r.ResponseHeaders, "location"), "_transferSize": r.Size,
	})
	if r.Error != "" {
		response["_error"] = r.Error
	}
	t := *cmp.Or(r.Timing, &api.Timing{Wait: float64(r.Duration)})
	receive := max(float64(r.Duration)-t.DNS-t.Connect-t.Wait, 0)
	entry := object{
		"startedDateTime": time.UnixMilli(r.Started).UTC().Format("2006-01-02T15:04:05.000Z"), "time": t.DNS + t.Connect + t.Wait + receive,
		"request": request, "response": response, "cache": object{}, "_resourceType": r.Type,
		"timings": object{"dns": cmp.Or(t.DNS, -1), "connect": cmp.Or(t.Connect, -1), "send": 0, "wait": t.Wait, "receive": receive},
	}
	var messages []object
	for _, frame := range r.Frames {
		messages = append(messages, object{"type": map[bool]string{true: "send", false: "receive"}[frame.Sent], "time": float64(frame.Time) / 1000, "opcode": 1, "data": frame.Text})
		entry["_webSocketMessages"] = messages
	}
	return entry
}

func messageOf(headers map[string]string, bodySize int) object {
	listed := []object{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		listed = append(listed, object{"name": name, "value": headers[name]})
	}
	return object{"httpVersion": "", "headers": listed, "cookies": []object{}, "headersSize": -1, "bodySize": bodySize}
}

func header(headers map[string]string, wanted string) string {
	for name, value := range headers {
		if strings.EqualFold(name, wanted) {
			return value
		}
	}
	return ""
}
