package region

import (
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/puzzle"
)

// Where nothing ever leaves the bag, as in a game of upgrades, the least
// capacity is the lightest set of items that wins. To search the states for it
// would be to try every set. Instead each set that fails is grown as far as it
// still fails, which gives a core: a few items of which any win has one. The
// lightest set that meets every core so far is tried next.

// OnlyCollects reports whether no item can ever leave the bag or be given, and none does harm.
func (x *Solver) OnlyCollects() bool {
	m, reads := x.model, x.model.interestsOf(x.model.ops)
	for item := range adventure.Item(len(m.weight)) {
		if !m.staysHeld(item) || m.isGiven(item) || reads.unheld.has(item) || reads.isPlaced(item) {
			return false
		}
	}
	return !reads.countsThings() && m.capacity == adventure.Unlimited
}

// LeastBag returns the least load with which a level that only collects can be won. The level must be winnable.
func (x *Solver) LeastBag(b *budget.Budget) (int, error) {
	p := &packer{budget: b, steps: make([][]int, len(x.model.weight))}
	all := slices.Repeat([]int{puzzle.Endless}, len(p.steps))
	p.winner = newWinner(b, newView(x.model, x.start, x.supply, viewOptions{limit: all}))
	for _, o := range p.ops {
		for test := range o.when.tests() {
			if test.isHeld() && !slices.Contains(p.steps[test.item], test.n) {
				p.steps[test.item] = append(p.steps[test.item], test.n)
			}
		}
	}
	for _, steps := range p.steps {
		slices.Sort(steps)
	}
	for b.Err() == nil {
		counts := p.lightest()
		if b.Err() != nil {
			break
		} else if p.isHopelessWith(counts) {
			p.cores = append(p.cores, p.coreOf(counts, p.isHopelessWith))
		} else if p.failsWith(counts) {
			p.cores = append(p.cores, p.coreOf(counts, p.failsWith))
		} else if b.Err() == nil {
			return p.loadWith(counts), nil
		}
	}
	return 0, b.Err()
}

// A packer looks for the lightest set of items that wins.
type packer struct {
	*winner
	budget *budget.Budget
	steps  [][]int // by item: the counts that conditions ask for
	cores  [][]heap

	best     []int
	bestLoad int
}

func (p *packer) isHopelessWith(counts []int) bool {
	p.limit = counts
	return p.isHopeless(p.budget, p.start)
}

func (p *packer) failsWith(counts []int) bool {
	p.limit = counts
	clear(p.known)
	part := p.budget.Part()
	defer part.Release()
	verdict, _ := p.search(part, p.start, false)
	p.budget.Fail(part.Err())
	return verdict == Unwinnable
}

func (p *packer) loadWith(counts []int) (load int) {
	for item, n := range counts {
		load += n * p.weight[item]
	}
	return load
}

// coreOf grows counts as far as they still fail, and returns the steps that would have gone too far.
func (p *packer) coreOf(counts []int, fails func([]int) bool) (core []heap) {
	var steps []heap
	for item, own := range p.steps {
		for _, n := range own {
			if n > counts[item] {
				steps = append(steps, heap{adventure.Item(item), n})
			}
		}
	}
	// Most steps make no difference, so they are tried by halves.
	var grow func(steps []heap)
	grow = func(steps []heap) {
		more := slices.Clone(counts)
		for _, h := range steps {
			if countIn(core, h.item) == 0 {
				more[h.item] = h.count
			}
		}
		switch {
		case slices.Equal(more, counts) || p.budget.Err() != nil:
		case fails(more):
			counts = more
		case len(steps) == 1:
			core = append(core, steps[0])
		default:
			grow(steps[:len(steps)/2])
			grow(steps[len(steps)/2:])
		}
	}
	grow(steps)
	return core
}

// lightest returns the lightest counts that meet every core, by branch and bound.
func (p *packer) lightest() []int {
	counts := make([]int, len(p.steps))
	for item, n := range p.start.held {
		counts[item] = int(n)
	}
	slices.SortStableFunc(p.cores, func(a, b []heap) int { return len(a) - len(b) })
	p.best, p.bestLoad = counts, puzzle.Endless
	p.extend(slices.Clone(counts), p.loadWith(counts))
	return p.best
}

func (p *packer) extend(counts []int, load int) {
	// Cores that share no item each add to the load, which bounds it.
	var first []heap
	bound, taken := load, p.newItems()
	for _, core := range p.cores {
		if slices.ContainsFunc(core, func(h heap) bool { return counts[h.item] >= h.count }) {
			continue
		}
		first = either(first == nil, core, first)
		if !slices.ContainsFunc(core, func(h heap) bool { return taken.has(h.item) }) {
			least := puzzle.Endless
			for _, h := range core {
				least = min(least, (h.count-counts[h.item])*p.weight[h.item])
				taken.add(h.item)
			}
			bound += least
		}
	}
	if bound >= p.bestLoad || !p.budget.Spend(5*len(p.cores)) {
		return
	}
	if first == nil {
		p.best, p.bestLoad = slices.Clone(counts), load
	}
	for _, h := range first {
		had := counts[h.item]
		counts[h.item] = h.count
		p.extend(counts, load+(h.count-had)*p.weight[h.item])
		counts[h.item] = had
	}
}
