package config

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tabwire/tabwire/internal/base/words"
)

// Fleet says which NATS to join, and as what.
type Fleet struct {
	// NATS is a URL, or several with commas between them.
	NATS   string   `toml:"nats" json:"nats,omitempty"`
	Node   string   `toml:"node" json:"node,omitempty"`
	Labels []string `toml:"labels" json:"labels,omitempty"`
	// Credentials, CA, Cert and Key are paths.
	Credentials string `toml:"nats_creds" json:"nats_creds,omitempty"`
	CA          string `toml:"nats_ca" json:"nats_ca,omitempty"`
	Cert        string `toml:"nats_cert" json:"nats_cert,omitempty"`
	Key         string `toml:"nats_key" json:"nats_key,omitempty"`
	// Keys has the key that each other node has issued for this one.
	Keys map[string]string `toml:"keys" json:"-"`
}

// IsNodeName reports whether the name can stand in a NATS subject, and before a browser's name.
func IsNodeName(name string) bool {
	return name != "" && len(name) <= 63 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// With puts what was given on the command line in place of the file's settings.
func (f Fleet) With(given Fleet) (Fleet, error) {
	f.NATS, f.Node, f.Credentials = cmp.Or(given.NATS, f.NATS), cmp.Or(given.Node, f.Node), cmp.Or(given.Credentials, f.Credentials)
	f.CA, f.Cert, f.Key = cmp.Or(given.CA, f.CA), cmp.Or(given.Cert, f.Cert), cmp.Or(given.Key, f.Key)
	f.Labels = slices.Clone(f.Labels)
	if given.Labels != nil {
		f.Labels = given.Labels
	}
	if f.Node == "" && f.NATS != "" {
		host, _ := os.Hostname() // without one, the name is asked for below
		host, _, _ = strings.Cut(strings.ToLower(host), ".")
		f.Node = cmp.Or(regexp.MustCompile(`[^a-z0-9_-]`).ReplaceAllString(host, "-"), "?")
	}
	if wrong := f.normalize(); wrong != nil {
		return f, fmt.Errorf("cannot join NATS: %s", wrong.why)
	}
	return f, nil
}

// normalize returns what is wrong with the settings, if anything. It never quotes a secret.
func (f *Fleet) normalize() *fault {
	const nameRule = "a node's name is up to 63 letters, digits, - and _"
	if f.Node = strings.ToLower(strings.TrimSpace(f.Node)); f.Node != "" && !IsNodeName(f.Node) {
		return faultIn("fleet.node", "%s, which %s is not", nameRule, words.Quote(f.Node))
	}
	for server := range strings.SplitSeq(f.NATS, ",") {
		if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
			server = "nats://" + server
		}
		address, err := url.Parse(server)
		if f.NATS != "" && (err != nil || address.Host == "" || !slices.Contains([]string{"nats", "tls", "ws", "wss"}, address.Scheme)) {
			return faultIn("fleet.nats", "NATS's address is a URL such as nats://host:4222 or tls://user:password@host, with any special characters in the password percent-encoded")
		}
	}
	if (f.Cert == "") != (f.Key == "") {
		return faultIn("fleet.nats_cert", "a certificate for NATS needs its key, and the key its certificate")
	}
	for i, label := range f.Labels {
		f.Labels[i] = strings.ToLower(strings.TrimSpace(label))
	}
	keys := map[string]string{}
	for node, key := range f.Keys {
		node, key = strings.ToLower(strings.TrimSpace(node)), strings.TrimSpace(key)
		if !IsNodeName(node) {
			return faultIn("fleet.keys."+node, "in fleet.keys, "+nameRule)
		} else if !regexp.MustCompile(`^bby_[0-9a-f]{32}$`).MatchString(key) {
			return faultIn("fleet.keys."+node, "fleet.keys.%s is not a whole key; make one on that node with: tabwire keygen --name NAME", node)
		}
		keys[node] = key
	}
	if f.Keys != nil {
		f.Keys = keys
	}
	return nil
}
