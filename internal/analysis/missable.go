package analysis

import (
	"context"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/missable"
)

// Missable finds the rooms and items that a player can lose for good from a state, and still win. See [missable.Find].
func (a *Advisor) Missable(ctx context.Context, state engine.State) (missable.Result, error) {
	asker := a.askerAt(ctx, state.(*adventure.State))
	return missable.Find(asker.Budget, asker.Solver)
}

// DescribeThings names rooms and items in a sentence, as in "room nook and items bow and map". Of each it names only so many.
func DescribeThings(l *adventure.Level, things []missable.Thing, most int) string {
	var parts []string
	add := func(noun string, names []string) {
		if len(names) > 1 {
			noun += "s"
		}
		if len(names) > most {
			names = append(names[:most-1], prose.Number(len(names)-most+1)+" more")
		}
		if len(names) > 0 {
			parts = append(parts, noun+" "+prose.And(names))
		}
	}
	rooms, items := missable.Names(l, things)
	add("room", rooms)
	add("item", items)
	if len(parts) == 2 && len(things) > 2 {
		return parts[0] + ", and " + parts[1]
	}
	return prose.And(parts)
}
