package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// A compiler brings a level's rules, guards, goal and lose condition down to ops.
type compiler struct {
	*model
	budget *budget.Budget
	// overfills says that the level has more items than its bag holds.
	overfills bool
	// splitsWins has each op fail where it would win the level. An op that stands for the goal takes its place there.
	splitsWins bool
	// goalRooms and loseRooms are those in which these conditions are not as they are elsewhere.
	goalRooms, loseRooms []adventure.Room
	all                  []adventure.Room
	// readFlags are those that some condition tests. Ops leave the others alone.
	readFlags bitset[adventure.Flag]
	// tolls has the ops so far that set each of the level's own flags. lastFamily numbers the families.
	tolls      map[adventure.Flag][]op
	lastFamily int
}

// compile returns nil if the budget ends first.
func compile(b *budget.Budget, l *adventure.Level, supply *puzzle.Supply, splitsWins bool) *model {
	m := &model{level: l, capacity: l.Capacity}
	c := &compiler{model: m, budget: b, overfills: supply.Most > l.Capacity, splitsWins: splitsWins}
	c.measure(supply)
	for room := range adventure.Room(len(l.Rooms)) {
		c.all = append(c.all, room)
	}
	c.goalRooms, c.loseRooms = c.roomsOf(l.Goal), c.roomsOf(l.Lose)
	m.lose, m.deadly = c.lowerEverywhere(l.Lose)
	c.goal, c.goals = c.lowerEverywhere(l.Goal)
	c.addGoal()
	c.addRules()
	for item := range adventure.Item(len(l.Items)) {
		if !m.isCounter(item) {
			c.addCarrying(item)
		}
	}
	if b.Err() != nil {
		return nil
	}
	c.findOnces()
	m.index()
	c.findWaysBack()
	return m
}

// measure notes each item's weight and ceiling, and the flags that are read.
func (c *compiler) measure(supply *puzzle.Supply) {
	for item := range adventure.Item(len(c.level.Items)) {
		weight, ceiling := c.level.Weight(item), puzzle.Endless
		if c.isCounter(item) {
			if most := puzzle.Ceiling(c.level, item); most < supply.Ever[item] {
				ceiling = most
			}
		}
		c.weight, c.ceiling, c.heaviest = append(c.weight, weight), append(c.ceiling, ceiling), max(c.heaviest, weight)
	}
	c.readFlags = c.newFlags()
	for cond := range puzzle.Conditions(c.level) {
		for test := range cond.Tests() {
			if test.Op == adventure.IsSet {
				c.readFlags.add(test.Flag)
			}
		}
	}
}

// lower returns a condition as it is for a player in a room, or with nowhere in any room that it does not name.
func (c *compiler) lower(cond adventure.Cond, room adventure.Room) *formula {
	c.budget.Spend(3)
	place := cond.Place
	if place == adventure.Here {
		place = room
	}
	switch cond.Op {
	case adventure.Any, adventure.All, adventure.AtLeast:
		args := make([]*formula, len(cond.Args))
		for i, arg := range cond.Args {
			args[i] = c.lower(arg, room)
		}
		quorum, _ := puzzle.Quorum(cond, true)
		return some(quorum, args)
	case adventure.Not:
		return c.lower(cond.Args[0], room).not()
	case adventure.At:
		return constant(room == place)
	case adventure.Has:
		return c.having(place, heap{cond.Item, cond.N})
	case adventure.Weighs:
		return count(formula{kind: weighs, n: cond.N})
	case adventure.Holds:
		return count(formula{kind: crowds, place: place, n: cond.N})
	case adventure.IsSet:
		return flagIs(cond.Flag, true)
	}
	return never // the search ends at the win
}

// having returns the test that a place has a heap.
func (c *compiler) having(place adventure.Room, h heap) *formula {
	if h.count > c.ceiling[h.item] {
		return never
	}
	return count(formula{kind: has, place: place, item: h.item, n: h.count})
}

func (c *compiler) lowerEverywhere(cond adventure.Cond) (elsewhere *formula, rooms []*formula) {
	elsewhere = c.lower(cond, nowhere)
	rooms = slices.Repeat([]*formula{elsewhere}, len(c.all))
	for _, room := range c.roomsOf(cond) {
		if c.budget.Err() == nil {
			rooms[room] = c.lower(cond, room)
		}
	}
	return elsewhere, rooms
}

// roomsOf returns the rooms in which a condition may come out otherwise than elsewhere.
func (c *compiler) roomsOf(cond adventure.Cond) (rooms []adventure.Room) {
	for test := range cond.Tests() {
		if test.Place == adventure.Here {
			return c.all
		} else if test.Op == adventure.At {
			rooms = append(rooms, test.Place)
		}
	}
	return union(rooms)
}

func union(lists ...[]adventure.Room) []adventure.Room {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func allOf(checks []adventure.Check) adventure.Cond {
	all := adventure.Cond{Op: adventure.All}
	for _, check := range checks {
		all.Args = append(all.Args, check.Cond)
	}
	return all
}

func (c *compiler) addGoal() {
	win := op{role: winning, from: nowhere, to: nowhere, once: noFlag, family: noFamily}
	c.spread(win, c.goalRooms, func(room adventure.Room) *formula { return pick(c.goals, c.goal, room) })
}

func pick(rooms []*formula, elsewhere *formula, room adventure.Room) *formula {
	if room == nowhere {
		return elsewhere
	}
	return rooms[room]
}

// endings returns the conditions that an op's own must take into account.
func (c *compiler) endings() adventure.Cond {
	if c.splitsWins {
		return adventure.Cond{Op: adventure.Any, Args: []adventure.Cond{c.level.Lose, c.level.Goal}}
	}
	return c.level.Lose
}

// addCarrying adds the ops that take and drop an item.
func (c *compiler) addCarrying(item adventure.Item) {
	var watched []adventure.Room // where the end of the game turns on whether it lies there
	for test := range c.endings().Tests() {
		if test.Place >= 0 && (test.Op == adventure.Holds || test.Op == adventure.Has && test.Item == item) {
			watched = append(watched, test.Place)
		}
	}
	add := func(o op, checks []adventure.Check) {
		o.from, o.to, o.once, o.item, o.family = nowhere, nowhere, noFlag, item, noFamily
		guard := allOf(checks)
		c.spread(o, union(c.roomsOf(guard), watched), func(room adventure.Room) *formula { return c.lower(guard, room) })
	}
	add(op{role: taking, command: c.level.Take(item), growth: c.weight[item]}, c.level.Items[item].Take)
	add(op{role: dropping, command: c.level.Drop(item), growth: -c.weight[item]}, c.level.Items[item].Drop)
}

// rivals are the rules of one command that have been compiled so far. Each comes before those that follow.
type rivals struct {
	anywhere []*adventure.Rule
	only     map[adventure.Room][]*adventure.Rule // those that can be done only in some rooms
	rooms    []adventure.Room                     // all that their conditions name
}

func (c *compiler) addRules() {
	type key struct {
		command *adventure.Command
		from    adventure.Room
	}
	earlier := map[key]*rivals{}
	c.tolls = map[adventure.Flag][]op{}
	for _, r := range c.level.Rules {
		k := key{r.Command, r.From}
		if earlier[k] == nil {
			earlier[k] = &rivals{}
		}
		c.addRule(r, earlier[k])
	}
}

// familyOf returns a new family for an op, unless it pays the same toll as an earlier one, and does the same besides.
func (c *compiler) familyOf(o op) int {
	c.lastFamily++
	o.family = c.lastFamily
	if len(o.sets) == 0 || int(o.sets[0]) < len(c.level.Flags) {
		return o.family
	}
	paid := o.sets[0]
	for _, other := range c.tolls[paid] {
		if o.hasEffectsOf(&other) {
			return other.family
		}
	}
	c.tolls[paid] = append(c.tolls[paid], o)
	return o.family
}

func (c *compiler) addRule(r *adventure.Rule, before *rivals) {
	rooms := c.roomsOf(allOf(r.If))
	isLocal := r.From == nowhere && len(rooms) > 0 && c.lower(allOf(r.If), nowhere) == never
	special := rooms
	if !isLocal {
		special = union(rooms, before.rooms)
	}
	for _, b := range c.branchesOf(r) {
		b.op.family = c.familyOf(b.op)
		c.spread(b.op, special, func(room adventure.Room) *formula {
			chosen := c.isChosen(r, before, room)
			return and(chosen, b.when.given(chosen.conjuncts()))
		})
	}
	before.rooms = append(before.rooms, rooms...)
	if !isLocal {
		before.anywhere = append(before.anywhere, r)
		return
	}
	if before.only == nil {
		before.only = map[adventure.Room][]*adventure.Rule{}
	}
	for _, room := range rooms {
		before.only[room] = append(before.only[room], r)
	}
}

// isChosen returns the condition on which the engine uses a rule in a room, and none of those before it.
func (c *compiler) isChosen(r *adventure.Rule, before *rivals, room adventure.Room) *formula {
	own := and(c.lower(allOf(r.If), room), c.heldFor(r))
	parts := []*formula{own}
	for _, rival := range slices.Concat(before.anywhere, before.only[room]) {
		if own != never && c.budget.Err() == nil {
			parts = append(parts, c.comesFirst(rival, room).given(own.conjuncts()).not())
		}
	}
	return and(parts...)
}

func tally(items []adventure.Item) (heaps []heap) {
	for _, item := range slices.Sorted(slices.Values(items)) {
		if len(heaps) == 0 || heaps[len(heaps)-1].item != item {
			heaps = append(heaps, heap{item, 0})
		}
		heaps[len(heaps)-1].count++
	}
	return heaps
}

// heldFor returns the condition that what a rule spends is held.
func (c *compiler) heldFor(r *adventure.Rule) *formula {
	var tests []*formula
	for _, h := range tally(r.Price()) {
		tests = append(tests, c.having(adventure.Inventory, h))
	}
	return and(tests...)
}

// comesFirst returns the condition on which the engine chooses a rule, and so tries none after it.
func (c *compiler) comesFirst(r *adventure.Rule, room adventure.Room) *formula {
	checks := c.lower(allOf(r.If), room)
	if r.Command.Verb == adventure.Combine {
		return checks
	}
	return and(checks, c.heldFor(r), c.hasSpace(puzzle.Growth(c.level, r)))
}

// hasSpace returns the condition that so much more weight fits in the bag.
func (c *compiler) hasSpace(growth int) *formula {
	if growth <= 0 || !c.overfills {
		return always
	}
	return count(formula{kind: weighs, n: c.capacity - growth + 1, negated: true})
}

// spread adds an op whose condition may differ from room to room, as one op if it does not, and else as one for each room.
func (c *compiler) spread(o op, special []adventure.Room, when func(adventure.Room) *formula) {
	if o.from != nowhere {
		c.add(c.variant(o, o.from, when(o.from)))
		return
	}
	general := c.variant(o, nowhere, when(nowhere))
	if o.to == nowhere && o.role != winning && !general.isImpossible() {
		special = union(special, c.loseRooms, either(c.splitsWins, c.goalRooms, nil))
	}
	variants := map[adventure.Room]variant{}
	for _, room := range special {
		if c.budget.Err() != nil {
			return
		}
		if v := c.variant(o, room, when(room)); !v.equal(general) {
			variants[room] = v
		}
	}
	if len(variants) == 0 {
		c.add(general)
		return
	}
	if !general.isImpossible() {
		special = c.all
	}
	for _, room := range special {
		v, differs := variants[room]
		if !differs {
			v = general
			v.op.from = room
		}
		c.add(v)
	}
}

// A variant is an op in one room, and the conditions on which the same command loses or wins there instead.
type variant struct {
	op             op
	fatal, winning *formula
}

func (v variant) isImpossible() bool {
	return v.op.when == never && v.fatal == never && v.winning == never
}

func (v variant) equal(w variant) bool {
	return v.op.when.equal(w.op.when) && v.fatal.equal(w.fatal) && v.winning.equal(w.winning)
}

func (c *compiler) variant(o op, room adventure.Room, when *formula) variant {
	o.from, o.when = room, when
	v := variant{o, never, never}
	if o.role == winning || when == never {
		return v
	}
	if len(c.goalRooms) == 0 && c.goal.kind != atLeast && c.goal.given(when.conjuncts()) == always {
		v.op.when = never // whoever can do it has won already
		return v
	}
	loses := c.comesTrue(&v.op, c.deadly, c.lose, c.loseRooms)
	v.fatal, v.op.when = and(when, loses), and(when, loses.not())
	switch wins := c.comesTrue(&v.op, c.goals, c.goal, c.goalRooms); {
	case wins == always && (room != nowhere || o.to != nowhere || c.winsInEveryRoom(&o)):
		v.op.wins = true
	case c.splitsWins:
		v.winning, v.op.when = and(v.op.when, wins), and(v.op.when, wins.not())
	}
	return v
}

// winsInEveryRoom reports whether an op that wins in a room which the goal does not name does so in the others too.
// A take or a drop changes what lies in its room, which the goal may read from anywhere.
func (c *compiler) winsInEveryRoom(o *op) bool {
	readsFloor := func(test *formula) bool {
		return test.place >= 0 && (test.kind == crowds || test.kind == has && test.item == o.item)
	}
	return len(c.goalRooms) == 0 && (o.role == acting || !c.goal.hasTest(readsFloor))
}

// comesTrue returns the condition on which an op makes the goal or the lose condition hold.
// They are given as they are in each room and elsewhere, with the rooms that they name.
func (c *compiler) comesTrue(o *op, rooms []*formula, elsewhere *formula, named []adventure.Room) *formula {
	f := pick(rooms, elsewhere, either(o.to == nowhere, o.from, o.to))
	if f == never || !c.budget.Spend(10*len(f.args)) {
		return never
	}
	f = c.before(o, f)
	// The game has not ended before the op, so a condition that the op leaves as it was does not hold.
	isRoomKnown := o.from != nowhere || o.to == nowhere || len(named) == 0
	if isRoomKnown && f.equal(pick(rooms, elsewhere, o.from)) {
		return never
	}
	return f.given(o.when.conjuncts())
}

func (c *compiler) add(v variant) {
	c.budget.Spend(30)
	c.budget.Keep(250)
	if v.op.role != winning && !v.op.changesThings() && (v.op.to == nowhere || v.op.to == v.op.from) {
		return
	}
	if v.op.when != never {
		c.ops = append(c.ops, &v.op)
	}
	if v.winning != never {
		c.ops = append(c.ops, &op{role: winning, from: v.op.from, to: nowhere, when: v.winning, once: noFlag, family: noFamily})
	}
	if v.fatal != never {
		fatal := v.op
		fatal.id, fatal.when, fatal.wins = -1, v.fatal, false
		c.fatal = append(c.fatal, &fatal)
	}
}
