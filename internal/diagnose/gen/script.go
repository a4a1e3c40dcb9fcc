package gen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/diagnose/explain"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// Script writes a level that has been made for a request, with its win as a scenario.
func Script(ctx context.Context, r Request, l *adventure.Level, win []*adventure.Command) string {
	return declarations(r, l) + scenario(ctx, r, l, win)
}

// declarations writes a level that has no more in it than the generator puts there.
func declarations(r Request, l *adventure.Level) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Made by: latch gen --seed %d --rooms %d --length %d", r.Seed, r.Rooms, r.Length)
	if r.Classic {
		b.WriteString(" --classic")
	}
	if r.Safe {
		b.WriteString(" --safe")
	}
	if r.OneWay > 0 {
		fmt.Fprintf(&b, " --one-way %d", r.OneWay)
	}
	if r.SmallKeys > 0 {
		fmt.Fprintf(&b, " --small-keys %d", r.SmallKeys)
	}
	if r.Capacity != adventure.Unlimited {
		fmt.Fprintf(&b, " --capacity %d", r.Capacity)
	}
	if l.Capacity != adventure.Unlimited {
		fmt.Fprintf(&b, "\ncapacity %d", l.Capacity)
	}
	b.WriteString("\n")
	for item, n := range placed(l) {
		if n > 1 {
			fmt.Fprintf(&b, "stack %s\n", l.Items[item].Name)
		}
	}
	for _, room := range l.Rooms {
		if len(room.Items) > 0 {
			fmt.Fprintf(&b, "room %s: %s\n", room.Name, strings.Join(engine.Sorted(explain.Names(l, room.Items)...).List(), " "))
		} else if !r.Classic {
			fmt.Fprintf(&b, "room %s\n", room.Name)
		}
	}
	for _, door := range l.Doors {
		arrow := "->"
		if door.BothWays {
			arrow = "<->"
		}
		fmt.Fprintf(&b, "door %s %s %s", l.Rooms[door.From].Name, arrow, l.Rooms[door.To].Name)
		for _, check := range door.If {
			b.WriteString(" if " + l.Describe(check.Cond))
		}
		for _, key := range door.Toll {
			b.WriteString(" spends " + l.Items[key].Name)
		}
		b.WriteString("\n")
	}
	for _, recipe := range l.Recipes {
		fmt.Fprintf(&b, "recipe %s -> %s\n", l.Sum(recipe.Inputs), l.Sum(recipe.Outputs))
	}
	if !r.Classic {
		fmt.Fprintf(&b, "goal %s\n", l.Describe(l.Goal))
	}
	return b.String()
}

// recheckEffort is the most work that an expectation in a generated script may ask of the solver.
const recheckEffort = 300 * budget.Millisecond

// scenario writes the win, with what has been proved as expectations.
// What was proved by chapters is only a comment if the solver cannot soon prove it of the whole.
func scenario(ctx context.Context, r Request, l *adventure.Level, win []*adventure.Command) string {
	length, safety := fmt.Sprint("expect shortest = ", len(win)), "expect safe"
	if r.InChapters() {
		x, b := solver.New(l.Start()), budget.New(ctx, budget.Limits{})
		if _, err := x.Shortest(b.Within(recheckEffort)); err != nil {
			length = fmt.Sprintf("# No win is shorter than these %d commands, as proved chapter by chapter.", len(win))
		}
		if r.Safe {
			if found, _ := x.Traps(b.Within(recheckEffort), solver.TrapOptions{Most: 1}); !found.Complete {
				safety = "# The level is safe, as proved chapter by chapter."
			}
		}
	}
	lines := []string{length}
	if r.Safe {
		lines = append(lines, safety)
	}
	return "\ncommands {\n  " + strings.Join(slices.Concat(lines, source.Spell(l, win...), []string{"expect won"}), "\n  ") + "\n}\n"
}

// placed returns how many of each item lie in a level's rooms.
func placed(l *adventure.Level) []int {
	counts := make([]int, len(l.Items))
	for _, room := range l.Rooms {
		for _, item := range room.Items {
			counts[item]++
		}
	}
	return counts
}
