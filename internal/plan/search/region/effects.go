package region

import (
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/puzzle"
)

// An op always does the same. What a rule does may depend on the state: a toggle
// sets or clears, each "every go" follows a move or does not, and a door that
// sets a flag is a plain walk once the flag is set. Such a rule becomes several ops.

// A branch is one thing that a rule can do, and the condition before it on which it does that.
type branch struct {
	op   op
	when *formula
}

// mostBranches bounds the ops that one rule may become.
const mostBranches = 256

// ErrTooManyCases is the error for a level that this search cannot take.
var ErrTooManyCases = engine.OverBudget("one command of this level can have too many different effects to search")

// branchesOf returns the branches of a rule. Whenever the rule is used, just one of them applies.
func (c *compiler) branchesOf(r *adventure.Rule) []branch {
	idle := branch{op{role: acting, command: r.Command, from: r.From, to: r.Goes, once: noFlag}, always}
	if r.Goes == nowhere {
		return c.finish(c.apply(idle, r), 0)
	}
	branches := c.split(idle, c.changesBy(r), r)
	for _, trigger := range c.level.AfterGo {
		fires := and(c.changesBy(trigger), c.comesFirst(trigger, r.Goes))
		var next []branch
		for _, b := range branches {
			next = append(next, c.split(b, fires, trigger)...)
		}
		if !c.hasRoomFor(next) {
			return nil
		}
		branches = next
	}
	return c.finish(branches, puzzle.Growth(c.level, r))
}

func (c *compiler) hasRoomFor(branches []branch) bool {
	if len(branches) > mostBranches {
		c.budget.Fail(ErrTooManyCases)
	}
	return c.budget.Spend(10 * len(branches))
}

// changesBy returns the condition on which a rule's effects change anything that is ever read.
func (c *compiler) changesBy(r *adventure.Rule) *formula {
	givesAnything := slices.ContainsFunc(r.Gives, func(item adventure.Item) bool { return c.ceiling[item] > 0 })
	if givesAnything || len(r.Spends)+len(r.Puts) > 0 || slices.ContainsFunc(r.Toggles, c.readFlags.has) {
		return always
	}
	var tests []*formula
	for _, flag := range slices.Concat(r.Sets, r.Clears) {
		if c.readFlags.has(flag) {
			tests = append(tests, flagIs(flag, slices.Contains(r.Clears, flag)))
		}
	}
	return or(tests...)
}

// fork divides a branch into one after which a formula holds, and one after which it does not. Either may be impossible.
func (c *compiler) fork(b branch, f *formula) (holds, fails branch) {
	f = c.before(&b.op, f).given(b.when.conjuncts())
	return branch{b.op, and(b.when, f)}, branch{b.op, and(b.when, f.not())}
}

// split returns what comes of a branch if a rule follows it on some condition.
func (c *compiler) split(b branch, condition *formula, r *adventure.Rule) []branch {
	holds, fails := c.fork(b, condition)
	if fails.when == never {
		return c.apply(holds, r)
	}
	return append(c.apply(holds, r), fails)
}

// apply returns what comes of a branch if a rule follows it.
func (c *compiler) apply(b branch, r *adventure.Rule) []branch {
	if b.when == never {
		return nil
	}
	if r.Drains {
		return c.drain(b, tally(r.Spends))
	}
	for _, h := range tally(r.Spends) {
		b.op.gain(h.item, -h.count, puzzle.Endless)
	}
	for _, h := range tally(r.Gives) {
		if c.ceiling[h.item] > 0 {
			b.op.gain(h.item, h.count, c.ceiling[h.item])
		}
	}
	b.op.growth += puzzle.Growth(c.level, r)
	b.op.puts = slices.Clone(b.op.puts)
	for _, put := range r.Puts {
		b.op.puts = addSpot(b.op.puts, spot{put.Room, put.Item, 1})
	}
	for _, flag := range slices.Concat(r.Sets, r.Clears) {
		if c.readFlags.has(flag) {
			b.op.write(flag, !slices.Contains(r.Clears, flag))
		}
	}
	branches := []branch{b}
	for _, flag := range r.Toggles {
		if c.readFlags.has(flag) && c.hasRoomFor(branches) {
			branches = c.toggle(branches, flag)
		}
	}
	return branches
}

// drain returns what comes of a branch if some counters are spent as far as they go: each has enough, too little or nothing.
func (c *compiler) drain(b branch, counters []heap) (drained []branch) {
	if b.when == never {
		return nil
	}
	if len(counters) == 0 {
		return []branch{b}
	}
	h := counters[0]
	some, nothing := c.fork(b, c.having(adventure.Inventory, heap{h.item, 1}))
	enough, short := c.fork(some, c.having(adventure.Inventory, h))
	enough.op.gain(h.item, -h.count, puzzle.Endless)
	short.op.gain(h.item, -1, 0)
	for _, next := range []branch{enough, short, nothing} {
		if c.hasRoomFor(drained) {
			drained = append(drained, c.drain(next, counters[1:])...)
		}
	}
	return drained
}

func (c *compiler) toggle(branches []branch, flag adventure.Flag) (toggled []branch) {
	for _, b := range branches {
		wasSet, wasClear := c.fork(b, flagIs(flag, true))
		wasSet.op.write(flag, false)
		wasClear.op.write(flag, true)
		toggled = append(toggled, wasSet, wasClear)
	}
	return slices.DeleteFunc(toggled, func(b branch) bool { return b.when == never })
}

// finish gives branches their roles. Growth is that of the rule itself, which must fit before any trigger makes room.
func (c *compiler) finish(branches []branch, growth int) []branch {
	for i := range branches {
		o := &branches[i].op
		if growth > o.growth {
			branches[i].when = and(branches[i].when, c.hasSpace(growth))
		}
		o.caps = slices.DeleteFunc(slices.Clone(o.caps), func(limit heap) bool {
			net := countIn(o.gives, limit.item) - countIn(o.spends, limit.item)
			return c.ceiling[limit.item]+net <= limit.count
		})
		for _, limit := range o.caps {
			// A gain that is lost and then a cost may leave more or less than before, so the op counts as doing both.
			if limit.count < c.ceiling[limit.item] {
				o.spends = raise(o.spends, limit.item, countIn(o.spends, limit.item)+1)
				o.gives = raise(o.gives, limit.item, countIn(o.gives, limit.item)+1)
			}
		}
		if o.to != nowhere && !o.changesThings() {
			o.role = walking
		}
	}
	return branches
}

// gain has an op end by adding to an item up to a ceiling, or with a negative number by spending it.
// Like [op.write], it leaves the op's old lists as they are, since other branches share them.
func (o *op) gain(item adventure.Item, n, ceiling int) {
	isOwn := func(h heap) bool { return h.item == item }
	without := func(heaps []heap) []heap { return slices.DeleteFunc(slices.Clone(heaps), isOwn) }
	net := countIn(o.gives, item) - countIn(o.spends, item) + n
	o.gives, o.spends = raise(without(o.gives), item, net), raise(without(o.spends), item, -net)
	if i := slices.IndexFunc(o.caps, isOwn); i >= 0 {
		ceiling = min(ceiling, o.caps[i].count+n)
	}
	if ceiling < puzzle.Endless {
		o.caps = append(without(o.caps), heap{item, ceiling})
	}
}

// write has an op end by setting or clearing a flag.
func (o *op) write(flag adventure.Flag, set bool) {
	without := func(flags []adventure.Flag) []adventure.Flag {
		return slices.DeleteFunc(slices.Clone(flags), func(other adventure.Flag) bool { return other == flag })
	}
	o.sets, o.clears = without(o.sets), without(o.clears)
	if set {
		o.sets = append(o.sets, flag)
	} else {
		o.clears = append(o.clears, flag)
	}
}

func (o *op) changesThings() bool {
	return len(o.spends)+len(o.gives)+len(o.puts)+len(o.sets)+len(o.clears) > 0 || o.role == taking || o.role == dropping
}

func (o *op) hasEffectsOf(other *op) bool {
	return slices.Equal(o.spends, other.spends) && slices.Equal(o.gives, other.gives) && slices.Equal(o.caps, other.caps) &&
		slices.Equal(o.puts, other.puts) && slices.Equal(o.sets, other.sets) && slices.Equal(o.clears, other.clears)
}

// putsAny reports whether an op puts an item that matches in some room.
func (o *op) putsAny(matches func(adventure.Item) bool) bool {
	return slices.ContainsFunc(o.puts, func(p spot) bool { return matches(p.item) })
}

// usesUp reports whether an op spends an item without putting it anywhere.
func (o *op) usesUp(item adventure.Item) bool {
	return countIn(o.spends, item) > 0 && !o.putsAny(func(put adventure.Item) bool { return put == item })
}

// before returns the condition before an op on which a formula holds after it.
func (m *model) before(o *op, f *formula) *formula {
	if f == never || !o.changesThings() {
		return f
	}
	return f.rewrite(func(test *formula) *formula {
		isPastCap := func(limit heap) bool { return limit.item == test.item && limit.count < test.n }
		switch {
		case test.isHeld() && slices.ContainsFunc(o.caps, isPastCap):
			return constant(test.negated)
		case test.kind != isSet:
			shifted := *test
			shifted.n -= m.changeBy(o, test)
			return count(shifted)
		case slices.Contains(o.sets, test.flag):
			return constant(!test.negated)
		case slices.Contains(o.clears, test.flag):
			return constant(test.negated)
		}
		return test
	})
}

// changeBy returns how much an op adds to the number that a test looks at.
func (m *model) changeBy(o *op, test *formula) (n int) {
	if test.kind == weighs {
		return o.growth
	}
	counts := func(item adventure.Item) bool {
		return either(test.kind == crowds, !m.isCounter(item), test.item == item)
	}
	carried := 0
	if o.role == taking && counts(o.item) {
		carried = 1
	} else if o.role == dropping && counts(o.item) {
		carried = -1
	}
	if test.place != adventure.Inventory {
		for _, p := range o.puts {
			if p.room == test.place && counts(p.item) {
				n += int(p.count)
			}
		}
		return n - either(test.place == o.from, carried, 0)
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
