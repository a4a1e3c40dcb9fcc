package game

import (
	"context"

	"github.com/latch/latch/engine"
)

// An Advisor reasons about a game's levels, and answers in whole lines of text.
type Advisor interface {
	// Solve returns the commands of a shortest win from a state, or else says why there are none.
	Solve(ctx context.Context, state engine.State, opts Options) (commands []engine.Command, remark string)
	// Hint is like Solve, but soon settles for any win. It keeps to an earlier one on the same level, if the player has.
	Hint(ctx context.Context, state engine.State, earlier []engine.Command, opts Options) (commands []engine.Command, remark string)
	// Traps lists up to so many ways to get stuck from a state.
	Traps(ctx context.Context, state engine.State, most int, opts Options) string
	// Why says why no win is left, or that one is, or that this is unknown.
	Why(ctx context.Context, state engine.State, opts Options) (text string, mayWin bool)
	// Compare says how the puzzles that start in two states differ.
	Compare(ctx context.Context, a, b engine.State, opts Options) []string
	// Fatal returns the number, from 1, of the first command after which no win
	// is left: 0 if none was to begin with, and -1 if one is left at the end.
	Fatal(ctx context.Context, start engine.State, commands []engine.Command, opts Options) (int, error)
}

type unaidedKey struct{}

// Unaided returns a context in which a script's questions to a solver are not asked, and their facts are none.
// It is for finding out quickly what commands a scenario plays.
func Unaided(ctx context.Context) context.Context { return context.WithValue(ctx, unaidedKey{}, true) }

// IsUnaided reports whether a context comes from [Unaided].
func IsUnaided(ctx context.Context) bool { return ctx.Value(unaidedKey{}) != nil }
