package relax

import (
	"cmp"
	"maps"
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/task"
)

// Assumptions change what can be reached. The zero Assumptions change nothing.
type Assumptions struct {
	// Granted has facts that are taken to hold from the start, in any amount.
	Granted map[int]bool
	// Barred has steps that are taken never to happen, and Withheld has facts that no step adds to.
	Barred, Withheld map[int]bool
}

// A Reach is all that can happen in a model.
type Reach struct {
	*Model
	Assumptions
	// Have has the greatest amount of each fact. For a counter that is all that is gained, even past its limit.
	Have []int
	// Order has the steps that can happen, each after those that it depends on, and Done marks them.
	Order []int
	Done  []bool

	beginning []int // Have before the first step
	spread    int   // counts the steps of Order whose gains have been made
	waiting   []int // the barred steps that could otherwise happen; some are there twice, or have been allowed since
}

// Reach takes every step that can be taken.
func (m *Model) Reach(a Assumptions) *Reach {
	have := make([]int, len(m.Facts))
	for i, fact := range m.Facts {
		have[i] = fact.Start
	}
	return m.reachFrom(have, a)
}

// Assuming returns the reach from the same beginning, under other assumptions.
func (r *Reach) Assuming(a Assumptions) *Reach { return r.reachFrom(r.beginning, a) }

func (m *Model) reachFrom(have []int, a Assumptions) *Reach {
	r := &Reach{Model: m, Assumptions: a, beginning: have, Have: slices.Clone(have), Done: make([]bool, len(m.Steps))}
	for fact := range a.Granted {
		r.Have[fact] = task.Unlimited
	}
	for i := range m.Steps {
		r.try(i)
	}
	r.spreadGains()
	return r
}

func (r *Reach) try(step int) {
	switch {
	case r.Done[step] || !r.Meets(r.Steps[step].Need):
	case r.Barred[step]:
		r.waiting = append(r.waiting, step)
	default:
		r.Done[step], r.Order = true, append(r.Order, step)
	}
}

func (r *Reach) spreadGains() {
	for ; r.spread < len(r.Order); r.spread++ {
		step := r.Order[r.spread]
		for _, gain := range r.Steps[step].Gains {
			if !r.gain(gain) {
				continue
			}
			for _, reader := range r.Facts[gain.Fact].Readers {
				r.try(reader)
			}
		}
	}
}

// barredSteps returns the barred steps that could otherwise happen now, in order.
func (r *Reach) barredSteps() []int {
	slices.Sort(r.waiting)
	r.waiting = slices.DeleteFunc(slices.Compact(r.waiting), func(step int) bool { return r.Done[step] })
	return slices.Clone(r.waiting)
}

// allow lifts the bar on some steps, and goes on from there.
func (r *Reach) allow(steps ...int) {
	for _, step := range steps {
		delete(r.Barred, step)
		r.try(step)
	}
	r.spreadGains()
}

// Work returns about what a call of [Model.Reach] costs, in the units of a budget. [New] costs ten times as much.
func (m *Model) Work() int { return 10 * (len(m.Steps) + len(m.Facts)) }

// gain adds to a fact, and reports whether that has changed it.
func (r *Reach) gain(g Gain) bool {
	most := 1
	if Counts(r.Facts[g.Fact].Test) {
		most = task.Unlimited
	}
	if r.Have[g.Fact] >= most || r.Withheld[g.Fact] {
		return false
	}
	r.Have[g.Fact] += min(g.Amount, most-r.Have[g.Fact])
	return true
}

// Meets reports whether a formula is within reach.
func (r *Reach) Meets(f *task.Formula) bool { return f.Holds(r.passes) }

func (r *Reach) passes(test *task.Formula) bool {
	fact, amount := r.Fact(test.Test), Amount(test)
	return fact == NoFact || r.Have[fact] >= amount && amount <= r.Facts[fact].Most
}

// Amount returns how much of its fact a test asks for.
func Amount(test *task.Formula) int {
	if Counts(test.Test) {
		return test.N
	}
	return 1
}

// Enters reports whether a room is within reach.
func (r *Reach) Enters(room task.Room) bool { return r.Have[room] > 0 }

// Gets reports whether holding an item is.
func (r *Reach) Gets(item task.Item) bool { return r.Have[r.Held(item)] > 0 }

// Blame narrows down why a need is out of reach. It grants all the facts that it can without bringing
// the need within reach, and returns the reach that results. Those that are still lacking there are each to blame.
// Out of budget, more of them are left than need be.
func (r *Reach) Blame(b *budget.Budget, need *task.Formula) *Reach {
	var suspects []int
	for i, fact := range r.Facts {
		isUnnamed := fact.Kind == task.IsSet && !fact.Negated && r.Task.IsHidden(fact.Flag) && fact.Flag != r.Task.Won // a toll is blamed on its price
		if fact.Kind != task.At && !isUnnamed && (r.Have[i] == 0 || Counts(fact.Test)) {
			suspects = append(suspects, i)
		}
	}
	// What many steps need is cleared last, since it makes for the shortest explanation.
	slices.SortStableFunc(suspects, func(a, b int) int { return cmp.Compare(len(r.Facts[a].Readers), len(r.Facts[b].Readers)) })
	var acquit func(facts []int)
	acquit = func(facts []int) {
		if len(facts) == 0 || !b.Spend(r.Work()+5*len(r.Granted)) {
			return
		}
		a := r.Assumptions
		a.Granted = make(map[int]bool, len(r.Granted)+len(facts))
		maps.Copy(a.Granted, r.Granted)
		for _, fact := range facts {
			a.Granted[fact] = true
		}
		if wider := r.Assuming(a); !wider.Meets(need) {
			r = wider
		} else if half := len(facts) / 2; half > 0 {
			acquit(facts[:half])
			acquit(facts[half:])
		}
	}
	acquit(suspects)
	return r
}

// Failing returns as many of the parts that are out of reach as it takes to keep a formula out of reach.
func (r *Reach) Failing(f *task.Formula) (parts []*task.Formula) {
	for _, arg := range f.Args {
		if len(f.Args)-len(parts) >= f.N && !r.Meets(arg) {
			parts = append(parts, arg)
		}
	}
	return parts
}

// Frontier returns the steps that stand between the rooms that are within reach and one that is not:
// every way there begins with one of them. Beyond has the rooms that are out of reach and lead to it, itself first.
func (r *Reach) Frontier(room task.Room) (steps []int, beyond []task.Room) {
	beyond = []task.Room{room}
	isBeyond := map[task.Room]bool{room: true}
	for next := 0; next < len(beyond); next++ {
		for _, i := range r.Facts[beyond[next]].Sources {
			switch from := r.Origin(i); {
			case from == task.NoRoom || r.Enters(from):
				steps = append(steps, i)
			case !isBeyond[from]:
				isBeyond[from], beyond = true, append(beyond, from)
			}
		}
	}
	return steps, beyond
}
