package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/task"
)

// findOnces finds the ops that set a flag for good and ask for it to be clear, such as a toll.
// It takes that test out of their conditions, so that setting the flag does not look like harm.
func (c *compiler) findOnces() {
	c.indexOps()
	for _, o := range c.ops {
		for _, test := range o.when.Conjuncts() {
			if test.Kind != task.IsSet || !test.Negated || !slices.Contains(o.sets, test.Flag) || c.isEverMade(test.Flag, false) {
				continue
			}
			rest := o.when.Given([]*task.Formula{test})
			if c.isBarredAlike(o, test) || c.isFirstVisit(o, rest) {
				o.once, o.when = test.Flag, rest
				break
			}
		}
	}
}

// isBarredAlike reports whether only an op's family sets a flag, and asks for it to be clear in every room.
func (c *compiler) isBarredAlike(o *op, isClear *task.Formula) bool {
	return !slices.ContainsFunc(c.flagWriters[isClear.Flag], func(other *op) bool {
		return other.family != o.family || other.once != isClear.Flag && !slices.ContainsFunc(other.when.Conjuncts(), isClear.Equal)
	})
}

// isFirstVisit reports whether a move only sets one flag, and a plain walk takes its place once that is set, by whatever op.
func (c *compiler) isFirstVisit(o *op, when *task.Formula) bool {
	onlySets := len(o.sets) == 1 && len(o.clears)+len(o.spends)+len(o.gives)+len(o.puts) == 0
	return onlySets && o.to != nowhere && c.walkAfter(o, when, o.from, o.to) != nil
}

// findWaysBack finds the tolls after which the door is sure to be open both ways.
func (c *compiler) findWaysBack() {
	for _, o := range c.ops {
		isToll := o.role == acting && o.once != noFlag && o.from != nowhere && o.to != nowhere && !o.wins
		if isToll && c.walkAfter(o, o.when, o.from, o.to) != nil {
			o.back = c.walkAfter(o, o.when, o.to, o.from)
		}
	}
}

// walkAfter returns a walk that is sure to be open after an op that was done on some condition, or nil.
func (c *compiler) walkAfter(o *op, when *task.Formula, from, to task.Room) *op {
	walks := c.anywhere
	if from != nowhere {
		walks = c.rules[from]
	}
	c.budget.Spend(len(walks))
	for _, w := range walks {
		if w.role == walking && w.to == to && !w.wins && c.before(o, w.when).Given(when.Conjuncts()) == task.Always {
			return w
		}
	}
	return nil
}
