package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/access"
	"github.com/tabwire/tabwire/internal/store"
)

// withStore opens the database directly, so that the owner needs no daemon for keys and the audit log.
func withStore[T any](ctx context.Context, use func(*store.Store) (T, error)) (result T, err error) {
	dir, err := ownHome()
	if err != nil {
		return result, err
	}
	db, err := store.Open(ctx, dir.Database())
	if err != nil {
		return result, err
	}
	defer db.Close()
	return use(db)
}

func manageKeys(ctx context.Context, request api.KeyRequest) (api.KeyResponse, error) {
	return withStore(ctx, func(db *store.Store) (api.KeyResponse, error) {
		response, err := access.ManageKeys(ctx, db, request)
		if err == nil && request.Action != "list" {
			_, err = db.Audit(store.Record{Time: time.Now(), Key: access.OwnerName, Command: "keys." + request.Action, Outcome: "ok"})
		}
		return response, err
	})
}

func keygenCommand() *cobra.Command {
	request := api.KeyRequest{Action: "generate", Rate: new(int)}
	var scopes []string
	cmd := &cobra.Command{
		Use: "keygen --name NAME", Short: "Make a key for an agent. It is printed once, and stored hashed.", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for _, scope := range scopes {
				request.Scopes = append(request.Scopes, api.Scope(scope))
			}
			for i, folder := range request.Files {
				if request.Files[i], err = filepath.Abs(folder); err != nil {
					return err
				}
			}
			response, err := manageKeys(cmd.Context(), request)
			if err == nil {
				fmt.Println(response.Key)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Name, "name", "", "What the audit log calls it.")
	// StringSliceVar would drop a blank list, which has to be refused.
	flags.StringArrayVar(&scopes, "scopes", nil, "Default: read,act,evaluate,cookies,clipboard,downloads. Others: history, bookmarks, files, native, agents, admin.")
	flags.StringArrayVar(&request.AllowIP, "allow-ip", nil, "Addresses or CIDR ranges that may use it. Default: any.")
	flags.StringArrayVar(&request.Files, "files", nil, "A folder on this machine whose files it may upload and open.")
	flags.IntVar(request.Rate, "rate", 60, "Calls a minute; 0 is no limit.")
	flags.StringVar(&request.Expires, "expires", "", "A lifetime such as 12h or 30d. Default: never.")
	return cmd
}

func keysCommand() *cobra.Command {
	var asJSON bool
	list := func(cmd *cobra.Command, _ []string) error {
		response, err := manageKeys(cmd.Context(), api.KeyRequest{Action: "list"})
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(response)
		}
		rows := [][]string{{"NAME", "CREATED", "LAST USED", "EXPIRES", "RATE", "SCOPES", "ADDRESSES", "FOLDERS"}}
		for _, key := range response.Keys {
			rate := fmt.Sprint(key.Rate, "/min")
			if key.Rate == 0 {
				rate = "none"
			}
			scopes := strings.ReplaceAll(strings.Trim(fmt.Sprint(key.Scopes), "[]"), " ", ",")
			rows = append(rows, []string{
				key.Name, when(key.Created), when(key.LastUsed), when(key.Expires), rate, scopes,
				cmp.Or(strings.Join(key.AllowIP, ","), "any"), strings.Join(key.Files, ","),
			})
		}
		return printTable(rows)
	}
	cmd := &cobra.Command{Use: "keys", Short: "List and revoke keys.", Args: cobra.NoArgs, RunE: list}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "Print the list as JSON.")
	cmd.AddCommand(&cobra.Command{Use: "list", Short: "List the keys.", Args: cobra.NoArgs, RunE: list}, &cobra.Command{
		Use: "revoke NAME", Short: "Revoke a key, at once.", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			response, err := manageKeys(cmd.Context(), api.KeyRequest{Action: "revoke", Name: args[0]})
			if err == nil {
				fmt.Printf("Revoked %s.\n", response.Keys[0].Name)
			}
			return err
		},
	})
	return cmd
}

func auditCommand() *cobra.Command {
	var asJSON bool
	var limit int
	cmd := &cobra.Command{
		Use: "audit", Short: "List the latest calls, refused ones too.", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			records, err := withStore(cmd.Context(), func(db *store.Store) ([]store.Record, error) { return db.Records(cmd.Context(), limit) })
			rows := [][]string{{"TIME", "KEY", "SESSION", "COMMAND", "SITE", "OUTCOME", "MS"}}
			for _, r := range records {
				if asJSON {
					err = cmp.Or(err, printJSON(r))
				}
				rows = append(rows, []string{when(r.Time), r.Key, r.Session, r.Command, r.Site, r.Outcome, fmt.Sprint(r.Duration)})
			}
			if asJSON || err != nil {
				return err
			}
			return printTable(rows)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "Print JSON Lines.")
	cmd.Flags().IntVar(&limit, "limit", 50, "How many; -1 is all.")
	return cmd
}

func when(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format(time.DateTime)
}

// printTable escapes control characters, since callers choose some of the cells.
func printTable(rows [][]string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = cmp.Or(strings.Map(func(r rune) rune {
				if !unicode.IsPrint(r) {
					return unicode.ReplacementChar
				}
				return r
			}, cell), "-")
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}
