package section

import (
	"context"
	"fmt"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
)

// The size of the smaller ledger, how many times as large the other is, and the rows that each adds to those of a large page.
const (
	BaseRows        = 1000
	ScaleFactor     = 10
	RowLoad         = "navigate"
	RowDaemonPeak   = "peak RSS of the daemon"
	RowFamilyMemory = "PSS of the daemon and its browser"
)

var scalePlan = plan{least: 3, most: 9, budget: time.Second}

// LedgerName is what PageRow takes as the page for a ledger of that size.
func LedgerName(rows int) string { return fmt.Sprintf("%d rows", rows) }

// runScale takes the smaller page first, since a peak never falls.
func runScale(ctx context.Context, a *arena.Arena) error {
	for _, rows := range []int{BaseRows, BaseRows * ScaleFactor} {
		page := LedgerName(rows)
		measure(ctx, a, PageRow(page, RowLoad), scalePlan, func() (trial, error) {
			url := fmt.Sprintf("%s/ledger?rows=%d&visit=%d", a.Site, rows, a.Next())
			return trial{arena.Step{Verb: arena.Navigate, Text: url}, func(arena.Reply) error {
				return a.Observer.Expect(ctx, "`${location.href} ${document.links.length}`", fmt.Sprint(url, " ", rows))
			}}, nil
		})
		if err := measureLargePage(ctx, a, page, scalePlan); err != nil {
			return err
		}
		peak, err := arena.Megabytes(a.ToolPID, "status", "VmHWM")
		a.RecordAmount(PageRow(page, RowDaemonPeak), "MB", peak, err)
		family, err := arena.FamilyMegabytes(a.ToolPID)
		a.RecordAmount(PageRow(page, RowFamilyMemory), "MB", family, err)
	}
	return nil
}
