package main

import (
	"context"
	"fmt"
	"time"
)

const (
	baseRows        = 1000
	scaleFactor     = 10
	rowLoad         = "navigate"
	rowDaemonPeak   = "peak RSS of the daemon"
	rowFamilyMemory = "PSS of the daemon and its browser"
)

var scalePlan = plan{least: 3, most: 9, budget: time.Second}

func ledgerName(rows int) string { return fmt.Sprintf("%d rows", rows) }

// runScale takes the smaller page first, since a peak never falls.
func runScale(ctx context.Context, a *arena) error {
	for _, rows := range []int{baseRows, baseRows * scaleFactor} {
		page := ledgerName(rows)
		a.measure(ctx, pageRow(page, rowLoad), scalePlan, func() (trial, error) {
			url := fmt.Sprintf("%s/ledger?rows=%d&visit=%d", a.site, rows, a.next())
			return trial{step{verb: navigate, text: url}, func(reply) error {
				return a.observer.expect(ctx, "`${location.href} ${document.links.length}`", fmt.Sprint(url, " ", rows))
			}}, nil
		})
		if err := a.measureLargePage(ctx, page, scalePlan); err != nil {
			return err
		}
		peak, err := megabytes(a.toolPID, "status", "VmHWM")
		a.recordAmount(pageRow(page, rowDaemonPeak), "MB", peak, err)
		family, err := familyMegabytes(a.toolPID)
		a.recordAmount(pageRow(page, rowFamilyMemory), "MB", family, err)
	}
	return nil
}
