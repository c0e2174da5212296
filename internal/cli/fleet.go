package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tabwire/tabwire/internal/base/config"
	"github.com/tabwire/tabwire/internal/base/home"
)

// addFleetFlags has the paths made absolute, since a daemon that runs already has another working folder.
func addFleetFlags(cmd *cobra.Command, fleet *config.Fleet) {
	flags := cmd.Flags()
	flags.StringVar(&fleet.NATS, "nats", "", "Join other machines through this NATS server, or these, with commas. Also $TABWIRE_NATS.")
	flags.StringVar(&fleet.Node, "node", "", "This machine's name there. Default: its host name.")
	flags.StringSliceVar(&fleet.Labels, "labels", nil, "Labels by which a session can ask for this machine's browsers.")
	flags.StringVar(&fleet.Credentials, "nats-creds", "", "A NATS user's .creds file, or a file with an NKey seed.")
	flags.StringVar(&fleet.CA, "nats-ca", "", "The PEM certificate of the NATS server's issuer.")
	flags.StringVar(&fleet.Cert, "nats-cert", "", "A PEM certificate to show to NATS.")
	flags.StringVar(&fleet.Key, "nats-key", "", "That certificate's PEM key.")
	cmd.PreRun = func(*cobra.Command, []string) {
		if fleet.NATS == "" {
			fleet.NATS = os.Getenv("TABWIRE_NATS")
		}
		makeAbsolute(&fleet.Credentials, &fleet.CA, &fleet.Cert, &fleet.Key)
	}
}

func makeAbsolute(paths ...*string) {
	for _, path := range paths {
		if absolute, err := filepath.Abs(*path); err == nil && *path != "" {
			*path = absolute
		}
	}
}

// isInFleet starts no daemon, and does not wait for a remote one.
func (c connection) isInFleet() bool {
	dir, err := home.Find()
	if err != nil || c.remoteURL() != "" {
		return false
	}
	settings, _ := config.Load(dir.Config()) // the daemon tells what is wrong with it
	return len(settings.Fleet.Keys) > 0
}

// warnIfNotOnNATS is for a daemon that runs elsewhere, and has said so only in its log.
func warnIfNotOnNATS(ctx context.Context) {
	if running, err := (connection{}).client(); err == nil {
		if status, _ := running.Status(ctx); status.Fleet != nil && !status.Fleet.Connected {
			fmt.Fprintln(os.Stderr, "Warning: not on NATS.", status.Fleet.Problem)
		}
	}
}
