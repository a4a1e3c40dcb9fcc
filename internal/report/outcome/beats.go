package outcome

import (
	"context"
	"math"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// A Beat is the smallest unit of a run: one turn of a long command, or the whole of a short one.
type Beat struct {
	Step    int             // the index of its step in the scenario
	Changes []engine.Change // exact ones
	Events  []string        // if words were asked for, and the run is played
}

// A Trail opens a run's beats for reading. A played run does not keep its beats,
// which may be millions: it is played again.
type Trail func(context.Context) (NextBeat, error)

// A NextBeat returns a run's next beat, which is valid until the next call, or nil at the end.
type NextBeat func(detail engine.Detail) (*Beat, error)

// Replays plays a program's scenarios a second time, for their beats. It is for one goroutine at a time.
type Replays struct{ run *interp.Run }

// NewReplays prepares to replay scenarios that have been played to their end, and so need no budget.
func NewReplays(program *interp.Program) Replays {
	if game.Of(program).Beat == "" {
		return Replays{}
	}
	return Replays{program.Run(interp.Options{MaxSteps: math.MaxInt, Exact: true})}
}

// Trail returns a scenario's beats, or nil in a game that has no long commands.
func (r Replays) Trail(scenario string) Trail {
	if r.run == nil {
		return nil
	}
	return func(ctx context.Context) (NextBeat, error) {
		session, err := r.run.Start(ctx, scenario)
		if err != nil {
			return nil, err
		}
		return beatsOf(ctx, session), nil
	}
}

func beatsOf(ctx context.Context, session *interp.Session) NextBeat {
	var beat Beat
	earlier := session.Steps()
	return func(detail engine.Detail) (*Beat, error) {
		session.SetDetail(detail)
		for {
			step, err := session.NextBeat(ctx)
			if step == nil {
				return nil, err
			}
			if step.Command != nil {
				beat = Beat{Step: session.Steps() - earlier - 1, Changes: step.Changes, Events: step.Events}
				return &beat, nil
			}
		}
	}
}

// trailOf returns a trail of beats that have been read from a file.
func trailOf(beats []Beat) Trail {
	return func(context.Context) (NextBeat, error) {
		rest := beats
		return func(engine.Detail) (*Beat, error) {
			if len(rest) == 0 {
				return nil, nil
			}
			beat := &rest[0]
			rest = rest[1:]
			return beat, nil
		}, nil
	}
}
