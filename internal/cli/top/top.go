// Package top is the dashboard of "tabwire top". It knows the daemon only through package client.
package top

import (
	"context"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tabwire/tabwire/client"
)

// Run shows the dashboard until the person quits or ctx ends. It calls find before each attempt to connect.
func Run(ctx context.Context, find func() (*client.Client, error)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	news := make(feed, feedBacklog)
	go news.follow(ctx, find)
	program := tea.NewProgram(newModel(news), tea.WithoutSignalHandler(), tea.WithFilter(keepWidthMethod), tea.WithFPS(30))
	context.AfterFunc(ctx, program.Quit)
	_, err := program.Run()
	return err
}

// keepWidthMethod keeps Bubble Tea from changing to another way of measuring text than the layout's.
func keepWidthMethod(_ tea.Model, msg tea.Msg) tea.Msg {
	if report, ok := msg.(tea.ModeReportMsg); ok && report.Mode == ansi.ModeUnicodeCore {
		return nil
	}
	return msg
}
