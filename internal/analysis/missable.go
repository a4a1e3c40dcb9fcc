package analysis

import (
	"context"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/diagnose/missable"
)

// Missable finds the rooms and items that a player can lose for good from a state, and still win. See [missable.Find].
func (a *Advisor) Missable(ctx context.Context, state engine.State) (Missed, Verdict, error) {
	missed, err := missable.Find(a.ask(ctx, state))
	return missed, safetyVerdict(missed.Winnable, len(missed.Losses), Missable, err), err
}

// DescribeThings names rooms and items in a sentence, as in "room nook and items bow and map". Of each it names only so many.
func DescribeThings(things []Thing) string {
	const most = 20
	var parts []string
	for _, noun := range []string{"room", "item"} {
		var names []string
		for _, thing := range things {
			if thing.Kind == noun {
				names = append(names, thing.Name)
			}
		}
		if len(names) > 1 {
			noun += "s"
		}
		if len(names) > 0 {
			parts = append(parts, noun+" "+prose.And(prose.Few(names, most)))
		}
	}
	if len(parts) == 2 && len(things) > 2 {
		return parts[0] + ", and " + parts[1]
	}
	return prose.And(parts)
}
