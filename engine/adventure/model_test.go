package adventure_test

import (
	"maps"
	"slices"
)

// This file is the game of docs/adventure.md, written as plainly as it can be. It uses nothing of the engine.

// A condition is nil if there is none.
type condition func(*model) bool

// A rule is what a door, a recipe, an action or an "every go" asks and does.
type rule struct {
	when                  condition
	spends, gives         []string
	sets, clears, toggles []string
	puts, removes         []string
	putsIn, goes          string
	once                  bool
	moves, movesTo        string // an item
	sends, sendsTo        string // a character
	on, onItem            string // what sets an "every" off
}

// An exit is one side of a door.
type exit struct {
	from, to, direction string
	*door
}

type door struct {
	rule
	toll []string
	paid bool
}

const bag = "inventory" // the place of what is held

// A model is a level and its state.
type model struct {
	cast
	isCapped    bool // score is at most oil
	capacity    int
	weights     map[string]int
	most        map[string]int // of each counter
	locks       map[string][]condition
	takes       map[string][]condition
	drops       map[string][]condition
	exits       []exit
	hasCorridor bool
	recipes     []*rule
	actions     map[string][]*rule
	everyGo     []*rule
	goal        condition
	loses       []condition

	at        string
	places    map[string][]string // the rooms and the bag
	counters  map[string]int
	flags     map[string]bool
	done      map[*rule]bool
	won, lost bool
	hasGone   bool // in this command

	// seen has the rarer things that have happened, to show that the random levels reach them.
	seen map[string]bool
}

func (m *model) holds(conditions ...condition) bool {
	return !slices.ContainsFunc(conditions, func(c condition) bool { return c != nil && !c(m) })
}

func (m *model) isCounter(item string) bool {
	_, is := m.counters[item]
	return is
}

func occurrences(list []string, item string) (n int) {
	for _, other := range list {
		if other == item {
			n++
		}
	}
	return n
}

func (m *model) count(item string) int { return m.counters[item] + occurrences(m.places[bag], item) }

func (m *model) has(items []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return m.count(item) < occurrences(items, item) })
}

func (m *model) weigh(items ...string) (sum int) {
	for _, item := range items {
		sum += m.weights[item]
	}
	return sum
}

func (m *model) carrying() int { return m.weigh(m.places[bag]...) }

func (m *model) remove(place, item string) {
	i := slices.Index(m.places[place], item)
	m.places[place] = slices.Delete(m.places[place], i, i+1)
}

func (m *model) add(place string, items ...string) {
	m.places[place] = append(m.places[place], items...)
}

// obstacles has what can keep a rule from being used, in the order in which it is checked.
var obstacles = []string{"unmet", "not-held", "full"}

func (m *model) obstacle(r *rule) string {
	switch {
	case !m.holds(r.when) || r.once && m.done[r]:
		return "unmet"
	case !m.has(r.spends):
		return "not-held"
	}
	load := m.loadAfter(r, bag) + m.weigh(r.gives...)
	for _, item := range r.spends {
		if !slices.Contains(r.removes, item) {
			load -= m.weights[item]
		}
	}
	if to := m.placeOf(r.movesTo); load > m.capacityOf(bag) || r.moves != "" && to != bag && m.loadAfter(r, to) > m.capacityOf(to) {
		return "full"
	}
	return ""
}

// first returns the index of the first rule that can be used. If there is none, it returns the obstacle of the one that came nearest.
func (m *model) first(rules []*rule) (index int, refusal string) {
	nearest := 0
	for i, r := range rules {
		obstacle := m.obstacle(r)
		if obstacle == "" {
			m.note("a later rule", i > 0)
			return i, ""
		}
		m.note("once", r.once && m.done[r] && m.holds(r.when))
		nearest = max(nearest, slices.Index(obstacles, obstacle))
	}
	return -1, obstacles[nearest]
}

func (m *model) note(what string, happened bool) {
	m.seen[what] = m.seen[what] || happened
}

func (m *model) use(r *rule) {
	m.done[r] = true
	if r.goes != "" {
		m.at, m.hasGone = r.goes, true
	}
	for _, item := range r.spends {
		if m.isCounter(item) {
			m.counters[item] = max(0, m.counters[item]-1)
		} else {
			m.remove(bag, item)
		}
	}
	for place, items := range m.places {
		m.places[place] = slices.DeleteFunc(items, func(item string) bool { return slices.Contains(r.removes, item) })
	}
	m.move(r)
	for _, item := range r.gives {
		if m.isCounter(item) {
			m.note("a gain past the max", m.counters[item] == m.most[item])
			m.counters[item] = min(m.most[item], m.counters[item]+1)
		} else {
			m.add(bag, item)
		}
	}
	if r.puts != nil {
		m.add(r.putsIn, r.puts...)
	}
	for flag, was := range maps.Clone(m.flags) {
		isOn := slices.Contains(r.sets, flag) || was != slices.Contains(r.toggles, flag)
		m.flags[flag] = isOn && !slices.Contains(r.clears, flag)
	}
	if m.isCapped {
		m.note("a cut to a cap", m.counters["score"] > m.counters["oil"])
		m.counters["score"] = min(m.counters["score"], m.counters["oil"])
	}
}

// follow does what a command sets off.
func (m *model) follow(verb string, object []string) {
	for _, r := range m.everyGo {
		isOfItem := (verb == "take" || verb == "drop") && r.on == verb && (r.onItem == "" || r.onItem == object[0])
		if !(r.on == "go" && m.hasGone || r.on == "turn" && verb != "switch" || isOfItem) {
			continue
		}
		m.note("every "+r.on, true)
		spendsItem := slices.ContainsFunc(r.spends, func(item string) bool { return !m.isCounter(item) })
		drains := !spendsItem && len(slices.Concat(r.gives, r.sets, r.clears, r.toggles, r.puts, r.removes)) == 0 && r.moves+r.sends == ""
		obstacle := m.obstacle(r)
		m.note("every go: "+obstacle, !drains)
		m.note("every go: what there is", drains && obstacle == "not-held")
		if obstacle == "" || drains && obstacle == "not-held" {
			m.use(r)
		}
	}
}

// play does a command, and returns its refusal or "". The object of a combine is a recipe's inputs.
func (m *model) play(verb string, object ...string) (refusal string) {
	if m.lost {
		return "game-over"
	}
	switch m.hasGone = false; verb {
	case "take":
		refusal = m.take(object[0], append(slices.Clone(object), "", "")[2])
	case "give", "put":
		refusal = m.hand(object[0], object[2])
	case "switch":
		refusal = m.switchTo(object[1])
	case "drop":
		refusal = m.drop(object[0])
	case "combine":
		refusal = m.combine(object)
	case "go":
		refusal = m.travel(object[0])
	default:
		var i int
		if i, refusal = m.first(m.actions[verb]); refusal == "" {
			m.use(m.actions[verb][i])
		}
	}
	if refusal == "" {
		m.follow(verb, object)
	}
	m.judge()
	return refusal
}

func (m *model) judge() {
	m.lost = !m.won && slices.ContainsFunc(m.loses, func(c condition) bool { return c(m) })
	m.note("a loss in the step of a win", m.lost && m.goal(m))
	m.won = m.won || !m.lost && m.goal(m)
	m.note("a win that stands", m.won && !m.goal(m))
}

func (m *model) take(item, from string) string {
	if from == "" {
		from = m.sourceOf(item)
	}
	switch {
	case from != m.at && !m.isPresent(from):
		return "not-here"
	case !m.holds(m.opens[from]):
		return "locked"
	case !slices.Contains(m.places[from], item):
		return "not-here"
	case !m.holds(m.takes[item]...):
		return "guarded"
	case m.carrying()+m.weigh(item) > m.capacityOf(bag):
		return "full"
	}
	m.remove(from, item)
	m.add(bag, item)
	return ""
}

func (m *model) drop(item string) string {
	switch {
	case m.count(item) == 0:
		return "not-held"
	case !m.holds(m.drops[item]...):
		return "guarded"
	}
	m.remove(bag, item)
	m.add(m.at, item)
	return ""
}

func (m *model) combine(inputs []string) string {
	if !m.has(inputs) {
		return "not-held"
	}
	refusal := "no-recipe"
	for _, r := range m.recipes {
		if !slices.Equal(slices.Sorted(slices.Values(r.spends)), slices.Sorted(slices.Values(inputs))) {
			continue
		}
		if refusal = m.obstacle(r); refusal == "" {
			m.use(r)
		}
		if refusal != "unmet" {
			break
		}
	}
	return refusal
}

// travel goes to a room, or in a direction.
func (m *model) travel(where string) string {
	var exits []exit
	if m.hasCorridor {
		exits = []exit{{to: where, door: &door{}}}
	}
	for _, e := range m.exits {
		if e.from == m.at && (e.to == where || e.direction == where) {
			exits = append(exits, e)
		}
	}
	if plain := slices.IndexFunc(exits, func(e exit) bool { return e.direction == "" }); plain >= 0 {
		exits = exits[plain : plain+1]
	} else if exits == nil {
		return "no-door"
	}
	var passages []*rule
	for _, e := range exits {
		passage := e.rule
		passage.goes = e.to
		passage.when = func(m *model) bool { return m.holds(e.when) && m.holds(m.locks[e.to]...) }
		if !e.paid {
			passage.spends = slices.Concat(e.toll, e.spends)
		}
		passages = append(passages, &passage)
	}
	switch i, refusal := m.first(passages); refusal {
	case "":
		m.note("a toll that was paid", exits[i].paid && exits[i].toll != nil)
		exits[i].paid = true
		m.use(passages[i])
		return ""
	case "full":
		return "full"
	}
	return "locked"
}
