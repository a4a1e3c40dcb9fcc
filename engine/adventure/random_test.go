package adventure_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

var (
	roomNames    = []string{"hall", "cave", "pit", "2"}
	itemNames    = []string{"key", "lamp", "C", "coin"} // C opens room 2, and coin is a stack
	counterNames = []string{"oil", "score"}
	flagNames    = []string{"lit", "rung", "wet"}
	actionNames  = []string{"pray", "dig"}
	spendable    = slices.Concat(itemNames, []string{"coin"}, counterNames)
)

// An author makes up a level, and writes each part both as a script and into a model.
type author struct {
	*rand.Rand
	*model
	script  strings.Builder
	rooms   []string
	targets []string // what may follow "go"
	defined condition
}

func (a *author) say(format string, args ...any) { fmt.Fprintf(&a.script, format+"\n", args...) }
func (a *author) oneIn(n int) bool               { return a.IntN(n) == 0 }
func (a *author) pick(from []string) string      { return from[a.IntN(len(from))] }

// some picks n times, and may pick the same again.
func (a *author) some(n int, from []string) (list []string) {
	for range n {
		list = append(list, a.pick(from))
	}
	return list
}

// two picks two that differ.
func (a *author) two(from []string) (string, string) {
	order := a.Perm(len(from))
	return from[order[0]], from[order[1]]
}

// spell writes a list, with several of a stack or a counter as an amount.
func (a *author) spell(list []string) string {
	var words []string
	for _, word := range slices.Compact(slices.Sorted(slices.Values(list))) {
		if n := occurrences(list, word); n > 1 && (word == "coin" || a.isCounter(word)) {
			words = append(words, strconv.Itoa(n)+" "+word)
		} else {
			words = append(words, slices.Repeat([]string{word}, n)...)
		}
	}
	return strings.Join(words, ", ")
}

// tail now and then writes a keyword with a short list.
func (a *author) tail(text *string, odds int, keyword string, from []string) []string {
	if !a.oneIn(odds) {
		return nil
	}
	list := a.some(1+a.IntN(2), from)
	*text += " " + keyword + " " + a.spell(list)
	return list
}

func (a *author) condition(depth int) (string, condition) {
	if depth == 0 || a.oneIn(2) {
		return a.test()
	}
	left, p := a.condition(depth - 1)
	right, q := a.condition(depth - 1)
	switch a.IntN(4) {
	case 0:
		return "not (" + left + ")", func(m *model) bool { return !p(m) }
	case 1:
		return "(" + left + ") and (" + right + ")", func(m *model) bool { return p(m) && q(m) }
	}
	return "(" + left + ") or (" + right + ")", func(m *model) bool { return p(m) || q(m) }
}

func (a *author) test() (string, condition) {
	item, otherItem := a.two(itemNames)
	room, otherRoom := a.two(a.rooms)
	flag, otherFlag := a.two(flagNames)
	n, counted := 1+a.IntN(2), a.pick(spendable)
	atLeast := func(p, q bool) bool { return p && q || n == 1 && (p || q) }
	switch a.IntN(14) {
	case 11, 12, 13:
		return a.castTest()
	case 0:
		return "has " + item, func(m *model) bool { return m.count(item) > 0 }
	case 1:
		return "here has " + item, func(m *model) bool { return slices.Contains(m.places[m.at], item) }
	case 2:
		return "room " + room + " has " + item, func(m *model) bool { return slices.Contains(m.places[room], item) }
	case 3:
		return "at " + room + ", " + otherRoom, func(m *model) bool { return m.at == room || m.at == otherRoom }
	case 4:
		return fmt.Sprintf("has %d of %s, %s", n, item, otherItem), func(m *model) bool { return atLeast(m.count(item) > 0, m.count(otherItem) > 0) }
	case 5:
		return fmt.Sprintf("%d of %s, %s", n, flag, otherFlag), func(m *model) bool { return atLeast(m.flags[flag], m.flags[otherFlag]) }
	case 6:
		text, compare := a.comparison()
		return "count " + counted + text, func(m *model) bool { return compare(m.count(counted)) }
	case 7:
		text, compare := a.comparison()
		return "carrying" + text, func(m *model) bool { return compare(m.carrying()) }
	case 8:
		if a.defined != nil {
			return "ready", a.defined
		}
	}
	return flag, func(m *model) bool { return m.flags[flag] }
}

func (a *author) comparison() (string, func(int) bool) {
	sign, n := a.pick(signs), a.IntN(4)
	return fmt.Sprintf(" %s %d", sign, n), func(x int) bool { return compare(x, sign, n) }
}

// maybeIf writes the "if" of half the rules.
func (a *author) maybeIf() (string, condition) {
	if a.oneIn(2) {
		return "", nil
	}
	text, when := a.condition(2)
	return " if " + text, when
}

// rule makes up a rule, whose keyword for what it uses up is given.
func (a *author) rule(spends string) (text string, r *rule) {
	r = &rule{}
	text, r.when = a.maybeIf()
	r.spends = a.tail(&text, 3, spends, spendable)
	r.gives = a.tail(&text, 3, "gives", spendable)
	r.sets = a.tail(&text, 4, "sets", flagNames)
	r.clears = a.tail(&text, 4, "clears", flagNames)
	r.toggles = a.tail(&text, 4, "toggles", flagNames)
	r.removes = a.tail(&text, 8, "removes", itemNames[:3])
	if r.puts = a.tail(&text, 5, "puts", itemNames); r.puts != nil {
		r.putsIn = a.pick(a.rooms)
		text += " in " + r.putsIn
	}
	return text, r
}

func newAuthor(seed uint64, seen map[string]bool) *author {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0)), model: &model{
		capacity: math.MaxInt, weights: map[string]int{}, actions: map[string][]*rule{},
		locks: map[string][]condition{}, takes: map[string][]condition{}, drops: map[string][]condition{},
		places: map[string][]string{bag: nil}, flags: map[string]bool{}, done: map[*rule]bool{}, seen: seen,
	}}
	a.rooms = roomNames[:2+a.IntN(3)]
	a.targets = slices.Clone(a.rooms)
	a.addThings()
	a.addCast()
	text, defined := a.condition(1)
	a.say("define ready: %s", text)
	a.defined = defined
	a.addGuards()
	a.addRecipes()
	a.addWays(a.addActions())
	a.addEveryGo()
	a.addEndings()
	a.judge()
	return a
}

func (a *author) addThings() {
	a.counters = map[string]int{"oil": a.IntN(4), "score": a.IntN(3)}
	a.most = map[string]int{"oil": 3, "score": math.MaxInt}
	a.isCapped = a.oneIn(3) && a.counters["score"] <= a.counters["oil"]
	a.say("stack coin; counter oil: %d max 3; counter score: %d%s", a.counters["oil"], a.counters["score"], map[bool]string{true: " max oil"}[a.isCapped])
	for _, item := range slices.Concat(itemNames, a.some(a.IntN(4), []string{"coin"})) {
		a.add(a.pick(append([]string{bag}, a.rooms...)), item)
	}
	for _, item := range itemNames {
		if a.weights[item] = 1; a.oneIn(3) {
			a.weights[item] = a.IntN(4)
			a.say("weight %s: %d", item, a.weights[item])
		}
	}
	if !a.oneIn(4) {
		a.capacity = a.carrying() + a.IntN(4)
		a.say("capacity %d", a.capacity)
	}
	for _, room := range a.rooms {
		a.add(room)
		a.say("room %s", room)
		for _, item := range a.places[room] {
			a.say("room %s: %s", room, item)
		}
	}
	a.at = a.pick(a.rooms)
	start := "start " + a.at
	if a.places[bag] != nil {
		start += " with " + a.spell(a.places[bag])
	}
	sets := a.tail(&start, 2, "sets", flagNames)
	for _, flag := range flagNames {
		a.flags[flag] = slices.Contains(sets, flag)
	}
	a.say("%s", start)
	a.say("action mention sets %s gives 9 coin, 9 oil, 9 score, %s", a.spell(flagNames), a.spell(itemNames)) // it is never done
}

func (a *author) addGuards() {
	for range a.IntN(3) {
		keyword, guards, named, items := "guard", a.takes, "", itemNames
		if a.oneIn(2) {
			keyword, guards = "guard drop", a.drops
		}
		if !a.oneIn(4) {
			named = a.pick(itemNames)
			items = []string{named}
		}
		text, guard := a.condition(2)
		a.say("%s %s: %s", keyword, named, text)
		for _, item := range items {
			guards[item] = append(guards[item], guard)
		}
	}
}

func (a *author) addRecipes() {
	for range a.IntN(4) {
		r := &rule{spends: a.some(2, spendable), gives: a.some(1+a.IntN(2), spendable)}
		if a.recipes != nil && a.oneIn(2) {
			r.spends = []string{a.recipes[0].spends[1], a.recipes[0].spends[0]}
		}
		var text string
		text, r.when = a.maybeIf()
		a.say("recipe %s -> %s%s", strings.Join(r.spends, " + "), strings.Join(r.gives, " + "), text)
		a.recipes = append(a.recipes, r)
	}
}

func (a *author) addActions() (anyGoes bool) {
	for _, title := range slices.Concat(actionNames, a.some(a.IntN(3), actionNames)) {
		text, r := a.rule("spends")
		a.addMoves(&text, r)
		if r.once = a.oneIn(3); r.once {
			text += " once"
		}
		if a.oneIn(4) {
			r.goes, anyGoes = a.pick(a.rooms), true
			text += " goes " + r.goes
		}
		a.say("action %s%s says \"Done.\"", title, text)
		a.actions[title] = append(a.actions[title], r)
	}
	return anyGoes
}

func (a *author) addWays(actionsGo bool) {
	for range a.IntN(3) {
		room := a.pick(a.rooms)
		text, lock := a.condition(2)
		if room == "2" && a.locks[room] == nil && a.oneIn(2) {
			text, lock = "none", nil
		}
		a.say("lock %s: %s", room, text)
		a.locks[room] = append(a.locks[room], lock)
	}
	if slices.Contains(a.rooms, "2") && a.locks["2"] == nil {
		a.locks["2"] = []condition{func(m *model) bool { return m.count("C") > 0 }}
	}
	switch a.IntN(6) {
	case 0:
		a.say("corridor")
		a.hasCorridor = true
	case 1:
		a.hasCorridor = !actionsGo || len(a.locks) > 0 // a numbered room has a lock too
		a.note("no corridor", !a.hasCorridor)
	default:
		for range 2 + a.IntN(7) {
			a.addDoor()
		}
	}
}

// addDoor adds one, unless a player could not tell it from another.
func (a *author) addDoor() {
	text, r := a.rule("costs")
	d := &door{rule: *r, toll: a.tail(&text, 3, "spends", spendable)}
	a.addMoves(&text, &d.rule, d.toll...)
	from, to := a.two(a.rooms)
	direction := a.pick([]string{"", "", "north", "south", "up", "ladder"})
	arrow, exits := "->", []exit{{from, to, direction, d}}
	if !a.oneIn(3) {
		back := map[string]string{"north": "south", "south": "north", "up": "down"}[direction]
		arrow, exits = "<->", append(exits, exit{to, from, back, d})
	}
	for _, e := range exits {
		clashes := func(old exit) bool {
			return old.from == e.from && old.direction == e.direction && (e.direction != "" || old.to == e.to)
		}
		if slices.ContainsFunc(a.exits, clashes) {
			return
		}
	}
	if direction != "" {
		text = " as " + direction + text
	}
	a.say("door %s %s %s%s", from, arrow, to, text)
	for _, e := range exits {
		if a.exits = append(a.exits, e); e.direction != "" {
			a.targets = append(a.targets, e.direction)
		}
	}
}

func (a *author) addEveryGo() {
	for range a.IntN(3) {
		text, r := a.rule("spends")
		if a.addMoves(&text, r); a.oneIn(3) {
			r = &rule{}
			text, r.when = a.maybeIf()
			r.spends = a.tail(&text, 1, "spends", counterNames)
		}
		if r.on = a.pick([]string{"go", "go", "turn", "take", "drop"}); (r.on == "take" || r.on == "drop") && a.oneIn(2) {
			r.onItem = a.pick(itemNames)
		}
		a.say("every %s %s%s says \"Time passes.\"", r.on, r.onItem, text)
		a.everyGo = append(a.everyGo, r)
	}
}

func (a *author) addEndings() {
	// Each is several tests together, so that most plays go on for a while.
	rare := func(keyword string, tests int) condition {
		texts, all := make([]string, tests), make([]condition, tests)
		for i := range tests {
			texts[i], all[i] = a.test()
		}
		a.say("%s (%s)", keyword, strings.Join(texts, ") and ("))
		return func(m *model) bool { return m.holds(all...) }
	}
	a.goal = rare("goal", 2)
	for range a.IntN(3) {
		a.loses = append(a.loses, rare("lose", 3))
	}
}

// command makes up a command.
func (a *author) command() (verb string, object []string) {
	switch a.IntN(14) {
	case 10, 11, 12, 13:
		return a.castCommand()
	case 0, 1:
		return "take", a.some(1, itemNames)
	case 2:
		return "drop", a.some(1, itemNames)
	case 3:
		if a.recipes != nil && !a.oneIn(4) {
			return "combine", a.recipes[a.IntN(len(a.recipes))].spends
		}
		return "combine", a.some(2, itemNames)
	case 4, 5:
		return a.pick(actionNames), nil
	}
	return "go", a.some(1, a.targets)
}
