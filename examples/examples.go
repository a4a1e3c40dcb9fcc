// Package examples holds the scripts that ship with Latch, one folder a game.
package examples

import "embed"

// FS has the scripts, at paths such as "adventure/first.latch". Each stands
// alone, opens with a comment that says what it is, and passes "latch test".
// The ink story is there as its source and its export too.
//
//go:embed */*.latch ink/*.ink ink/*.json
var FS embed.FS
