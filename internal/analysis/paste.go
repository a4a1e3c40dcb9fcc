package analysis

import (
	"context"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/task"
	"github.com/latch/latch/interp"
)

// EndingMatters reports whether the level would play otherwise with another goal: a win ends losing, and conditions may read it.
func (a *Advisor) EndingMatters() bool {
	t := a.solver.Task()
	return t.Lose != task.Never || t.WinMatters() || t.ReadsWon(t.Goal)
}

// Fails reports whether a scenario is shown to fail at the end of the script as it is written, with no amendment.
func (a *Advisor) Fails(ctx context.Context, scenario string) bool {
	src := a.program.Sources()[0]
	paste := game.Edit{Span: grammar.Span{Source: src, Offset: len(src.Text), End: len(src.Text)}, NewText: "\n" + scenario}
	program, err := Reload(a.program, []game.Edit{paste}, interp.Config{Timeout: a.options.Timeout, MaxMemory: a.options.MaxMemory})
	if err != nil {
		return false
	}
	titles := program.Scenarios()
	session, err := program.Run(interp.Options{}).Start(ctx, titles[len(titles)-1])
	return err == nil && session.Finish(ctx) == nil && !session.Passed()
}

// Ending returns a condition that says where some commands from the start leave the player.
func (a *Advisor) Ending(commands []*adventure.Command) string {
	return "at " + name.Quote(a.Start().Level().Rooms[after(a.Start(), commands).At()].Name)
}
