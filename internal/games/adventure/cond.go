package adventure

import (
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// The level's own conditions are written like a script's, and resolved by the
// same table of facts. Here they are brought down to the engine's few tests,
// which the solver can reason about.

// A subject is what a fact is about.
type subject struct {
	about   about
	place   rules.Room
	item    rules.Item
	flag    rules.Flag
	defined *definition
	cond    *rules.Cond
}

type about int8

const (
	aboutNothing about = iota // true and false
	aboutAt
	aboutPlace
	aboutCount
	aboutLoad
	aboutFlag
	aboutDefined
	aboutCond // a fact that is one of the engine's conditions
	aboutPlaying
	aboutWon
	aboutLost
	aboutFuture // the solver's facts
)

var (
	always = rules.Cond{Op: rules.All}
	never  = rules.Cond{Op: rules.Any}
)

func has(place rules.Room, item rules.Item, n int) rules.Cond {
	if n <= 0 {
		return always
	}
	return rules.Cond{Op: rules.Has, Place: place, Item: item, N: n}
}

func joined(op rules.Op, args ...rules.Cond) rules.Cond {
	if len(args) == 1 {
		return args[0]
	}
	return rules.Cond{Op: op, Args: args}
}

func (b *binding) checks(site *game.Site, c *grammar.Check) []rules.Check {
	if c == nil {
		return nil
	}
	result := rules.Check{Cond: b.cond(site, &c.Cond)}
	if c.Else != nil {
		result.Else, _ = site.Text(*c.Else, "a sentence")
	}
	return []rules.Check{result}
}

// ConditionOn implements [game.Prompter].
func (b *binding) ConditionOn(title string) string {
	if item := b.items.Find(title); item != nil {
		return "has " + name.Quote(item.Name)
	}
	if room := b.rooms.Find(title); room != nil {
		return "at " + name.Quote(room.Name)
	}
	return ""
}

func (b *binding) cond(site *game.Site, c *grammar.Cond) rules.Cond {
	return joinEach(rules.Any, c.Any, func(both *grammar.Conjunction) rules.Cond {
		return joinEach(rules.All, both.All, func(f *grammar.Factor) rules.Cond { return b.factor(site, f) })
	})
}

// joinEach joins the conditions that a function makes of some parts.
func joinEach[T any](op rules.Op, parts []T, lower func(*T) rules.Cond) rules.Cond {
	if len(parts) == 1 {
		return lower(&parts[0])
	}
	args := make([]rules.Cond, len(parts))
	for i := range parts {
		args[i] = lower(&parts[i])
	}
	return rules.Cond{Op: op, Args: args}
}

func (b *binding) factor(site *game.Site, f *grammar.Factor) rules.Cond {
	switch {
	case f.Not != nil:
		return b.factor(site, f.Not).Negated()
	case f.Group != nil:
		return b.cond(site, f.Group)
	}
	forbidden := func() rules.Cond {
		at, what := game.Whole, "can"
		if f.Test != nil {
			at, what = f.Test.Fact[0].Token, f.Test.Fact[0].Key()
		}
		if b.inScript != "" {
			site.Errorf(at, "%s cannot ask about %s", b.inScript, what)
		} else {
			site.Errorf(at, "a level's own conditions cannot use %s; only a script's can", what)
		}
		return never
	}
	if f.Can != nil {
		return forbidden()
	}
	if lower := b.compound(site, f.Test); lower != nil {
		return lower()
	}
	if len(f.Test.Fact) == 1 && f.Test.Fact[0].Kind == grammar.Word && game.IsCommonFact(f.Test.Fact[0].Key()) {
		return forbidden()
	}
	test, ok := game.FactTable{Forms: b.facts, Level: b}.Test(site, *f.Test)
	if !ok {
		return never
	}
	s := b.subjects[test.Fact]
	if s.about == aboutFuture {
		return forbidden()
	}
	if s.about == aboutLost && len(b.definitions.active) > 0 {
		site.Errorf(f.Test.Fact[0].Token, "a definition cannot use lost; give the condition of the `lose` line a name instead")
	}
	if test.Op == game.Unequal {
		test.Op = game.Equal
		return b.lower(test, s).Negated()
	}
	return b.lower(test, s)
}

func (b *binding) lower(test game.Test, s subject) rules.Cond {
	var c rules.Cond
	switch s.about {
	case aboutAt:
		if test.Want.IsNone() {
			return never
		}
		return rules.Cond{Op: rules.At, Place: rules.Room(b.rooms.Find(test.Want.Word()).Index)}
	case aboutPlaying:
		if test.Want.IsNone() {
			return map[bool]rules.Cond{true: always, false: never}[len(b.characters.Symbols) == 0]
		}
		return rules.Cond{Op: rules.Plays, Who: rules.Character(b.characters.Find(test.Want.Word()).Index)}
	case aboutCond:
		c = *s.cond
	case aboutPlace:
		return b.lowerList(test, s.place)
	case aboutCount:
		return lowerNumber(test, func(n int) rules.Cond { return has(rules.Inventory, s.item, n) })
	case aboutLoad:
		return lowerNumber(test, weighs)
	case aboutDefined:
		c = s.defined.cond
	case aboutFlag:
		c = rules.Cond{Op: rules.IsSet, Flag: s.flag}
	case aboutWon:
		c = rules.Cond{Op: rules.Won}
	case aboutLost:
		c = never // once it is, the level asks nothing any more
		if b.inScript != "" {
			c = joined(rules.All, b.design.Lose, rules.Cond{Op: rules.Won}.Negated())
		}
	case aboutNothing:
		c = never
		if value, _ := test.Fact.Read(&rules.State{}, nil); value.Bool() {
			c = always
		}
	}
	if !test.Want.Bool() {
		return c.Negated()
	}
	return c
}

func (b *binding) lowerList(test game.Test, place rules.Room) rules.Cond {
	want := test.Want.List() // sorted, so repeats are together
	if len(want) == 1 && test.Op == game.Contains {
		return has(place, rules.Item(b.items.Find(want[0]).Index), 1)
	}
	var all []rules.Cond
	for i, word := range want {
		if i > 0 && word == want[i-1] {
			all[len(all)-1].N++
		} else {
			all = append(all, has(place, rules.Item(b.items.Find(word).Index), 1))
		}
	}
	if test.Op == game.Equal {
		all = append(all, rules.Cond{Op: rules.Holds, Place: place, N: len(want) + 1}.Negated())
	}
	return joined(rules.All, all...)
}

func weighs(n int) rules.Cond {
	if n <= 0 {
		return always
	}
	return rules.Cond{Op: rules.Weighs, N: n}
}

// lowerNumber brings a comparison down to tests of whether a number is at least so much.
func lowerNumber(test game.Test, atLeast func(int) rules.Cond) rules.Cond {
	if test.Want.IsNone() {
		return never
	}
	n := test.Want.Number()
	least, above := atLeast(n), atLeast(n+1)
	switch test.Op {
	case game.AtLeast:
		return least
	case game.More:
		return above
	case game.Less:
		return least.Negated()
	case game.AtMost:
		return above.Negated()
	}
	return joined(rules.All, least, above.Negated())
}
