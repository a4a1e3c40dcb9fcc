package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/solver/budget"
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
}

// compile returns nil if the budget ends first. Most is the greatest load that there can be.
func compile(b *budget.Budget, l *adventure.Level, most int, splitsWins bool) *model {
	m := &model{level: l, capacity: l.Capacity, weight: slices.Repeat([]int{1}, len(l.Items)), heaviest: 1}
	c := &compiler{model: m, budget: b, overfills: most > l.Capacity, splitsWins: splitsWins}
	for room := range adventure.Room(len(l.Rooms)) {
		c.all = append(c.all, room)
	}
	c.goalRooms, c.loseRooms = c.roomsOf(l.Goal), c.roomsOf(l.Lose)
	m.lose, m.deadly = c.lowerEverywhere(l.Lose)
	c.goal, c.goals = c.lowerEverywhere(l.Goal)
	c.addGoal()
	c.addRules()
	for item := range adventure.Item(len(l.Items)) {
		c.addCarrying(item)
	}
	if b.Err() != nil {
		return nil
	}
	c.findOnces()
	m.index()
	c.findWaysBack()
	return m
}

// lower returns a condition as it is for a player in a room, or with nowhere in any room that it does not name.
func (c *compiler) lower(cond adventure.Cond, room adventure.Room) *formula {
	c.budget.Spend(3)
	place := cond.Place
	if place == adventure.Here {
		place = room
	}
	switch cond.Op {
	case adventure.Any, adventure.All:
		args := make([]*formula, len(cond.Args))
		for i, arg := range cond.Args {
			args[i] = c.lower(arg, room)
		}
		if cond.Op == adventure.Any {
			return or(args...)
		}
		return and(args...)
	case adventure.Not:
		return c.lower(cond.Args[0], room).not()
	case adventure.At:
		return constant(room == place)
	case adventure.Has:
		return count(formula{kind: has, place: place, item: cond.Item, n: cond.N})
	case adventure.Holds:
		return count(formula{kind: crowds, place: place, n: cond.N})
	case adventure.IsSet:
		return flagIs(cond.Flag, true)
	}
	return never // the search ends at the win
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
	tolls := map[adventure.Flag]int{}
	for i, r := range c.level.Rules {
		o := c.effectOf(r)
		o.family = i
		if len(r.Sets) > 0 && int(r.Sets[0]) >= len(c.level.Flags) {
			if _, known := tolls[r.Sets[0]]; !known {
				tolls[r.Sets[0]] = i
			}
			o.family = tolls[r.Sets[0]]
		}
		k := key{r.Command, r.From}
		if earlier[k] == nil {
			earlier[k] = &rivals{}
		}
		c.addRule(o, r, earlier[k])
	}
}

func (c *compiler) addRule(o op, r *adventure.Rule, before *rivals) {
	rooms := c.roomsOf(allOf(r.If))
	isLocal := r.From == nowhere && len(rooms) > 0 && c.lower(allOf(r.If), nowhere) == never
	special := rooms
	if !isLocal {
		special = union(rooms, before.rooms)
	}
	c.spread(o, special, func(room adventure.Room) *formula {
		own := and(c.lower(allOf(r.If), room), heldFor(r))
		parts := []*formula{own}
		for _, rival := range slices.Concat(before.anywhere, before.only[room]) {
			if own != never && c.budget.Err() == nil {
				parts = append(parts, c.comesFirst(rival, room).given(own.conjuncts()).not())
			}
		}
		return and(parts...)
	})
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
func heldFor(r *adventure.Rule) *formula {
	var tests []*formula
	for _, h := range tally(r.Spends) {
		tests = append(tests, holding(h.item, h.count))
	}
	return and(tests...)
}

// comesFirst returns the condition on which the engine chooses a rule, and so tries none after it.
func (c *compiler) comesFirst(r *adventure.Rule, room adventure.Room) *formula {
	checks := c.lower(allOf(r.If), room)
	if r.Command.Verb == adventure.Combine {
		return checks
	}
	fits := always
	if growth := c.weigh(tally(r.Gives)) - c.weigh(tally(r.Spends)); growth > 0 && c.overfills {
		fits = count(formula{kind: weighs, n: c.capacity - growth + 1, negated: true})
	}
	return and(checks, heldFor(r), fits)
}

// effectOf returns a rule as an op that still lacks its condition.
func (c *compiler) effectOf(r *adventure.Rule) op {
	o := op{role: acting, command: r.Command, from: r.From, to: r.Goes, once: noFlag, clears: r.Clears}
	spends, gives := tally(r.Spends), tally(r.Gives)
	for _, h := range spends {
		o.spends = raise(o.spends, h.item, h.count-countIn(gives, h.item))
	}
	for _, h := range gives {
		o.gives = raise(o.gives, h.item, h.count-countIn(spends, h.item))
	}
	o.sets = slices.DeleteFunc(slices.Clone(r.Sets), func(flag adventure.Flag) bool { return slices.Contains(r.Clears, flag) })
	o.growth = c.weigh(o.gives) - c.weigh(o.spends)
	if o.to != nowhere && !o.changesThings() {
		o.role = walking
	}
	return o
}

func (o *op) changesThings() bool {
	return len(o.spends)+len(o.gives)+len(o.sets)+len(o.clears) > 0 || o.role == taking || o.role == dropping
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
	loses := c.comesTrue(&v.op, c.deadly, c.lose, c.loseRooms)
	v.fatal, v.op.when = and(when, loses), and(when, loses.not())
	switch wins := c.comesTrue(&v.op, c.goals, c.goal, c.goalRooms); {
	case wins == always && (room != nowhere || o.to != nowhere || len(c.goalRooms) == 0):
		v.op.wins = true
	case c.splitsWins:
		v.winning, v.op.when = and(v.op.when, wins), and(v.op.when, wins.not())
	}
	return v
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
	if isRoomKnown := o.from != nowhere || o.to == nowhere || len(named) == 0; isRoomKnown && f.equal(pick(rooms, elsewhere, o.from)) {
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

// before returns the condition before an op on which a formula holds after it.
func (m *model) before(o *op, f *formula) *formula {
	if f == never || !o.changesThings() {
		return f
	}
	return f.rewrite(func(test *formula) *formula {
		switch {
		case test.kind != isSet:
			shifted := *test
			shifted.n -= o.change(test)
			return count(shifted)
		case slices.Contains(o.sets, test.flag):
			return constant(!test.negated)
		case slices.Contains(o.clears, test.flag):
			return constant(test.negated)
		}
		return test
	})
}

// change returns how much an op adds to the number that a test looks at.
func (o *op) change(test *formula) (n int) {
	if test.kind == weighs {
		return o.growth
	}
	counts := func(item adventure.Item) bool { return test.kind == crowds || test.item == item }
	carried := 0
	if o.role == taking && counts(o.item) {
		carried = 1
	} else if o.role == dropping && counts(o.item) {
		carried = -1
	}
	if test.place != adventure.Inventory {
		if test.place == o.from {
			return -carried
		}
		return 0
	}
	for _, h := range o.gives {
		if counts(h.item) {
			n += h.count
		}
	}
	for _, h := range o.spends {
		if counts(h.item) {
			n -= h.count
		}
	}
	return n + carried
}

// findOnces finds the ops that set a flag for good and ask for it to be clear, such as a toll.
func (c *compiler) findOnces() {
	const contested = -2
	setter := slices.Repeat([]int{-1}, c.level.AllFlags) // the family, if there is just one
	for _, o := range c.ops {
		for _, flag := range o.sets {
			if setter[flag] == -1 {
				setter[flag] = o.family
			} else if setter[flag] != o.family {
				setter[flag] = contested
			}
		}
		for _, flag := range o.clears {
			setter[flag] = contested
		}
	}
	for _, o := range c.ops {
		conjuncts := o.when.conjuncts()
		i := slices.IndexFunc(conjuncts, func(f *formula) bool {
			return f.kind == isSet && f.negated && setter[f.flag] == o.family && slices.Contains(o.sets, f.flag)
		})
		if i >= 0 {
			o.once, o.when = conjuncts[i].flag, o.when.given(conjuncts[i:i+1])
		}
	}
}

// findWaysBack finds the tolls after which the door is sure to be open both ways.
func (c *compiler) findWaysBack() {
	for _, o := range c.ops {
		if o.role != acting || o.once == noFlag || o.from == nowhere || o.to == nowhere || o.wins {
			continue
		}
		walk := func(from, to adventure.Room) *op {
			i := slices.IndexFunc(c.rules[from], func(w *op) bool {
				return w.role == walking && w.to == to && !w.wins && c.before(o, w.when).given(o.when.conjuncts()) == always
			})
			if i < 0 {
				return nil
			}
			return c.rules[from][i]
		}
		if walk(o.from, o.to) != nil {
			o.back = walk(o.to, o.from)
		}
	}
}
