package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// An op always does the same. What a rule does may depend on the state: a toggle
// sets or clears, each "every go" follows a move or does not, and a door that
// sets a flag is a plain walk once the flag is set. Such a rule becomes several ops.

// A branch is one thing that a rule can do, and the condition before it on which it does that.
type branch struct {
	op   op
	when *task.Formula
}

// mostBranches bounds the ops that one rule may become.
const mostBranches = 256

// errTooManyCases is the error for a level that this search cannot take.
var errTooManyCases = budget.GaveUp("one command of this level can have too many different effects to search")

// branchesOf returns the branches of a rule. Whenever the rule is used, just one of them applies.
func (c *compiler) branchesOf(r *task.Operator) []branch {
	idle := branch{op{role: acting, command: r.Command, from: r.From, to: r.To, once: noFlag}, task.Always}
	if r.To == nowhere {
		return c.finish(c.apply(idle, r), r)
	}
	branches := c.split(idle, c.changesBy(r), r)
	for _, trigger := range c.Triggers {
		fires := task.And(c.changesBy(trigger), c.lower(trigger.Claim(), r.To))
		var next []branch
		for _, b := range branches {
			next = append(next, c.split(b, fires, trigger)...)
		}
		if !c.hasRoomFor(next) {
			return nil
		}
		branches = next
	}
	return c.finish(branches, r)
}

func (c *compiler) hasRoomFor(branches []branch) bool {
	if len(branches) > mostBranches {
		c.budget.Fail(errTooManyCases)
	}
	return c.budget.Spend(10 * len(branches))
}

// changesBy returns the condition on which a rule's effects change anything that is ever read.
func (c *compiler) changesBy(r *task.Operator) *task.Formula {
	givesAnything := slices.ContainsFunc(r.Gives, func(h task.ItemCount) bool { return c.ceiling[h.Item] > 0 })
	if givesAnything || len(r.Spends)+len(r.Puts) > 0 || slices.ContainsFunc(r.Toggles, c.readFlags.Has) {
		return task.Always
	}
	var tests []*task.Formula
	for _, flag := range slices.Concat(r.Sets, r.Clears) {
		if c.readFlags.Has(flag) {
			tests = append(tests, task.FlagIs(flag, slices.Contains(r.Clears, flag)))
		}
	}
	return task.Or(tests...)
}

// fork divides a branch into one after which a formula holds, and one after which it does not. Either may be impossible.
func (c *compiler) fork(b branch, f *task.Formula) (holds, fails branch) {
	f = c.before(&b.op, f).Given(b.when.Conjuncts())
	return branch{b.op, task.And(b.when, f)}, branch{b.op, task.And(b.when, f.Not())}
}

// split returns what comes of a branch if a rule follows it on some condition.
func (c *compiler) split(b branch, condition *task.Formula, r *task.Operator) []branch {
	holds, fails := c.fork(b, condition)
	if fails.when == task.Never {
		return c.apply(holds, r)
	}
	return append(c.apply(holds, r), fails)
}

// apply returns what comes of a branch if a rule follows it.
func (c *compiler) apply(b branch, r *task.Operator) []branch {
	if b.when == task.Never {
		return nil
	}
	if r.Drains {
		return c.drain(b, r.Spends)
	}
	for _, h := range r.Spends {
		b.op.gain(h.Item, -h.Count, task.Unlimited)
	}
	for _, h := range r.Gives {
		if c.ceiling[h.Item] > 0 {
			b.op.gain(h.Item, h.Count, c.ceiling[h.Item])
		}
	}
	b.op.growth += r.Growth
	b.op.puts = slices.Clone(b.op.puts)
	for _, put := range r.Puts {
		b.op.puts = task.AddStock(b.op.puts, put)
	}
	for _, flag := range slices.Concat(r.Sets, r.Clears) {
		if c.readFlags.Has(flag) {
			b.op.write(flag, !slices.Contains(r.Clears, flag))
		}
	}
	branches := []branch{b}
	for _, flag := range r.Toggles {
		if c.readFlags.Has(flag) && c.hasRoomFor(branches) {
			branches = c.toggle(branches, flag)
		}
	}
	return branches
}

// drain returns what comes of a branch if some counters are spent as far as they go: each has enough, too little or nothing.
func (c *compiler) drain(b branch, counters []task.ItemCount) (drained []branch) {
	if b.when == task.Never {
		return nil
	}
	if len(counters) == 0 {
		return []branch{b}
	}
	h := counters[0]
	some, nothing := c.fork(b, c.lower(task.Holding(h.Item, 1), nowhere))
	enough, short := c.fork(some, c.lower(task.Holding(h.Item, h.Count), nowhere))
	enough.op.gain(h.Item, -h.Count, task.Unlimited)
	short.op.gain(h.Item, -1, 0)
	for _, next := range []branch{enough, short, nothing} {
		if c.hasRoomFor(drained) {
			drained = append(drained, c.drain(next, counters[1:])...)
		}
	}
	return drained
}

func (c *compiler) toggle(branches []branch, flag task.Flag) (toggled []branch) {
	for _, b := range branches {
		wasSet, wasClear := c.fork(b, task.FlagIs(flag, true))
		wasSet.op.write(flag, false)
		wasClear.op.write(flag, true)
		toggled = append(toggled, wasSet, wasClear)
	}
	return slices.DeleteFunc(toggled, func(b branch) bool { return b.when == task.Never })
}

// finish gives branches their roles. What the operator itself gives must fit before any trigger makes room.
func (c *compiler) finish(branches []branch, r *task.Operator) []branch {
	for i := range branches {
		o := &branches[i].op
		if r.Growth > o.growth {
			branches[i].when = task.And(branches[i].when, r.Fits)
		}
		o.caps = slices.DeleteFunc(slices.Clone(o.caps), func(limit task.ItemCount) bool {
			net := task.CountIn(o.gives, limit.Item) - task.CountIn(o.spends, limit.Item)
			return c.ceiling[limit.Item]+net <= limit.Count
		})
		for _, limit := range o.caps {
			// A gain that is lost and then a cost may leave more or less than before, so the op counts as doing both.
			if limit.Count < c.ceiling[limit.Item] {
				o.spends = task.Raise(o.spends, limit.Item, task.CountIn(o.spends, limit.Item)+1)
				o.gives = task.Raise(o.gives, limit.Item, task.CountIn(o.gives, limit.Item)+1)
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
func (o *op) gain(item task.Item, n, ceiling int) {
	isOwn := func(h task.ItemCount) bool { return h.Item == item }
	without := func(items []task.ItemCount) []task.ItemCount { return slices.DeleteFunc(slices.Clone(items), isOwn) }
	net := task.CountIn(o.gives, item) - task.CountIn(o.spends, item) + n
	o.gives, o.spends = task.Raise(without(o.gives), item, net), task.Raise(without(o.spends), item, -net)
	if i := slices.IndexFunc(o.caps, isOwn); i >= 0 {
		ceiling = min(ceiling, o.caps[i].Count+n)
	}
	if ceiling < task.Unlimited {
		o.caps = append(without(o.caps), task.ItemCount{Item: item, Count: ceiling})
	}
}

// write has an op end by setting or clearing a flag.
func (o *op) write(flag task.Flag, set bool) {
	without := func(flags []task.Flag) []task.Flag {
		return slices.DeleteFunc(slices.Clone(flags), func(other task.Flag) bool { return other == flag })
	}
	o.sets, o.clears = without(o.sets), without(o.clears)
	if set {
		o.sets = append(o.sets, flag)
	} else {
		o.clears = append(o.clears, flag)
	}
}

func (o *op) changesThings() bool {
	return len(o.spends)+len(o.gives)+len(o.puts)+len(o.sets)+len(o.clears) > 0 || o.isCarrying()
}

func (o *op) hasEffectsOf(other *op) bool {
	return slices.Equal(o.spends, other.spends) && slices.Equal(o.gives, other.gives) && slices.Equal(o.caps, other.caps) &&
		slices.Equal(o.puts, other.puts) && slices.Equal(o.sets, other.sets) && slices.Equal(o.clears, other.clears)
}

// putsAny reports whether an op puts an item that matches in some room.
func (o *op) putsAny(matches func(task.Item) bool) bool {
	return slices.ContainsFunc(o.puts, func(p task.Stock) bool { return matches(p.Item) })
}

// usesUp reports whether an op spends an item without putting it anywhere.
func (o *op) usesUp(item task.Item) bool {
	return task.CountIn(o.spends, item) > 0 && !o.putsAny(func(put task.Item) bool { return put == item })
}

// before returns the condition before an op on which a formula holds after it.
func (m *model) before(o *op, f *task.Formula) *task.Formula {
	if f == task.Never || !o.changesThings() {
		return f
	}
	return f.Rewrite(func(test *task.Formula) *task.Formula {
		isPastCap := func(limit task.ItemCount) bool { return limit.Item == test.Item && limit.Count < test.N }
		switch {
		case test.IsHeld() && slices.ContainsFunc(o.caps, isPastCap):
			return task.Const(test.Negated)
		case test.Kind != task.IsSet:
			shifted := test.Test
			shifted.N -= m.changeBy(o, test)
			return shifted.Formula()
		case slices.Contains(o.sets, test.Flag):
			return task.Const(!test.Negated)
		case slices.Contains(o.clears, test.Flag):
			return task.Const(test.Negated)
		}
		return test
	})
}

// changeBy returns how much an op adds to the number that a test looks at.
func (m *model) changeBy(o *op, test *task.Formula) (n int) {
	if test.Kind == task.Load {
		return o.growth
	}
	counts := func(item task.Item) bool {
		return either(test.Kind == task.Size, !m.isCounter(item), test.Item == item)
	}
	carried := 0
	if o.role == taking && counts(o.item) {
		carried = 1
	} else if o.role == dropping && counts(o.item) {
		carried = -1
	}
	if test.Place != task.Inventory {
		for _, p := range o.puts {
			if p.Room == test.Place && counts(p.Item) {
				n += int(p.Count)
			}
		}
		return n - either(test.Place == o.from, carried, 0)
	}
	for _, h := range o.gives {
		if counts(h.Item) {
			n += h.Count
		}
	}
	for _, h := range o.spends {
		if counts(h.Item) {
			n -= h.Count
		}
	}
	return n + carried
}
