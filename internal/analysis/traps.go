package analysis

import (
	"context"
	"fmt"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/games/adventure/source"
)

// Causes looks for ways to get stuck from a state, and groups them by cause. The options' Most counts causes.
// There is an error only if it has neither found a trap, nor proved that there is none.
func (a *Advisor) Causes(ctx context.Context, state engine.State, options TrapOptions) (Survey, error) {
	b, x := a.ask(ctx, state)
	return explain.Causes(b, x, options, source.Of(a.program))
}

// VerdictOfTraps returns HasTraps, Safe, Unwinnable or Unknown.
func VerdictOfTraps(s Safety, err error) Verdict {
	if s.Complete { // the error is that of a later question
		err = nil
	}
	return safetyVerdict(s.Winnable, len(s.Traps), HasTraps, err)
}

// Headline names a trap's fatal command and its room.
func (a *Advisor) Headline(trap Trap) string {
	return fmt.Sprintf("%s, in %s, leaves no win", a.Spell(trap.Last())[0], a.Start().Level().RoomTitle(trap.Room))
}

// Coverage says what a search for traps that gave up has ruled out.
func Coverage(s Safety) string {
	if !s.Winnable {
		return "No win was found either."
	}
	text := "The level can be won"
	if s.Covered > 0 {
		text += ", and no trap takes " + prose.Count(s.Covered, "command") + " or fewer"
	}
	if s.Detours > 0 {
		text += "; " + prose.Count(s.Detours, "risky step") + " along the way to a win showed none"
	}
	return text + "."
}
