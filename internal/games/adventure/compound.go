package adventure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// Some tests ask more than one fact's value can answer: "at cave, pit", "2 of a,
// b, c", "has 2 of a, b, c", and lists with amounts or counters. They always come
// down to one of the engine's conditions, in a script as in the level.

// Factor resolves a compound test or "can (…)" in a script.
func (b *binding) Factor(site *game.Site, f *grammar.Factor) (game.Test, bool) {
	defer func() { b.inScript = "" }()
	test := game.Test{Op: game.Equal, Want: engine.Bool(true)}
	if f.Can != nil {
		b.inScript, test.Name = "can", spellFactor(site, f)
		target := b.cond(site, f.Can)
		if terms, _ := b.definitions.measure(target); terms > maxUsedTerms {
			site.Errorf(game.Whole, "written out, this condition would have more than the limit of %s terms", prose.Number(maxUsedTerms))
		}
		test.Fact = b.canFact(test.Name, target)
		return test, true
	}
	lower := b.compound(site, f.Test)
	if lower == nil {
		return game.Test{}, false
	}
	b.inScript = "N of"
	test.Name, test.Fact, test.Compound = spellFactor(site, f), b.condFact(lower()), true
	return test, true
}

// compound returns the function that resolves a compound test, or nil for a plain one.
func (b *binding) compound(site *game.Site, t *grammar.Test) func() rules.Cond {
	if lower := b.whereabouts(site, t); lower != nil {
		return lower
	} else if lower := b.comparison(site, t); lower != nil {
		return lower
	} else if t.Op != "" {
		return b.compoundList(site, t)
	}
	if len(t.Fact) == 0 || len(t.Fact)+len(t.Values) < 3 {
		return nil
	}
	words := game.Tokens(slices.Concat(t.Fact, t.Values))
	if startsWithNumberOf(words) {
		return func() rules.Cond { return b.someOfNames(site, words) }
	}
	if !words[0].Is("at") {
		return nil
	}
	rooms := words[1:]
	if rooms[0].Is("room") && len(t.Fact) > 2 {
		rooms = rooms[1:]
	}
	// "at dark cave" may be a name that lacks its quotes, which the plain test reports.
	whole, _ := grammar.Join(rooms)
	isUnknown := func(t grammar.Token) bool { return !game.IsParam(t) && b.rooms.Find(t.Text) == nil }
	if len(t.Values) == 0 && (len(rooms) == 1 || b.rooms.Find(whole.Text) != nil || slices.ContainsFunc(rooms, isUnknown)) {
		return nil
	}
	return func() rules.Cond {
		var places []rules.Cond
		for _, room := range each(site, rooms, b.room) {
			places = append(places, rules.Cond{Op: rules.At, Place: room})
		}
		return joined(rules.Any, places...)
	}
}

func startsWithNumberOf(words []grammar.Token) bool {
	return len(words) > 2 && (isBareNumber(words[0]) || game.IsParam(words[0])) && words[1].Is("of")
}

// someOfNames resolves "N of NAMES".
func (b *binding) someOfNames(site *game.Site, words []grammar.Token) rules.Cond {
	var args []rules.Cond
	for _, t := range words[2:] {
		if b.items.Find(t.Text) != nil && b.flags.Find(t.Text) == nil && b.definitions.names.Find(t.Text) == nil {
			site.Errorf(t, "%s is an item, and not a flag; for items, write `has %s of`", game.Show(t), words[0])
			return never
		}
		args = append(args, b.factor(site, &grammar.Factor{Test: &grammar.Test{Fact: []grammar.Term{{Token: t}}}}))
	}
	return atLeast(site, words[0], words[2:], args)
}

// atLeast returns the condition that a number of others hold, each of which is written as a name.
func atLeast(site *game.Site, number grammar.Token, names []grammar.Token, args []rules.Cond) rules.Cond {
	seen := map[string]bool{}
	for _, t := range names {
		if seen[t.Key()] && !game.IsParam(t) {
			site.Errorf(t, "%s is in this list twice", game.Show(t))
		}
		seen[t.Key()] = true
	}
	n, _ := site.Number(number, "the number before of", 0, maxAmount)
	switch {
	case n == 0:
		return always
	case n > len(args) && len(args) == 1 && args[0].Op == rules.Has:
		site.Errorf(number, "of counts different items; for several of a stack, write `%d %s`", n, game.Show(names[0]))
	case n > len(args):
		site.Errorf(number, "this asks for %d, but the list has only %d", n, len(args))
	}
	return rules.Cond{Op: rules.AtLeast, N: n, Args: args}
}

// compoundList is compound for a test of what is in a place.
func (b *binding) compoundList(site *game.Site, t *grammar.Test) func() rules.Cond {
	op, values := game.Op(t.Op), game.Tokens(t.Values)
	// A level may have items named 2 and of.
	isSomeOf := op == game.Contains && startsWithNumberOf(values) && (b.items.Find("of") == nil || b.items.Find(values[0].Text) == nil)
	isCompound := isSomeOf
	for i := 0; i < len(values) && len(b.countable) > 0; i++ {
		_, isDoubtful := b.doubtAt(site, values, i)
		isCompound = isCompound || isDoubtful || b.counters[values[i].Key()] || b.isAmount(site, values, i)
	}
	isPlace := len(t.Fact) == 0 && op == game.Contains ||
		len(t.Fact) == 1 && (t.Fact[0].Is("inventory") || t.Fact[0].Is("here") || b.characters.Find(t.Fact[0].Text) != nil || b.containers.Find(t.Fact[0].Text) != nil) ||
		len(t.Fact) == 2 && t.Fact[0].Is("room")
	if !isCompound || !isPlace || op != game.Contains && op != game.Equal && op != game.Unequal {
		return nil
	}
	return func() rules.Cond {
		place := b.placeOf(site, t.Fact)
		if place >= b.design.Inside(0) {
			b.refuseCounters(site, values, "be in a container or a character's bag; compare its count")
		} else if place != rules.Inventory {
			b.refuseCounters(site, values, "lie in a room")
		} else if op != game.Contains {
			b.refuseCounters(site, values, "be in the inventory; compare its count")
		}
		if isSomeOf {
			return b.someOfItems(site, place, values)
		}
		return b.allOfItems(site, place, op, values)
	}
}

// placeOf resolves the fact before a list of items: nothing, "inventory", "here", "room R" or a holder.
func (b *binding) placeOf(site *game.Site, fact []grammar.Term) rules.Room {
	switch {
	case len(fact) == 2:
		room, _ := b.room(site, fact[1].Token)
		return room
	case len(fact) == 1 && fact[0].Is("here"):
		return rules.Here
	case len(fact) == 1 && !fact[0].Is("inventory"):
		place, _ := b.holder(site, fact[0].Token)
		return place
	}
	return rules.Inventory
}

// hasAmount returns the test for one entry of a list.
func (b *binding) hasAmount(site *game.Site, place rules.Room, a amount) rules.Cond {
	item, ok := b.item(site, a.name)
	if !ok {
		return never
	}
	if a.number != nil {
		b.noteCounted(item)
	}
	return has(place, item, a.n)
}

// someOfItems resolves "N of ITEMS".
func (b *binding) someOfItems(site *game.Site, place rules.Room, words []grammar.Token) rules.Cond {
	var names []grammar.Token
	var args []rules.Cond
	for _, a := range b.amounts(site, words[2:]) {
		names, args = append(names, a.name), append(args, b.hasAmount(site, place, a))
	}
	if game.HasParam(words) {
		return never // the list's length is known only at each call
	}
	return atLeast(site, words[0], names, args)
}

// allOfItems resolves a list that a place is to have, or to equal or not.
func (b *binding) allOfItems(site *game.Site, place rules.Room, op game.Op, words []grammar.Token) rules.Cond {
	var all []rules.Cond
	index, total := map[string]int{}, 0
	for _, a := range b.amounts(site, words) {
		test := b.hasAmount(site, place, a)
		if i, isRepeat := index[a.name.Key()]; isRepeat {
			all[i].N += a.n
		} else {
			index[a.name.Key()] = len(all)
			all = append(all, test)
		}
		total += a.n
	}
	if total > rules.MaxNumber {
		site.Errorf(game.Through(words), "these amounts add up to more than the limit of %s", prose.Number(rules.MaxNumber))
		return never
	}
	if op != game.Contains {
		all = append(all, rules.Cond{Op: rules.Holds, Place: place, N: total + 1}.Negated())
	}
	if op == game.Unequal {
		return joined(rules.All, all...).Negated()
	}
	return joined(rules.All, all...)
}

// spellFactor writes a part of a condition on one line, with a macro's arguments in place.
func spellFactor(site *game.Site, f *grammar.Factor) string {
	switch {
	case f.Not != nil:
		return "not " + spellFactor(site, f.Not)
	case f.Group != nil:
		return "(" + spellCond(site, f.Group) + ")"
	case f.Can != nil:
		return "can (" + spellCond(site, f.Can) + ")"
	}
	var text strings.Builder
	terms := slices.Concat(f.Test.Fact, f.Test.Values)
	for i, term := range terms {
		if i == len(f.Test.Fact) && f.Test.Op != "" {
			text.WriteString(" " + f.Test.Op)
		} else if i > 0 && !site.Adjoins(terms[i-1].Token, term.Token) {
			text.WriteString(",")
		}
		text.WriteString(" " + term.String())
	}
	return text.String()[1:]
}

func spellCond(site *game.Site, c *grammar.Cond) string {
	var either []string
	for _, conjunction := range c.Any {
		var both []string
		for i := range conjunction.All {
			both = append(both, spellFactor(site, &conjunction.All[i]))
		}
		either = append(either, strings.Join(both, " and "))
	}
	return strings.Join(either, " or ")
}

// whatIsSo gives the values of the first few facts that a condition reads, for an expectation that has failed.
func whatIsSo(s *rules.State, c rules.Cond) string {
	const most = 10
	var said []string
	for test := range c.Tests() {
		if text := valueOf(s, test); !slices.Contains(said, text) {
			said = append(said, text)
		}
		if len(said) == most {
			break
		}
	}
	return strings.Join(said, ", and ")
}

// valueOf says what the fact is that one of the engine's tests reads.
func valueOf(s *rules.State, test rules.Cond) string {
	l := s.Level()
	switch {
	case test.Op == rules.At:
		return "at is " + name.Quote(l.Rooms[s.At()].Name)
	case test.Op == rules.Plays:
		return "playing is " + name.Quote(l.Characters[s.Playing()].Name)
	case test.Op == rules.IsIn:
		return name.Quote(l.Characters[test.Who].Name) + " is at " + name.Quote(l.Rooms[s.RoomOf(test.Who)].Name)
	case test.Op == rules.Leads:
		return fmt.Sprintf("count %s is %d, and count %s is %d", name.Quote(l.Items[test.Item].Name), s.Count(rules.Inventory, test.Item),
			name.Quote(l.Items[test.Other].Name), s.Count(rules.Inventory, test.Other))
	case test.Op == rules.Weighs:
		return fmt.Sprint("carrying is ", s.Load())
	case test.Op == rules.Has && l.Items[test.Item].Counter != nil:
		return fmt.Sprintf("count %s is %d", name.Quote(l.Items[test.Item].Name), s.Count(rules.Inventory, test.Item))
	case test.Op != rules.Has && test.Op != rules.Holds:
		return fmt.Sprintf("%s is %t", l.Describe(test), s.Meets(&test))
	}
	var list []string
	for item, n := range s.Items(test.Place) {
		list = append(list, name.Quote(l.Items[item].Name))
		if n > 1 {
			list[len(list)-1] = fmt.Sprint(n, " ", list[len(list)-1])
		}
	}
	fact := "inventory"
	if test.Place == rules.Here {
		fact = "here"
	} else if test.Place >= l.Inside(0) {
		fact = "what " + name.Quote(l.PlaceName(test.Place)) + " has"
	} else if test.Place != rules.Inventory {
		fact = "room " + name.Quote(l.Rooms[test.Place].Name)
	}
	if len(list) == 0 {
		return fact + " is none"
	}
	return fact + " is " + prose.Clip(strings.Join(list, ", "), 400)
}
