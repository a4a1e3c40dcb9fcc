package analysis

import (
	"context"
	"fmt"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/games/adventure/source"
)

// Traps looks for ways to get stuck from a state. There is an error only if it has neither found one, nor proved that there is none.
func (a *Advisor) Traps(ctx context.Context, state engine.State, options TrapOptions) (Safety, error) {
	b, x := a.ask(ctx, state)
	return x.Traps(b, options)
}

// Causes is like [Advisor.Traps], but groups the traps by cause, as every front shows them. The options' Most counts causes.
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

// WhyStuck says why no win is left at the end of a trap from a state. It looks only briefly, as there may be many traps.
func (a *Advisor) WhyStuck(ctx context.Context, state engine.State, trap Trap) *Reason {
	b, x := a.ask(ctx, after(state.(*adventure.State), trap.Commands))
	return a.why(b.Within(reason.Effort/3), x)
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
