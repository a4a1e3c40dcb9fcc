// Package games is the table of games. Each has its binding in a folder here.
package games

import (
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure"
	"github.com/latch/latch/internal/games/fungorium"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/games/ink"
	"github.com/latch/latch/internal/games/pursuit"
	"github.com/latch/latch/internal/games/stonecutter"
)

// table lists the games, the default first.
var table = []*game.Game{
	adventure.Game(),
	pursuit.Game(),
	fungorium.Game(),
	stonecutter.Game(),
	ink.Game(),
}

// Default returns the game of a script that names none.
func Default() *game.Game { return table[0] }

// Names returns the games' names.
func Names() []string {
	names := make([]string, len(table))
	for i, g := range table {
		names[i] = g.Name
	}
	return names
}

// ScriptFor returns the script that a file stands for, if it is no script but some game's own kind of file. Else it returns the file.
func ScriptFor(file *grammar.Source) *grammar.Source {
	for _, g := range table {
		if g.Adopt == nil {
			continue
		}
		if text, ok := g.Adopt(file); ok {
			return &grammar.Source{Name: file.Name, Text: text}
		}
	}
	return file
}

// For returns the game whose scripts are in a language, or nil.
func For(language grammar.Language) *game.Game {
	for _, g := range table {
		if g.Language() == language {
			return g
		}
	}
	return nil
}
