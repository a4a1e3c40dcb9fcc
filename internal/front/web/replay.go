package web

import (
	"context"
	"errors"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/interp"
)

// A Replay is all that a replay page shows. It has a run for each of the level's scenarios.
type Replay struct {
	Level *Level `json:"level"`
	Sheet Sheet  `json:"sheet"`
	Runs  []Run  `json:"runs"`
}

// mostRows is how many rows of one scenario a replay holds.
const mostRows = 200_000

// RecordReplay plays scenarios a beat at a time. If a budget stops one, the replay has what was played up to there.
// The advice is the solver's budget for finding the fatal step of each.
func RecordReplay(
	ctx context.Context, program *interp.Program, scenarios []string, options interp.Options, advice game.Options,
) (*Replay, error) {
	options.Detail = engine.Words
	run, studio := program.Run(options), NewStudio(program, picture.Options{Atlas: &picture.Atlas{}})
	advisor, _ := analysis.NewDiagnoser(program, advice) // nil for a game that has no solver
	replay := &Replay{}
	var titles []string
	for _, title := range scenarios {
		session, err := run.Start(ctx, title)
		if err != nil {
			return nil, err
		}
		recorded, stopped := record(ctx, studio, session, advisor)
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		if stopped != nil && !errors.Is(stopped, engine.ErrBudget) {
			return nil, stopped
		}
		replay.Runs, titles = append(replay.Runs, recorded), append(titles, session.Scenario())
		if stopped != nil {
			break // as the command line does
		}
	}
	replay.Level, replay.Sheet = studio.Level(), studio.Flush()
	replay.Level.Scenarios = titles
	return replay, nil
}

// record plays a session to its end, and also returns the error that stopped it before that.
func record(ctx context.Context, studio *Studio, session *interp.Session, advisor analysis.Diagnoser) (run Run, stopped error) {
	recorder, first := studio.Begin(session)
	run.Rows = []Row{first}
	trail, isCut := NewTrail(session), false
	for ctx.Err() == nil {
		step, _ := session.NextBeat(ctx) // Finish returns the error again
		isCut = step != nil && len(run.Rows) > mostRows
		if step == nil || isCut {
			break
		}
		trail.Add(len(run.Rows), step)
		run.Rows = append(run.Rows, recorder.Row(step))
	}
	stopped = session.Finish(ctx)
	run.Result = ResultOf(session, stopped)
	if stopped == nil {
		run.Result.Verdict = VerdictOf(session)
	}
	if isCut {
		run.Result.Note = "Only the first " + prose.Count(mostRows, "beat") + " are shown. " + run.Result.Note
	}
	if advisor != nil && !run.Result.IsSuccess {
		run.Result.Diagnosis = trail.Diagnose(ctx, advisor)
	}
	return run, stopped
}
