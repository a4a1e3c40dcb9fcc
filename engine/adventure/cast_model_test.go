package adventure_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// This file adds characters, containers and moves to the model, and to the levels that are made up.

// A cast is the part of a model that is about holders. Each has a place under its name, but the one who is played has the bag.
type cast struct {
	characters, containers []string
	playing                string
	waiting                map[string]string
	capacities             map[string]int
	chestRooms             []string // the other container is the item key
	opens                  map[string]condition
	gifts                  map[string][]condition
	maySwitch              condition
}

func (m *model) placeOf(title string) string {
	switch title {
	case m.playing:
		return bag
	case "here":
		return m.at
	}
	return title
}

func (m *model) roomOf(who string) string {
	if who == m.playing {
		return m.at
	}
	return m.waiting[who]
}

func (m *model) capacityOf(place string) int {
	if place == bag {
		place = m.playing
	}
	if own, has := m.capacities[place]; has {
		return own
	} else if place == m.playing || slices.Contains(m.characters, place) {
		return m.capacity
	}
	return math.MaxInt
}

func (m *model) isNear(item string) bool {
	return m.count(item) > 0 || slices.Contains(m.places[m.at], item)
}

func (m *model) isPresent(holder string) bool {
	switch holder {
	case "chest":
		return slices.Contains(m.chestRooms, m.at)
	case "key":
		return m.isNear("key")
	}
	return holder != m.playing && m.waiting[holder] == m.at
}

func (m *model) exists(item string) (exists bool) {
	for _, items := range m.places {
		exists = exists || slices.Contains(items, item)
	}
	return exists
}

// loadAfter returns the weight in a place after a rule has removed and moved things, but before it has spent or given any.
func (m *model) loadAfter(r *rule, place string) (load int) {
	for _, item := range m.places[place] {
		if item != r.moves && !slices.Contains(r.removes, item) {
			load += m.weights[item]
		}
	}
	if r.moves != "" && m.exists(r.moves) && r.movesTo != "here" && m.placeOf(r.movesTo) == place {
		load += m.weights[r.moves]
	}
	return load
}

func (m *model) move(r *rule) {
	if r.sends == m.playing && r.sends != "" {
		m.at = r.sendsTo
	} else if r.sends != "" {
		m.waiting[r.sends] = r.sendsTo
	}
	m.note("a move of what is nowhere", r.moves != "" && !m.exists(r.moves))
	if r.moves != "" && m.exists(r.moves) {
		for place, items := range m.places {
			m.places[place] = slices.DeleteFunc(items, func(item string) bool { return item == r.moves })
		}
		m.add(m.placeOf(r.movesTo), r.moves)
	}
}

func (m *model) switchTo(who string) string {
	if !m.holds(m.maySwitch) {
		return "guarded"
	} else if who != m.playing {
		m.places[m.playing], m.places[bag] = m.places[bag], m.places[who]
		delete(m.places, who)
		m.waiting[m.playing], m.at, m.playing = m.at, m.waiting[who], who
	}
	return ""
}

// hand gives an item to a character, or puts it in a container.
func (m *model) hand(item, holder string) string {
	isGift := slices.Contains(m.characters, holder)
	switch {
	case m.count(item) == 0:
		return "not-held"
	case !m.isPresent(holder):
		return "not-here"
	case !m.holds(m.opens[holder]):
		return "locked"
	case isGift && !m.holds(m.gifts[item]...):
		return "guarded"
	case !isGift && slices.Contains(m.containers, item), m.weigh(m.places[holder]...)+m.weights[item] > m.capacityOf(holder):
		return "full"
	}
	m.remove(bag, item)
	m.add(holder, item)
	return ""
}

// sourceOf returns the place that a take means if it names none.
func (m *model) sourceOf(item string) string {
	var open, locked []string
	for _, c := range m.containers {
		if has := m.isPresent(c) && slices.Contains(m.places[c], item); has && m.holds(m.opens[c]) {
			open = append(open, c)
		} else if has {
			locked = append(locked, c)
		}
	}
	if slices.Contains(m.places[m.at], item) || len(open) > 1 || open == nil && locked == nil {
		return m.at
	}
	m.note("a take that means a container", open != nil)
	return append(open, locked...)[0]
}

// addCast gives half the levels characters, and half containers.
func (a *author) addCast() {
	a.waiting, a.capacities, a.opens, a.gifts = map[string]string{}, map[string]int{}, map[string]condition{}, map[string][]condition{}
	capacity := func(holder string) string {
		if a.oneIn(2) {
			return ""
		}
		a.capacities[holder] = a.weigh(a.places[a.placeOf(holder)]...) + a.IntN(3)
		return fmt.Sprint(" capacity ", a.capacities[holder])
	}
	if a.oneIn(2) {
		a.characters, a.playing, a.waiting["bob"], a.places["bob"] = []string{"ann", "bob"}, "ann", a.pick([]string{a.at, a.pick(a.rooms)}), nil
		a.say("character ann%s\ncharacter bob at %s%s", capacity("ann"), a.waiting["bob"], capacity("bob"))
		if text, guard := a.test(); a.oneIn(3) {
			a.maySwitch = guard
			a.say("guard switch: %s", text)
		}
		if text, guard := a.test(); a.oneIn(2) {
			item := a.pick(itemNames)
			a.gifts[item] = []condition{guard}
			a.say("guard give %s: %s", item, text)
		}
	}
	if a.oneIn(2) {
		a.containers, a.chestRooms, a.places["chest"], a.places["key"] = []string{"chest", "key"}, []string{a.at, a.pick(a.rooms)}, []string{"coin"}, nil
		var text string
		text, a.opens["chest"] = a.maybeIf()
		a.say("container chest at %s%s%s: coin\ncontainer key%s", strings.Join(a.chestRooms, ", "), capacity("chest"), text, capacity("key"))
	}
}

// castTest makes up a test of a holder, of nearness, or of two counts.
func (a *author) castTest() (string, condition) {
	item, room := a.pick(itemNames), a.pick(a.rooms)
	switch holders, kind := slices.Concat(a.characters, a.containers), a.IntN(5); {
	case kind == 0 && a.characters != nil:
		return "playing bob", func(m *model) bool { return m.playing == "bob" }
	case kind == 1 && a.characters != nil:
		who := a.pick(a.characters)
		return who + " at " + room, func(m *model) bool { return m.roomOf(who) == room }
	case kind == 2 && len(holders) > 0:
		holder := a.pick(holders)
		return holder + " has " + item, func(m *model) bool { return slices.Contains(m.places[m.placeOf(holder)], item) }
	case kind == 3:
		return "near " + item, func(m *model) bool { return m.isNear(item) }
	}
	left, right, sign := a.pick(spendable), a.pick(spendable), a.pick(signs)
	return "count " + left + " " + sign + " count " + right, func(m *model) bool { return compare(m.count(left), sign, m.count(right)) }
}

var signs = []string{"<", "<=", "=", "!=", ">=", ">"}

func compare(x int, sign string, n int) bool {
	return map[string]bool{"<": x < n, "<=": x <= n, "=": x == n, "!=": x != n, ">=": x >= n, ">": x > n}[sign]
}

// addMoves now and then has a rule move a character, or an item that it has no other use for.
func (a *author) addMoves(text *string, r *rule, toll ...string) {
	if a.characters != nil && a.oneIn(6) {
		r.sends, r.sendsTo = a.pick(a.characters), a.pick(a.rooms)
		*text += " moves " + r.sends + " to " + r.sendsTo
	}
	item, to := a.pick(itemNames[:3]), a.pick(slices.Concat([]string{"here", bag, a.pick(a.rooms)}, a.characters, a.containers))
	isNested := slices.Contains(a.containers, item) && slices.Contains(a.containers, to)
	if a.oneIn(3) && !isNested && !slices.Contains(slices.Concat(toll, r.spends, r.gives, r.puts, r.removes), item) {
		r.moves, r.movesTo = item, to
		*text += " moves " + item + " to " + to
	}
}

// castCommand makes up a command on a holder, if the level has one. Most name an item that is held.
func (a *author) castCommand() (verb string, object []string) {
	item := a.pick(slices.Concat(a.places[bag], a.places[bag], a.some(1, itemNames)))
	switch kind := a.IntN(4); {
	case kind == 0 && a.characters != nil:
		return "switch", []string{"to", a.pick(a.characters)}
	case kind == 1 && a.characters != nil:
		return "give", []string{item, "to", a.pick(a.characters)}
	case kind == 2 && a.containers != nil:
		return "put", []string{item, "in", a.pick(a.containers)}
	case a.containers != nil:
		from := a.pick(a.containers)
		return "take", []string{a.pick(append(a.some(1, itemNames), a.places[from]...)), "from", from}
	}
	return "take", []string{cmp.Or(append(slices.Clone(a.places[a.at]), item)...)}
}
