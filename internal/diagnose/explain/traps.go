package explain

import (
	"fmt"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/plan/puzzle"
	"github.com/latch/latch/internal/plan/solver"
)

// Headline names a trap's fatal command.
func Headline(l *adventure.Level, trap solver.Trap) string {
	return fmt.Sprintf("%s, in %s, leaves no win", puzzle.Spell(l, trap.Last())[0], l.RoomTitle(trap.Room))
}

// WhyStuck says why no win is left at the end of a trap. It looks only briefly, as there may be many traps.
func (a *Asker) WhyStuck(start *adventure.State, trap solver.Trap) *reason.Reason {
	end, _ := solver.Play(start, trap.Commands)
	return a.Within(reasonEffort / 3).Why(end)
}

// Coverage says what a search for traps that gave up has ruled out.
func Coverage(s solver.Safety) string {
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
