package game

import (
	"context"
	"errors"

	"github.com/latch/latch/engine"
)

type unaidedKey struct{}

// Unaided returns a context in which a script's questions to a solver are not asked, and their facts are none.
// It is for finding out quickly what commands a scenario plays.
func Unaided(ctx context.Context) context.Context { return context.WithValue(ctx, unaidedKey{}, true) }

// IsUnaided reports whether a context comes from [Unaided].
func IsUnaided(ctx context.Context) bool { return ctx.Value(unaidedKey{}) != nil }

type deferringKey struct{}

// Deferring returns a context in which a script's questions to a solver end with [ErrDeferred].
// An expectation is then passed over, with the reason [Deferred]. It is for showing a run at once, and checking it later.
func Deferring(ctx context.Context) context.Context {
	return context.WithValue(ctx, deferringKey{}, true)
}

// IsDeferring reports whether a context comes from [Deferring].
func IsDeferring(ctx context.Context) bool { return ctx.Value(deferringKey{}) != nil }

// ErrDeferred is the error of a fact that only a solver can tell, in a context from [Deferring].
var ErrDeferred = errors.New("the solver has not been asked")

// Deferred is the reason of the step for an expectation that has been passed over.
const Deferred engine.Reason = "deferred"
