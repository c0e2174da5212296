// Package extension holds the browser extension's source.
// It is a part of the tabwire binary, and no API for other programs.
package extension

import "embed"

// Source is the extension's TypeScript, markup and styles.
//
//go:embed *.ts actions base link ops page platform policy tab traffic ui webagent
var Source embed.FS
