package cli

import (
	"errors"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/tabwire/tabwire/internal/cli/top"
)

func topCommand() *cobra.Command {
	return &cobra.Command{
		Use: "top", Short: "Watch tabs and calls in the terminal, and answer requests.", Args: cobra.NoArgs,
		Long: `Watch tabs and calls in the terminal, and answer requests.

It uses the owner's key unless TABWIRE_URL or TABWIRE_KEY is set, and starts neither a daemon nor a browser.`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) || os.Getenv("TERM") == "dumb" {
				return errors.New("top needs a terminal. In a script, use: tabwire status, tabwire audit or tabwire approval list --owner")
			}
			var daemon connection
			_, hasKey := os.LookupEnv("TABWIRE_KEY")
			daemon.asOwner = daemon.remoteURL() == "" && !hasKey
			return top.Run(untilSignal(cmd), daemon.client)
		},
	}
}
