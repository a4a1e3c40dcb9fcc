package levels

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Cast returns a very small level with some of these: characters, containers, triggers on turns, takes and drops, moves,
// a counter that another caps, comparisons of counts, and fair deaths.
func Cast(seed uint64) string {
	for try := uint64(0); ; try++ { // some are errors, such as a rule that both moves and spends an item
		text := newCaster(seed, try).level()
		if _, err := load(source(text)); err == nil {
			return text
		}
	}
}

type caster struct {
	*rand.Rand
	rooms, items, characters, containers []string
	hasCounters, hasMoves                bool
	lines                                []string
}

func newCaster(seed, try uint64) *caster {
	c := &caster{Rand: rand.New(rand.NewPCG(seed, try))}
	c.rooms, c.items = []string{"a", "b", "c"}[:2+c.IntN(2)], []string{"p", "q", "r"}[:1+c.IntN(3)]
	if c.oneIn(2) {
		c.characters, c.items = []string{"ann", "bob", "cy"}[:2+c.IntN(6)/5], c.items[:min(2, len(c.items))]
	}
	c.containers = [][]string{nil, nil, {"box"}, {"p"}, {"box"}, {"box", "p"}}[c.IntN(6)]
	c.hasCounters, c.hasMoves = c.oneIn(3), c.oneIn(2)
	return c
}

func (c *caster) oneIn(n int) bool             { return c.IntN(n) == 0 }
func (c *caster) one(choices ...string) string { return choices[c.IntN(len(choices))] }
func (c *caster) room() string                 { return c.one(c.rooms...) }
func (c *caster) item() string                 { return c.one(c.items...) }

// maybe returns some words one time in n, with a space before each.
func (c *caster) maybe(n int, words ...any) string {
	if !c.oneIn(n) {
		return ""
	}
	return " " + strings.TrimSpace(fmt.Sprintln(words...))
}

func (c *caster) add(parts ...string) {
	c.lines = append(c.lines, strings.TrimSpace(strings.Join(parts, "")))
}

func (c *caster) test() string {
	tests := []string{"has " + c.item(), "near " + c.item(), "at " + c.room(), "room " + c.room() + " has " + c.item(), "f", c.one("f", "carrying > 1")}
	for _, who := range c.characters {
		tests = append(tests, c.one("playing "+who, who+" at "+c.room(), who+" has "+c.item()), who+" at "+c.room())
	}
	for _, container := range c.containers {
		tests = append(tests, container+" has "+c.item(), container+c.one(" has "+c.item(), " = none"))
	}
	if c.hasCounters {
		tests = append(tests, "count m "+c.one("<", "<=", "=", "!=", ">=", ">")+" count "+c.one("n", "n", c.item()), "count n > count m", "count m > 1")
	}
	return c.one("", "", "", "not ") + c.one(tests...)
}

func (c *caster) effect() string {
	effects := []string{"sets f", "toggles f", "spends " + c.item() + " sets f", "removes " + c.item()}
	if c.hasCounters {
		effects = append(effects, "spends m", "spends n", "gives m", "gives 2 m", "spends m sets f")
	}
	if c.hasMoves {
		places := append(append([]string{"here", "inventory", c.room(), c.room()}, c.characters...), c.containers...)
		move := func() string { return "moves " + c.item() + " to " + c.one(places...) }
		effects = append(effects, move(), move(), move()+" "+c.one(move(), c.one(effects...)))
		for _, who := range c.characters {
			effects = append(effects, "moves "+who+" to "+c.room()+c.maybe(3, move()))
		}
	}
	return " " + c.one(effects...)
}

func (c *caster) level() string {
	c.addThings()
	for i, room := range c.rooms[1:] {
		c.add("door ", c.rooms[i], c.one(" <-> ", " <-> ", " -> "), room, c.maybe(3, "if", c.test()), c.maybe(8, "spends", c.item()), c.maybe(6, strings.Replace(c.effect(), "spends", "costs", 1)))
	}
	c.add("action idle if false sets f")
	for range c.IntN(3) {
		c.add("action ", c.one("x", "y"), c.maybe(2, "if", c.test()), c.maybe(3, "once"), c.effect(), c.maybe(6, "goes", c.room()))
	}
	c.add(c.maybe(6, "action make once", c.one("gives "+c.item(), "puts "+c.item()+" in "+c.room())))
	for range c.IntN(3) * c.IntN(2) {
		c.add("every ", c.one("go", "turn", "take "+c.item(), "drop "+c.item(), "take", "drop"), c.maybe(1+c.IntN(2), "if", c.test()), c.effect())
	}
	c.add(c.maybe(5, "guard", c.one("", "drop", "drop", c.item()), ":", c.one("false", c.test(), c.test())))
	for range c.IntN(3) * c.IntN(2) {
		c.add("lose ", c.test(), " and ", c.test(), c.one(" fair", " fair", ""))
	}
	c.add("goal ", c.one("at "+c.rooms[len(c.rooms)-1], c.test()), " and ", c.test(), c.maybe(3, "and", c.test()))
	return strings.Join(c.lines, "\n") + "\n"
}

func (c *caster) addThings() {
	contents := map[string]string{}
	places := append(append([]string{"a", c.room(), c.room()}, c.characters...), c.containers...)
	for _, item := range c.items {
		place := c.one(places...)
		if contents[place] += " " + item; item == "q" && c.oneIn(5) {
			c.add("stack q")
			contents[place] += " q"
		}
		c.add(c.maybe(6, "weight", item, ":", c.IntN(3)))
	}
	with := func(word, place string) string {
		if contents[place] == "" {
			return ""
		}
		return word + contents[place]
	}
	c.add(c.maybe(2, "capacity", 1+c.IntN(2)))
	for _, room := range c.rooms {
		c.add("room ", room, with(":", room))
	}
	for _, who := range c.characters {
		c.add("character ", who, c.maybe(2, "at", c.room()), with(" with", who), c.maybe(4, "capacity", c.IntN(3)))
	}
	if c.characters != nil {
		c.add(c.maybe(4, "guard switch:", c.test()))
		c.add(c.maybe(4, "guard give", c.one("", c.item()), ":", c.test()))
	}
	for _, container := range c.containers {
		where := map[string]string{"box": " at " + c.room() + c.maybe(2, c.room())}[container]
		c.add("container ", container, where, c.maybe(3, "capacity", 1+c.IntN(2)), c.maybe(4, "if", c.test()), with(":", container))
	}
	if c.hasCounters {
		c.add("counter n: ", c.one("1", "2"), c.one("", "", " max 3"))
		c.add("counter m: ", c.one("0", "1"), c.one(" max n", " max n", " max 2", " max 100"))
		c.add(c.maybe(2, "action grow once gives n"))
	}
}
