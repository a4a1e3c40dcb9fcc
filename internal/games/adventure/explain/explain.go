// Package explain puts the solver's findings about an adventure into words.
package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/solver"
	"github.com/latch/latch/internal/solver/budget"
	"github.com/latch/latch/internal/solver/puzzle"
)

// An Asker puts many questions about one state, and those that follow from it, to the solver on one budget.
type Asker struct {
	Solver *solver.Solver
	Budget *budget.Budget
}

// NewAsker starts the clock.
func NewAsker(ctx context.Context, limits budget.Limits, start *adventure.State) *Asker {
	return &Asker{solver.New(start), budget.New(ctx, limits)}
}

// Sharing returns an asker with the same solver, and a fraction of the time that is left.
func (a *Asker) Sharing(fraction float64) *Asker { return &Asker{a.Solver, a.Budget.Share(fraction)} }

// Items sorts a level's items by what they are to a win. Each list is sorted by name.
type Items struct {
	Needed, Optional, Unreachable []adventure.Item
	// Winnable is false if there is no win, for which nothing is needed or optional.
	Winnable bool
	// HasNeeds says that Needed is right, even if there is an error and the other lists are missing.
	HasNeeds bool
}

// Items finds what every win holds, what else a player can hold, and what no player can.
func (a *Asker) Items(s *adventure.State) (Items, error) {
	needs, err := a.Solver.Needs(a.Budget, s)
	if err != nil {
		return Items{}, err
	}
	items := Items{Needed: needs.Items, Winnable: needs.Winnable, HasNeeds: true}
	holder, exists := a.newHolder(s, needs.Held), puzzle.Exists(s)
	for _, item := range byName(s.Level()) {
		if !exists[item] || slices.Contains(items.Needed, item) {
			continue
		}
		if can, err := holder.canHold(item); err != nil {
			items.Optional, items.Unreachable = nil, nil
			return items, err
		} else if !can {
			items.Unreachable = append(items.Unreachable, item)
		} else if items.Winnable {
			items.Optional = append(items.Optional, item)
		}
	}
	return items, nil
}

func byName(l *adventure.Level) (items []adventure.Item) {
	for item := range adventure.Item(len(l.Items)) {
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b adventure.Item) int { return name.Compare(l.Items[a].Name, l.Items[b].Name) })
	return items
}

// A holder finds out which items can come to be held from a state.
type holder struct {
	*Asker
	reach *puzzle.Reach
	held  []bool // on the way to others
}

func (a *Asker) newHolder(s *adventure.State, held []bool) *holder {
	h := &holder{a, puzzle.ReachFrom(s), make([]bool, len(s.Level().Items))}
	copy(h.held, held)
	return h
}

func (h *holder) canHold(item adventure.Item) (bool, error) {
	if h.held[item] || h.reach.Items[item] == puzzle.Never {
		return h.held[item], nil
	}
	can, held, err := h.Solver.Can(h.Budget, h.reach.State, adventure.Cond{Op: adventure.Has, Place: adventure.Inventory, Item: item, N: 1})
	for other := range held {
		h.held[other] = h.held[other] || held[other]
	}
	return can, err
}

// Names returns the names of items.
func Names(l *adventure.Level, items []adventure.Item) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = l.Items[item].Name
	}
	return names
}

// Lost names what one command has put out of reach, or is empty if no one thing is.
func (a *Asker) Lost(before, after *adventure.State) (lost []string) {
	l, was, is := before.Level(), puzzle.ReachFrom(before), puzzle.ReachFrom(after)
	if after.Lost() {
		return nil
	}
	for r := range l.Rooms {
		// The room that has just been left counts only if it was more than the place to start from.
		if was.Rooms[r] != puzzle.Never && is.Rooms[r] == puzzle.Never && (adventure.Room(r) != before.At() || len(after.List(before.At()).List()) > 0) {
			lost = append(lost, l.RoomTitle(adventure.Room(r)))
		}
	}
	needs, _ := a.Solver.Needs(a.Budget, before) // out of budget, there is less to say
	holder := a.newHolder(after, nil)
	for _, item := range byName(l) {
		gone := was.Items[item] != puzzle.Never && is.Items[item] == puzzle.Never
		if !gone && slices.Contains(needs.Items, item) {
			can, err := holder.canHold(item)
			gone = !can && err == nil
		}
		if gone {
			lost = append(lost, l.Items[item].Name)
		}
	}
	return lost
}

// Stages describes how the level opens up.
func Stages(s *adventure.State, unreachable []adventure.Item) []Stage {
	l, reach := s.Level(), puzzle.ReachFrom(s)
	stages := make([]Stage, reach.Stages)
	for i := range stages {
		stages[i] = Stage{[]string{}, []string{}, []string{}}
	}
	for r, stage := range reach.Rooms {
		if stage != puzzle.Never {
			stages[stage].Rooms = append(stages[stage].Rooms, l.Rooms[r].Name)
		}
	}
	for _, item := range byName(l) {
		if stage := reach.Items[item]; stage != puzzle.Never && !slices.Contains(unreachable, item) {
			stages[stage].Items = append(stages[stage].Items, l.Items[item].Name)
		}
	}
	for flag, title := range l.Flags {
		if stage := reach.Flags[flag]; stage != puzzle.Never {
			stages[stage].Flags = append(stages[stage].Flags, title)
		}
	}
	return stages
}

// A Stage is what comes within reach once the locks that could be opened before it have been.
type Stage struct {
	Rooms []string `json:"rooms"`
	Items []string `json:"items"`
	Flags []string `json:"flags"`
}

// Line writes commands as one line of a script.
func Line(l *adventure.Level, commands []*adventure.Command) string {
	return prose.Clip(strings.Join(puzzle.Spell(l, commands...), "; "), 2000)
}
