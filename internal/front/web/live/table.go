package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/internal/front/web"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/interp"
)

// A table is one version of a script, and a place in one of its runs. Going on from there is cheap; any other place is a replay.
type table struct {
	program  *interp.Program
	maxSteps int
	isFoggy  bool
	studio   *web.Studio
	// isAided says that a scenario branches on a fact of the solver, so that those cannot be deferred.
	isAided bool

	*cursor  // nil if there is no place
	recorder *web.Recorder
	rows     []web.Row // up to the cursor
	commands transcript
}

func (t *table) context(ctx context.Context) context.Context {
	if t.isAided {
		return ctx
	}
	return game.Deferring(ctx)
}

// seek goes to a row of a play, or as far as the play goes.
func (t *table) seek(ctx context.Context, play Play, row int) error {
	err := t.advanceTo(t.context(ctx), play, row)
	if errors.Is(err, game.ErrDeferred) || err == nil && errors.Is(t.stopped, game.ErrDeferred) {
		t.isAided, t.cursor = true, nil
		err = t.advanceTo(ctx, play, row)
	}
	return err
}

func (t *table) advanceTo(ctx context.Context, play Play, row int) error {
	if t.cursor == nil || !t.play.equal(play) || t.row > row {
		c, err := newCursor(ctx, t.program, play, t.maxSteps)
		if err != nil {
			return err
		}
		if t.isFoggy {
			game.Befog(t.program, c.session.State())
		}
		recorder, first := t.studio.Begin(c.session)
		if play.Opening != "" && play.start(t.program) == "" {
			first.Said = []string{"No scenario starts `" + play.Opening + "` any more, so this play begins at the level's start."}
		}
		t.cursor, t.recorder, t.rows, t.commands = c, recorder, []web.Row{first}, transcript{}
	}
	for t.row < row {
		b, more := t.next(ctx)
		if !more {
			break
		}
		if b.step == nil {
			skipped := t.recorder.Remark(web.Skipped, []string{message(b.mistake)})
			skipped.Title = b.text
			t.rows = append(t.rows, skipped)
			continue
		}
		t.rows = append(t.rows, t.recorder.Row(b.step))
		if t.made == 1 {
			t.commands.partBegan = len(t.commands.lines)
		}
		t.commands.add(t.program, b.step)
	}
	return nil
}

// theEnd is a row after every play's last.
const theEnd = 1 << 30

func (t *table) record(ctx context.Context, play Play) (*web.Run, error) {
	if err := t.seek(ctx, play, theEnd); err != nil {
		return nil, err
	}
	run := &web.Run{Rows: t.rows, Result: web.ResultOf(t.session, t.stopped)}
	isPending := slices.ContainsFunc(t.rows, func(r web.Row) bool { return r.Mark == web.Pending })
	if play.isScenario() && t.stopped == nil && !isPending {
		run.Result.Verdict = web.VerdictOf(t.session)
	}
	return run, nil
}

// try branches off with a text, which may be empty, and then lets the computer move for some players.
func (t *table) try(ctx context.Context, text string, computer []string) (Reply, error) {
	if t.stopped != nil {
		return Reply{}, t.stopped
	}
	seats := game.Of(t.program).Seats
	isComputersTurn := func() bool { return seats != nil && slices.Contains(computer, seats.Turn(t.session.State())) }
	before, kept, first := t.cursor, len(t.rows), 0
	if strings.TrimSpace(text) != "" {
		// Branch only looks for mistakes here. The cursor calls it again, as it does in every replay.
		if err := t.session.Branch(text); err != nil {
			return t.answerQuestion(text, err)
		}
		if isComputersTurn() {
			player := seats.Turn(t.session.State())
			t.cursor = nil // it has branched
			return Reply{}, fmt.Errorf("it is %s's turn here, and the computer plays %[1]s", player)
		}
		if err := t.playOn(ctx, text); err != nil {
			return Reply{}, err
		}
		first = t.began
	}
	for isComputersTurn() {
		move, _ := seats.Suggest(t.session.State())
		if move == nil {
			break
		}
		if err := t.playOn(ctx, move.String()); err != nil {
			return Reply{}, err
		}
		first = cmp.Or(first, t.began)
	}
	if first == 0 || first == len(t.rows) {
		return Reply{}, nil
	}
	if t.cursor != before {
		kept = 0
	}
	return Reply{Play: new(t.play), Kept: kept, Row: first, Run: &web.Run{Rows: t.rows[kept:], Result: web.ResultOf(t.session, nil)}}, nil
}

// playOn branches off with a text, and plays all of it. After an error there is no place.
func (t *table) playOn(ctx context.Context, text string) error {
	play := t.played()
	isAtEnd := play.equal(t.play) && !play.isScenario() && t.made == 0
	play.Commands = append(play.Commands, text)
	if isAtEnd {
		t.play = play
	} else {
		t.cursor = nil
	}
	err := t.seek(ctx, play, theEnd)
	if err == nil {
		err = t.stopped
	}
	if err != nil {
		t.cursor = nil
	}
	return err
}

// played returns the play up to the cursor. A scenario, or a text that is left midway, gives way
// to the commands that it has played, so that no later edit of the script can add or drop one.
func (t *table) played() Play {
	play := t.play
	if play.isScenario() {
		play.Opening, play.Commands = openingOf(t.program, play.Scenario), slices.Clone(t.commands.lines)
		return play
	}
	play.Commands = slices.Clone(play.Commands[:t.part])
	if t.made > 0 {
		play.Commands = append(play.Commands, t.commands.lines[t.commands.partBegan:]...)
	}
	return play
}
