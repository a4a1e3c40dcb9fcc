package pddl

import (
	"fmt"
	"strconv"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// mostNumbers bounds the counts, as planners make a copy of an action for each value.
const mostNumbers = 1000

// here is the parameter for the player's room.
const here = "?here"

var load = task.Var{Kind: task.Load}

func sizeOf(place task.Room) task.Var { return task.Var{Kind: task.Size, Place: place} }

func number(n int) string { return "n" + strconv.Itoa(n) }

// A predicate stands for a variable. It is true or false, or if it is numeric has the value as a further argument.
type predicate struct {
	words     string
	isNumeric bool
	most      int // the greatest value; a total that is not kept has 0
}

func (p predicate) equals(value string) formula { return atom(p.words, value) }

// is says that the variable has a value.
func (p predicate) is(n int) formula {
	switch {
	case p.isNumeric:
		return p.equals(number(n))
	case n > 0:
		return atom(p.words)
	}
	return not(atom(p.words))
}

func (x *export) predicate(v task.Var) predicate {
	if len(x.Cast) > 0 && v.Kind == task.Count && v.Place == task.Inventory && !x.Items[v.Item].IsCounter {
		v.Place = x.Cast[x.who].Bag
	}
	isOfBag, room := v.Place == task.Inventory, here
	if v.Place >= 0 {
		room = x.rooms[v.Place]
	}
	switch {
	case v.Kind == task.At:
		return predicate{"at " + room, false, 1}
	case v.Kind == task.Waits:
		return predicate{"waits " + x.rooms[x.Cast[v.Who].Bag] + " " + room, false, 1}
	case v.Kind == task.IsSet && v.Flag == x.Won: // no plan goes on after the win
		return predicate{}
	case v.Kind == task.IsSet:
		return predicate{x.flags[v.Flag], x.toggled[v.Flag], 1}
	case v.Kind == task.Load:
		return predicate{"load", true, x.mostLoad}
	case v.Kind == task.Size && isOfBag:
		return predicate{"bag", true, x.mostInBag}
	case v.Kind == task.Size:
		return predicate{"stock " + room, true, x.mostInRoom}
	case v.Kind != task.Count:
		panic("pddl: a variable of an unknown kind")
	}
	switch item, most, isCounter := x.items[v.Item], x.most[v.Item], x.Items[v.Item].IsCounter; {
	case isOfBag && (most > 1 || isCounter):
		return predicate{"holds " + item, true, most}
	case isOfBag:
		return predicate{"held " + item, false, most}
	case isCounter:
		return predicate{}
	case most > 1:
		return predicate{"lies " + item + " " + room, true, most}
	default:
		return predicate{"in " + item + " " + room, false, most}
	}
}

// findBounds works out what has to be counted, and how far.
func (x *export) findBounds() error {
	supply, census := props.SupplyOf(x.Task), props.CensusOf(x.Task)
	allItems, allWeight := 0, 0
	for item := range task.Item(len(x.Items)) {
		kind, most := x.Items[item], min(supply.Highest(item), census.Most(item))
		if kind.IsCounter {
			most = min(most, props.Ceiling(x.Task, item))
		} else if kind.Weight > 0 && supply.Most < task.Unlimited {
			most = min(most, supply.Most/kind.Weight)
		}
		switch title := name.Quote(x.Level.Items[item].Name); {
		case most >= task.Unlimited && kind.IsCounter:
			return fmt.Errorf("the counter %s can grow without any bound that Latch can find, and PDDL needs one; give it a max", title)
		case most >= task.Unlimited:
			return fmt.Errorf("the level can make %s without any bound that Latch can find, and PDDL needs one", title)
		case !kind.IsCounter:
			allItems, allWeight = allItems+most, min(allWeight+most*kind.Weight, supply.Most)
		}
		x.most, x.top = append(x.most, most), max(x.top, most)
	}
	if x.Features&task.Weights == 0 {
		allItems = allWeight
	}
	if x.Capacity < allWeight {
		x.mostLoad = x.Capacity
	}
	for test := range x.Tests() {
		switch {
		case test.Kind == task.Load:
			x.mostLoad = min(x.Capacity, allWeight)
		case test.Var == sizeOf(task.Inventory):
			x.mostInBag = allItems
		case test.Kind == task.Size:
			x.mostInRoom = allItems
		}
	}
	if x.sumsTotals() {
		x.mostLoad, x.mostInBag, x.mostInRoom = 0, 0, 0
	}
	x.top, x.toggled = max(x.top, x.mostLoad, x.mostInBag, x.mostInRoom), make([]bool, x.Flags)
	for o := range x.All() {
		for _, flag := range o.Toggles {
			x.toggled[flag], x.top = true, max(x.top, 1)
		}
	}
	if x.top > mostNumbers {
		return fmt.Errorf("the level needs counts of up to %s, and the export's limit is %s", prose.Number(x.top), prose.Number(mostNumbers))
	}
	return nil
}
