package levels

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/grammar"
)

// A rich level also draws on counters, weights, quorums, named conditions,
// effects on doors, and what follows every move. A plain one uses none of them.

// mayUse is like [levelMaker.may], for a feature that only rich levels have.
func (g *levelMaker) mayUse(feature string, n int) bool {
	if !g.isRich {
		return false
	}
	if _, known := g.wild[feature]; !known {
		g.wild[feature] = g.IntN(3) == 0
	}
	return g.may(feature, n)
}

func (g *levelMaker) number(least, most int) string {
	return strconv.Itoa(least + g.IntN(most-least+1))
}

// counter returns a counter, which it declares if it is new. One without a maximum is rare, as most have endless states.
func (g *levelMaker) counter() string {
	if len(g.counters) == 2 || len(g.counters) == 1 && g.IntN(4) > 0 {
		return g.one(g.counters...)
	}
	name, start := fmt.Sprint("c", len(g.counters)), g.IntN(5)
	g.counters = append(g.counters, name)
	g.line("counter", name+":", strconv.Itoa(start), g.one("", "max "+g.number(max(1, start), 5), "max "+g.number(max(1, start), 5)))
	return name
}

// amount returns some of a counter, or now and then of an item.
func (g *levelMaker) amount() string {
	if len(g.items) > 0 && !g.mayUse("counters", 1) {
		return g.one("", "", "", "2 ") + g.item()
	}
	return g.one("", "", "2 ", "3 ") + g.counter()
}

// richTest returns a test in one of the rich forms, or "".
func (g *levelMaker) richTest() string {
	switch {
	case g.mayUse("counters", 3):
		return "count " + g.counter() + g.one(" > 0", " > 0", " >= 2", " >= 3", " = 0", " < 3")
	case g.mayUse("carrying", 4):
		return "carrying " + g.one("<=", "<=", "<=", ">=", "=") + " " + g.number(0, 3)
	case len(g.items) >= 3 && g.mayUse("quorums", 3):
		first := g.IntN(len(g.items) - 2)
		return "(has 2 of " + strings.Join(g.items[first:first+3], ", ") + ")"
	case g.mayUse("places", 4):
		return "(at " + g.room() + ", " + g.room() + ")"
	}
	return ""
}

// define returns a name for a condition.
func (g *levelMaker) define(condition string) string {
	g.defined++
	name := fmt.Sprint("d", g.defined)
	g.line("define", name+":", condition)
	return name
}

// twoOf returns a condition that two of three others hold.
func (g *levelMaker) twoOf(condition func() string) string {
	return "(2 of " + g.define(condition()) + ", " + g.define(condition()) + ", " + g.define(condition()) + ")"
}

// effect returns one tail that an action, a door and an "every go" can all have, or "".
func (g *levelMaker) effect() string {
	switch {
	case len(g.flags) > 0 && g.mayUse("switches", 2):
		return "toggles " + g.flag()
	case len(g.items) > 0 && g.mayUse("puts", 8):
		return "puts " + g.item() + " in " + g.room()
	case g.mayUse("counters", 2) || g.mayUse("presents", 6):
		return "gives " + g.amount()
	case len(g.flags) > 0 && g.isRich:
		return g.one("sets ", "sets ", "clears ") + g.flag()
	}
	return ""
}

// doorEffects returns what a door does at each passage, which is mostly nothing.
func (g *levelMaker) doorEffects() string {
	var tails []string
	if g.mayUse("costs", 3) {
		tails = append(tails, "costs "+g.amount())
	}
	if g.mayUse("door effects", 2) {
		tails = append(tails, g.effect())
	}
	return strings.Join(tails, " ")
}

// sideDoor adds a door with a direction, which may lead the same way as another.
func (g *levelMaker) sideDoor(condition func() string) {
	from, to := g.room(), g.room()
	if from != to && g.mayUse("directions", 1) {
		g.line("door", from, g.one("->", "<->"), to, "as up", g.tail(2, "if", condition), g.doorEffects())
	}
}

// richRules adds weights, and rules that reuse what there is.
func (g *levelMaker) richRules(condition func() string) {
	for _, item := range g.items {
		// Weights matter most where a condition counts what is carried.
		if (g.mayUse("weights", 2) || g.mayUse("carrying", 3)) && !slices.Contains(g.holding, item) {
			g.line("weight", item+":", g.one("0", "2", "2", "3"))
		}
	}
	if g.mayUse("timer", 1) {
		timer := g.counter()
		g.line("every go", g.tail(2, "if", condition), "spends", g.one("", "", "2 ", "3 ")+timer+g.tail(3, ",", func() string { return g.one("", "2 ") + g.counter() }))
		g.line(g.one("", "", "lock "+g.room()+": count "+timer+" > 0"))
	}
	for g.mayUse("triggers", 1) && g.IntN(3) > 0 {
		if effects := strings.TrimSpace(g.tail(4, "spends", g.amount) + " " + g.effect()); effects != "" {
			g.line("every go", g.one("", "if "+condition(), "if at "+g.room(), "if at "+g.room()), effects)
		}
	}
	for n := 0; g.isRich && g.IntN(3) == 0; n++ {
		if effect := g.effect(); effect != "" {
			g.line("action", fmt.Sprint("b", n), g.tail(2, "if", condition), g.one("", "once"), g.tail(3, "spends", g.amount), effect)
		}
	}
	if len(g.items) > 0 && g.mayUse("puts", 2) {
		item := g.item()
		g.line("action lower if at", g.room(), "spends", item, "puts", item, "in", g.room())
	}
}

// provideRich returns a condition in one of the rich forms that can be met in the rooms up to one, or "".
func (g *builder) provideRich(last int) string {
	switch {
	case g.left > 1 && g.mayUse("quorums", 4):
		return g.twoOf(func() string { return g.provide(last) })
	case g.mayUse("defines", 4):
		return g.define(g.provide(last))
	case g.mayUse("counters", 3):
		counter := g.counter()
		g.left--
		g.action(last, g.spends(last, 4), g.one("once ", "once ", "")+"gives "+g.number(1, 3)+" "+counter)
		return "count " + counter + " >= " + g.number(1, 3)
	case g.IntN(3) == 0:
		return g.richTest()
	}
	return ""
}

// payable takes out of a level each "every go" that can never pay, since that is an error.
func payable(text string) string {
	if !strings.Contains(text, "every go") {
		return text
	}
	_, err := load(source(text))
	errs, _ := errors.AsType[grammar.Errors](err)
	for _, e := range errs {
		if strings.Contains(e.Message, "can never pay") {
			return payable(text[:e.Span.Offset] + text[e.Span.End:])
		}
	}
	return text
}
