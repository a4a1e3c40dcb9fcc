package game

import "context"

type unaidedKey struct{}

// Unaided returns a context in which a script's questions to a solver are not asked, and their facts are none.
// It is for finding out quickly what commands a scenario plays.
func Unaided(ctx context.Context) context.Context { return context.WithValue(ctx, unaidedKey{}, true) }

// IsUnaided reports whether a context comes from [Unaided].
func IsUnaided(ctx context.Context) bool { return ctx.Value(unaidedKey{}) != nil }
