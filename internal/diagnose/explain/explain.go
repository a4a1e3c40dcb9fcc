// Package explain says what a win from a solver's start needs, how the level opens up, and how two levels differ.
package explain

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/diagnose/reason"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/relax"
	"github.com/latch/latch/internal/plan/solver"
	"github.com/latch/latch/internal/plan/task"
)

// Needs finds what every win holds, and of what the player starts with, what every win uses.
// A landmark of the delete relaxation takes no search.
func Needs(b *budget.Budget, x *solver.Solver) (needs solver.Needs, err error) {
	if x.Start().Won() {
		needs, err = x.Needs(b)
	} else {
		needs, err = x.Needs(b, relax.New(x.Task()).Reach(relax.Assumptions{}).Landmarks(b)...)
	}
	needs.Items = slices.DeleteFunc(needs.Items, func(item task.Item) bool {
		if x.Task().Start.Held[item] > 0 && err == nil {
			sparing, others := Sparing(x, []task.Item{item})
			var result solver.Result
			result, err = sparing.Any(b, others...)
			return result.Winnable
		}
		return false
	})
	return needs, err
}

// Items sorts a level's items by what they are to a win. Each list is sorted by name. A counter is never held, so it is in none.
type Items struct {
	Needed, Optional, Unreachable []task.Item
	// InPlace has those that a win need not hold, but that must be there: a rule looks for them in a room.
	InPlace []task.Item
	// Winnable is false if there is no win, for which nothing is needed or optional.
	Winnable bool
	// HasNeeds says that Needed is right, even if there is an error and the other lists are missing.
	HasNeeds bool
}

// ItemsOf finds what every win holds, what else a player can hold, and what no player can.
func ItemsOf(b *budget.Budget, x *solver.Solver) (Items, error) {
	needs, err := Needs(b, x)
	if err != nil {
		return Items{}, err
	}
	items := Items{Needed: needs.Items, Winnable: needs.Winnable, HasNeeds: true}
	t, holder := x.Task(), newHolder(x, needs.Held)
	isNeeded := make([]bool, len(t.Items))
	for _, item := range needs.Items {
		isNeeded[item] = true
	}
	for _, item := range byName(t.Level) {
		if !holder.Exists(item) || isNeeded[item] || t.Items[item].IsCounter {
			continue
		}
		var isInPlace, can bool
		if items.Winnable {
			isInPlace, err = holder.isNeededInPlace(b, item)
		}
		if err == nil {
			can, err = holder.canHold(b, item)
		}
		if err != nil {
			items.Optional, items.Unreachable, items.InPlace = nil, nil, nil
			return items, err
		}
		if isInPlace {
			items.InPlace = append(items.InPlace, item)
		}
		if !can {
			items.Unreachable = append(items.Unreachable, item)
		} else if items.Winnable && !isInPlace {
			items.Optional = append(items.Optional, item)
		}
	}
	return items, nil
}

func byName(l *adventure.Level) (items []task.Item) {
	for item := range task.Item(len(l.Items)) {
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b task.Item) int { return name.Compare(l.Items[a].Name, l.Items[b].Name) })
	return items
}

// A holder finds out which items can come to be held from a solver's start.
type holder struct {
	*relax.Reach
	solver *solver.Solver
	held   []bool // on the way to others
}

func newHolder(x *solver.Solver, held []bool) *holder {
	h := &holder{relax.PlayingOn(x.Task()).Reach(relax.Assumptions{}), x, make([]bool, len(x.Task().Items))}
	copy(h.held, held)
	return h
}

func (h *holder) canHold(b *budget.Budget, item task.Item) (bool, error) {
	if h.held[item] || !h.Gets(item) {
		return h.held[item], nil
	}
	can, held, err := h.solver.Can(b, task.Holding(item, 1))
	for other := range held {
		h.held[other] = h.held[other] || held[other]
	}
	return can, err
}

// isNeededInPlace reports whether a winnable level could not be won if an item were not there, though no win need hold it.
func (h *holder) isNeededInPlace(b *budget.Budget, item task.Item) (bool, error) {
	if !slices.ContainsFunc(h.Facts, func(f relax.Fact) bool { return f.IsLying() && f.Item == item && !f.Negated }) {
		return false, nil
	}
	wins, err := h.solver.WhatIf(h.solver.Task().Transform(func(t *task.Task) {
		t.Start.Held[item] = 0
		t.Start.Lying = slices.DeleteFunc(t.Start.Lying, func(s task.Stock) bool { return s.Item == item })
		t.RemoveEffects(func(_ *task.Operator, e task.Effect) bool { return e.Kind == task.Count && e.Item == item })
	})).Winnable(b)
	return !wins, err
}

// Names returns the names of items.
func Names(l *adventure.Level, items []task.Item) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = l.Items[item].Name
	}
	return names
}

// Lost names what one command has put out of reach, or is empty if no one thing is.
func Lost(b *budget.Budget, before, after *solver.Solver) (lost []string) {
	if after.Start().Lost() {
		return nil
	}
	t, was, now := before.Task(), newHolder(before, nil), newHolder(after, nil)
	for room := range task.Room(t.Rooms) {
		// The room that has just been left counts only if it was more than the place to start from.
		if was.Enters(room) && !now.Enters(room) && (room != t.Start.At || len(now.Task.Start.In(room)) > 0) {
			lost = append(lost, t.Level.RoomTitle(room))
		}
	}
	needs, _ := Needs(b.Within(reason.Effort/3), before) // out of budget, there is less to say
	for _, item := range byName(t.Level) {
		isGone := was.Gets(item) && !now.Gets(item)
		if !isGone && slices.Contains(needs.Items, item) {
			can, err := now.canHold(b, item)
			isGone = !can && err == nil
		}
		if isGone {
			lost = append(lost, t.Level.Items[item].Name)
		}
	}
	return lost
}

// Stages describes how the level opens up.
func Stages(t *task.Task, unreachable []task.Item) []Stage {
	l, reach := t.Level, relax.PlayingOn(t).Stages()
	stages := make([]Stage, reach.Count)
	for i := range stages {
		stages[i] = Stage{[]string{}, []string{}, []string{}}
	}
	for r, stage := range reach.Rooms {
		if stage != relax.Never {
			stages[stage].Rooms = append(stages[stage].Rooms, l.Rooms[r].Name)
		}
	}
	for _, item := range byName(l) {
		if stage := reach.Items[item]; stage != relax.Never && !slices.Contains(unreachable, item) {
			stages[stage].Items = append(stages[stage].Items, l.Items[item].Name)
		}
	}
	for flag, title := range l.Flags {
		if stage := reach.Flags[flag]; stage != relax.Never {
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
