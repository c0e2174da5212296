package commands

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
	"github.com/tabwire/tabwire/internal/browser/wire"
	"github.com/tabwire/tabwire/internal/gate"
	"github.com/tabwire/tabwire/internal/render/reply"
)

const (
	defaultRows = 1000
	maxPages    = 2000
	// pagePatience is how long a page that shows no work may take to bring the next rows.
	pagePatience = 3 * time.Second
	pagePoll     = 50 * time.Millisecond
)

// sheet gathers a table over its pages.
type sheet struct {
	api.TableResult
	keys []string
	// seen has a digest of each page's rows.
	seen map[[sha256.Size]byte]bool
}

func (t *Tools) table(ctx context.Context, call *gate.Call, p api.PageTableParams) (api.TableResult, error) {
	target, err := optionalTarget(api.Target{Ref: p.Ref, Selector: p.Selector, Role: p.Role, Name: p.Name, Within: p.Within})
	if target != nil && p.Rows != "" {
		err = api.Errorf(api.CodeBadRequest, "Give either a target or rows.").WithHint("rows can name what holds them too, as in #list > .item.")
	}
	if err == nil && p.Next != "" {
		err = call.Principal.Need(api.ScopeAct)
	}
	if err != nil {
		return api.TableResult{}, err
	}
	h, err := t.tab(ctx, call, p.Page, toRead, longTimeout)
	if err != nil {
		return api.TableResult{}, err
	}
	limit := cmp.Or(p.MaxRows, defaultRows)
	// One row more tells a table that ends at the limit from one that goes on.
	params := wire.TableParams{Target: target, Rows: p.Rows, Next: p.Next, MaxRows: limit + 1}
	page, err := run(ctx, h, wire.ReadTable, params)
	if err != nil {
		return api.TableResult{}, err
	}
	s := &sheet{TableResult: api.TableResult{Columns: page.Columns, Rows: [][]string{}, Complete: true, TabID: h.tabID, Notes: page.Notes, Chosen: page.Chosen}, keys: page.Keys, seen: map[[sha256.Size]byte]bool{}}
	if page.Back != "" {
		s.lacks("It began after the first page: %s leads back.", words.Quote(page.Back))
	}
	s.add(page, nil)
	for params.Target, params.Again = nil, page.Place; page.Next != 0 && page.Missing == "" && len(s.Rows) < limit && s.Pages < maxPages; {
		later, err := h.turnPage(ctx, params, page)
		switch failure := api.AsError(err); {
		case failure != nil && (ctx.Err() != nil || failure.Approval != nil):
			return api.TableResult{}, err
		case failure != nil:
			page.Missing = fmt.Sprintf("Page %d could not be read: %s", s.Pages+1, failure.Message)
		case s.seen[digestOf(later)]:
			s.Notes = append(s.Notes, fmt.Sprintf("After page %d, %s brought no new rows.", s.Pages, words.Quote(p.Next)))
			page.Next, page.IsLast = 0, true
		case later.Keys == nil && !slices.Equal(later.Columns, s.Columns):
			page.Missing = fmt.Sprintf("Page %d has other columns, and was left out.", s.Pages+1)
		default:
			s.add(later, page.Rows)
			page = later
		}
	}
	s.judge(page, p.Next, limit)
	return s.result(p.Format, limit), nil
}

// turnPage clicks as any caller would, and reads until other rows have come or the page has had its time.
func (h *handle) turnPage(ctx context.Context, params wire.TableParams, before wire.Table) (wire.Table, error) {
	click, _ := json.Marshal(api.ClickParams{Target: api.Target{Ref: fmt.Sprint("e", before.Next)}, Page: api.Page{TabID: h.tabID}}) // it holds no floats
	response := h.tools.gate.Dispatch(ctx, h.call.Step(api.Click.Name, click))
	if response.Error != nil {
		return before, response.Error
	}
	var clicked api.ActionResult
	_ = json.Unmarshal(response.Result, &clicked) // the gate has encoded it
	for began := time.Now(); ; time.Sleep(pagePoll) {
		page, err := run(ctx, h, wire.ReadTable, params)
		isSame := digestOf(page) == digestOf(before)
		switch waited := time.Since(began); {
		case err != nil || !isSame && len(page.Rows) > 0 && (!page.IsBusy || waited > pagePatience):
			return page, err
		case page.IsBusy && waited > time.Duration(h.timeout)*time.Millisecond:
			return page, api.Errorf(api.CodeTimeout, "It was still loading after %d s.", h.timeout/1000)
		case page.IsBusy || waited < pagePatience:
		case len(clicked.FailedRequests) > 0:
			return page, api.Errorf(api.CodeNavigationFailed, "A request failed: %s", clicked.FailedRequests[0])
		default:
			return page, nil
		}
	}
}

func digestOf(page wire.Table) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q", page.Rows))
}

func (s *sheet) lacks(format string, args ...any) {
	s.Complete, s.Notes = false, append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *sheet) add(page wire.Table, before [][]string) {
	s.seen[digestOf(page)] = true
	s.Pages++
	rows := page.Rows
	// "Load more" keeps the rows that were there.
	filled := func(row []string) []string {
		return slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return cell == "" })
	}
	if len(rows) > len(before) && slices.EqualFunc(rows[:len(before)], before, func(a, b []string) bool { return slices.Equal(filled(a), filled(b)) }) {
		rows = rows[len(before):]
	}
	for i, key := range page.Keys {
		if !slices.Contains(s.keys, key) {
			s.keys, s.Columns = append(s.keys, key), append(s.Columns, page.Columns[i])
		}
	}
	for _, row := range rows {
		if page.Keys != nil {
			placed := make([]string, len(s.keys))
			for i, key := range page.Keys {
				placed[slices.Index(s.keys, key)] = row[i]
			}
			row = placed
		}
		s.Rows = append(s.Rows, row)
	}
}

// judge says whether the last page that was read is the table's end.
func (s *sheet) judge(last wire.Table, next string, limit int) {
	switch {
	case len(s.Rows) > limit || len(s.Rows) == limit && last.Next != 0:
		s.lacks("It has more than %s: raise maxRows.", words.Count(limit, "row"))
	case last.Missing != "":
		s.lacks("%s", last.Missing)
	case last.Next != 0:
		s.lacks("It has more than %d pages. Read on from here.", maxPages)
	case last.Onward != "" && !last.IsLast:
		s.lacks("There are more pages: give next: %s.", words.Quote(last.Onward))
	case last.Total > len(s.Rows):
		s.lacks("The page says that it has %d rows.", last.Total)
	case next != "" && s.Pages == 1 && !last.IsLast:
		s.Notes = append(s.Notes, fmt.Sprintf("No control is named %s, and none was seen that leads to another page.", words.Quote(next)))
	}
}

func (s *sheet) result(format string, limit int) api.TableResult {
	result := s.TableResult
	result.Rows = result.Rows[:min(len(result.Rows), limit)]
	for i, row := range result.Rows {
		for j, text := range row {
			// Marks of direction stand around names in many lists.
			row[j] = strings.TrimSpace(strings.NewReplacer("\u200e", "", "\u200f", "").Replace(words.Visible(text)))
		}
		result.Rows[i] = append(row, make([]string, max(len(result.Columns)-len(row), 0))...)
	}
	if result.RowCount = len(result.Rows); format == "json" {
		return result
	} else if format == "markdown" {
		result.Text = reply.MarkdownTable(result.Columns, result.Rows)
	} else {
		result.Text = reply.CSV(result.Columns, result.Rows)
	}
	result.Columns, result.Rows = nil, nil
	return result
}
