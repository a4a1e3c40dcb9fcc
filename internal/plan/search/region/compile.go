package region

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/props"
	"github.com/latch/latch/internal/plan/task"
)

// A compiler brings a task's operators, triggers, goal and lose condition down to ops.
type compiler struct {
	*model
	budget      *budget.Budget
	hasCeilings bool
	// splitsWins has each op fail where it would win the level. An op that stands for the goal takes its place there.
	splitsWins bool
	// goalRooms and loseRooms are those in which these conditions are not as they are elsewhere.
	goalRooms, loseRooms []task.Room
	all                  []task.Room
	// readFlags are those that some condition tests. Ops leave the others alone.
	readFlags bitset.Set[task.Flag]
	// tolls has the ops so far that set each of the level's own flags. lastFamily numbers the families.
	tolls      map[task.Flag][]op
	lastFamily int
}

// compile returns nil if the budget ends first.
func compile(b *budget.Budget, t *task.Task, limits Limits, supply *props.Supply, splitsWins bool) *model {
	m := &model{Task: t, Limits: limits}
	c := &compiler{model: m, budget: b, splitsWins: splitsWins, tolls: map[task.Flag][]op{}}
	c.measure(supply)
	for room := range task.Room(t.Rooms) {
		c.all = append(c.all, room)
	}
	c.goalRooms, c.loseRooms = c.roomsOf(t.Goal), c.roomsOf(t.Lose)
	m.lose, m.deadly = c.lowerEverywhere(t.Lose)
	c.goal, c.goals = c.lowerEverywhere(t.Goal)
	c.addGoal()
	for _, o := range t.Rules {
		c.addRule(o)
	}
	for _, o := range t.Operators[len(t.Rules):] {
		c.addCarrying(o)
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
func (c *compiler) measure(supply *props.Supply) {
	for i, item := range c.Items {
		ceiling := task.Unlimited
		if item.IsCounter {
			if most := props.Ceiling(c.Task, task.Item(i)); most < supply.Ever[i] {
				ceiling, c.hasCeilings = most, true
			}
		}
		c.weight, c.ceiling, c.heaviest = append(c.weight, item.Weight), append(c.ceiling, ceiling), max(c.heaviest, item.Weight)
	}
	c.readFlags = c.newFlags()
	for test := range c.Tests() {
		if test.Kind == task.IsSet {
			c.readFlags.Add(test.Flag)
		}
	}
}

// lower returns a formula as it is for a player in a room, or with nowhere in any room that it does not name.
func (c *compiler) lower(f *task.Formula, room task.Room) *task.Formula {
	for range f.Tests() {
		c.budget.Spend(5)
	}
	if f = f.In(room); !c.hasCeilings {
		return f
	}
	return f.Rewrite(func(test *task.Formula) *task.Formula {
		return either(test.IsHeld() && test.N > c.ceiling[test.Item], task.Const(test.Negated), test)
	})
}

func (c *compiler) lowerEverywhere(f *task.Formula) (elsewhere *task.Formula, rooms []*task.Formula) {
	elsewhere = c.lower(f, nowhere)
	rooms = slices.Repeat([]*task.Formula{elsewhere}, len(c.all))
	for _, room := range c.roomsOf(f) {
		if c.budget.Err() == nil {
			rooms[room] = c.lower(f, room)
		}
	}
	return elsewhere, rooms
}

// roomsOf returns the rooms in which a formula may come out otherwise than elsewhere.
func (c *compiler) roomsOf(f *task.Formula) []task.Room {
	rooms, isEveryRoom := f.NamedRooms()
	return either(isEveryRoom, c.all, rooms)
}

func union(lists ...[]task.Room) []task.Room {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

func (c *compiler) addGoal() {
	win := op{role: winning, from: nowhere, to: nowhere, once: noFlag, family: noFamily}
	c.spread(win, c.goalRooms, func(room task.Room) *task.Formula { return pick(c.goals, c.goal, room) })
}

func pick(rooms []*task.Formula, elsewhere *task.Formula, room task.Room) *task.Formula {
	if room == nowhere {
		return elsewhere
	}
	return rooms[room]
}

// addCarrying adds the ops of a take or a drop.
func (c *compiler) addCarrying(carry *task.Operator) {
	item, special := carry.Item(), c.roomsOf(carry.Guard)
	for test := range task.Or(c.Lose, either(c.splitsWins, c.Goal, task.Never)).Tests() {
		if readsFloor(test, item) { // the end of the game turns on whether it lies there
			special = union(special, []task.Room{test.Place})
		}
	}
	o := op{command: carry.Command, from: nowhere, to: nowhere, once: noFlag, item: item, growth: carry.Growth, family: noFamily}
	o.role = either(carry == c.Takes[item], taking, dropping)
	c.spread(o, special, func(room task.Room) *task.Formula { return c.lower(carry.Guard, room) })
}

// readsFloor reports whether a test depends on whether an item lies in one room that it names.
func readsFloor(test *task.Formula, item task.Item) bool {
	return test.Place >= 0 && (test.Kind == task.Size || test.Kind == task.Count && test.Item == item)
}

// familyOf returns a new family for an op, unless it pays the same toll as an earlier one, and does the same besides.
func (c *compiler) familyOf(o op) int {
	c.lastFamily++
	o.family = c.lastFamily
	if len(o.sets) == 0 || !c.IsHidden(o.sets[0]) {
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

func (c *compiler) addRule(r *task.Operator) {
	special := r.Rooms
	if special == nil {
		special = c.roomsOf(r.Guard)
		for rival := range r.Rivals(nowhere) {
			if c.budget.Spend(5) {
				special = slices.Concat(special, c.roomsOf(rival.Guard))
			}
		}
		special = union(special)
	}
	for _, b := range c.branchesOf(r) {
		b.op.family = c.familyOf(b.op)
		c.spread(b.op, special, func(room task.Room) *task.Formula {
			chosen := c.isChosen(r, room)
			return task.And(chosen, b.when.Given(chosen.Conjuncts()))
		})
	}
}

// isChosen returns the condition on which the engine uses an operator in a room, and none of its rivals.
func (c *compiler) isChosen(r *task.Operator, room task.Room) *task.Formula {
	if room == nowhere && r.Rooms != nil {
		return task.Never
	}
	own := c.lower(r.Own(), room)
	parts := []*task.Formula{own}
	for rival := range r.Rivals(room) {
		if own != task.Never && c.budget.Err() == nil {
			parts = append(parts, c.lower(rival.Claim(), room).Given(own.Conjuncts()).Not())
		}
	}
	return task.And(parts...)
}

// spread adds an op whose condition may differ from room to room, as one op if it does not, and else as one for each room.
func (c *compiler) spread(o op, special []task.Room, when func(task.Room) *task.Formula) {
	if o.from != nowhere {
		c.add(c.variant(o, o.from, when(o.from)))
		return
	}
	general := c.variant(o, nowhere, when(nowhere))
	if o.to == nowhere && o.role != winning && !general.isImpossible() {
		special = union(special, c.loseRooms, either(c.splitsWins, c.goalRooms, nil))
	}
	variants := map[task.Room]variant{}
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
	fatal, winning *task.Formula
}

func (v variant) isImpossible() bool {
	return v.op.when == task.Never && v.fatal == task.Never && v.winning == task.Never
}

func (v variant) equal(w variant) bool {
	return v.op.when.Equal(w.op.when) && v.fatal.Equal(w.fatal) && v.winning.Equal(w.winning)
}

func (c *compiler) variant(o op, room task.Room, when *task.Formula) variant {
	o.from, o.when = room, when
	v := variant{o, task.Never, task.Never}
	if o.role == winning || when == task.Never {
		return v
	}
	if len(c.goalRooms) == 0 && c.goal.Kind != task.Quorum && c.goal.Given(when.Conjuncts()) == task.Always {
		v.op.when = task.Never // whoever can do it has won already
		return v
	}
	loses := c.comesTrue(&v.op, c.deadly, c.lose, c.loseRooms)
	v.fatal, v.op.when = task.And(when, loses), task.And(when, loses.Not())
	switch wins := c.comesTrue(&v.op, c.goals, c.goal, c.goalRooms); {
	case wins == task.Always && (room != nowhere || o.to != nowhere || c.winsInEveryRoom(&o)):
		v.op.wins = true
	case c.splitsWins:
		v.winning, v.op.when = task.And(v.op.when, wins), task.And(v.op.when, wins.Not())
	}
	return v
}

// winsInEveryRoom reports whether an op that wins in a room which the goal does not name does so in the others too.
// A take or a drop changes what lies in its room, which the goal may read from anywhere.
func (c *compiler) winsInEveryRoom(o *op) bool {
	return len(c.goalRooms) == 0 && (o.role == acting || !c.goal.HasTest(func(test *task.Formula) bool { return readsFloor(test, o.item) }))
}

// comesTrue returns the condition on which an op makes the goal or the lose condition hold.
// They are given as they are in each room and elsewhere, with the rooms that they name.
func (c *compiler) comesTrue(o *op, rooms []*task.Formula, elsewhere *task.Formula, named []task.Room) *task.Formula {
	f := pick(rooms, elsewhere, either(o.to == nowhere, o.from, o.to))
	if f == task.Never || !c.budget.Spend(10*len(f.Args)) {
		return task.Never
	}
	f = c.before(o, f)
	// The game has not ended before the op, so a condition that the op leaves as it was does not hold.
	isRoomKnown := o.from != nowhere || o.to == nowhere || len(named) == 0
	if isRoomKnown && f.Equal(pick(rooms, elsewhere, o.from)) {
		return task.Never
	}
	return f.Given(o.when.Conjuncts())
}

func (c *compiler) add(v variant) {
	c.budget.Spend(30)
	c.budget.Keep(250)
	if v.op.role != winning && !v.op.changesThings() && (v.op.to == nowhere || v.op.to == v.op.from) {
		return
	}
	if v.op.when != task.Never {
		c.ops = append(c.ops, &v.op)
	}
	if v.winning != task.Never {
		c.ops = append(c.ops, &op{role: winning, from: v.op.from, to: nowhere, when: v.winning, once: noFlag, family: noFamily})
	}
	if v.fatal != task.Never {
		fatal := v.op
		fatal.id, fatal.when, fatal.wins = -1, v.fatal, false
		c.fatal = append(c.fatal, &fatal)
	}
}
