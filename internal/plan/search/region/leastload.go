package region

import (
	"slices"

	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/search"
	"github.com/latch/latch/internal/plan/task"
)

// Where nothing ever leaves the bag, as in a game of upgrades, the least
// capacity is the lightest set of items that wins. To search the states for it
// would be to try every set. Instead each set that fails is grown as far as it
// still fails, which gives a core: a few items of which any win has one. The
// lightest set that meets every core so far is tried next.

// onlyCollects reports whether no item can ever leave the bag or be given, and none does harm.
func (m *model) onlyCollects() bool {
	reads := m.polarityOf(m.ops)
	for item := range task.Item(len(m.weight)) {
		if !m.staysHeld(item) || m.isGiven(item) || reads.unheld.Has(item) || reads.isPlaced(item) {
			return false
		}
	}
	return !reads.countsThings() && m.Capacity == task.Unlimited
}

// leastLoad finds the least load with which a level that only collects can be won.
func (x *session) leastLoad(b *budget.Budget) (search.Result, error) {
	if !x.model.onlyCollects() {
		return search.Result{}, budget.ErrEffort
	}
	p := &hittingSetSearch{budget: b, steps: make([][]int, len(x.model.weight))}
	all := slices.Repeat([]int{task.Unlimited}, len(p.steps))
	p.planSearch = newPlanSearch(b, newView(x.model, x.start, x.supply, viewOptions{limit: all}))
	for _, o := range p.ops {
		for test := range o.when.Tests() {
			if test.IsHeld() && !slices.Contains(p.steps[test.Item], test.N) {
				p.steps[test.Item] = append(p.steps[test.Item], test.N)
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
			return search.Result{Verdict: search.Solvable, Bound: p.loadWith(counts)}, nil
		}
	}
	return search.Result{}, b.Err()
}

// A hittingSetSearch looks for the lightest set of items that wins.
type hittingSetSearch struct {
	*planSearch
	budget *budget.Budget
	steps  [][]int // by item: the counts that conditions ask for
	cores  [][]task.ItemCount

	best     []int
	bestLoad int
}

func (p *hittingSetSearch) isHopelessWith(counts []int) bool {
	p.limit = counts
	return p.isHopeless(p.budget, p.start)
}

func (p *hittingSetSearch) failsWith(counts []int) bool {
	p.limit = counts
	clear(p.known)
	part := p.budget.Part()
	defer part.Release()
	verdict, _ := p.search(part, p.start, false)
	p.budget.Fail(part.Err())
	return verdict == search.Unsolvable
}

func (p *hittingSetSearch) loadWith(counts []int) (load int) {
	for item, n := range counts {
		load += n * p.weight[item]
	}
	return load
}

// coreOf grows counts as far as they still fail, and returns the steps that would have gone too far.
func (p *hittingSetSearch) coreOf(counts []int, fails func([]int) bool) (core []task.ItemCount) {
	var steps []task.ItemCount
	for item, own := range p.steps {
		for _, n := range own {
			if n > counts[item] {
				steps = append(steps, task.ItemCount{Item: task.Item(item), Count: n})
			}
		}
	}
	// Most steps make no difference, so they are tried by halves.
	var grow func(steps []task.ItemCount)
	grow = func(steps []task.ItemCount) {
		more := slices.Clone(counts)
		for _, h := range steps {
			if task.CountIn(core, h.Item) == 0 {
				more[h.Item] = h.Count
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
func (p *hittingSetSearch) lightest() []int {
	counts := make([]int, len(p.steps))
	for item, n := range p.start.Held {
		counts[item] = int(n)
	}
	slices.SortStableFunc(p.cores, func(a, b []task.ItemCount) int { return len(a) - len(b) })
	p.best, p.bestLoad = counts, task.Unlimited
	p.extend(slices.Clone(counts), p.loadWith(counts))
	return p.best
}

func (p *hittingSetSearch) extend(counts []int, load int) {
	// Cores that share no item each add to the load, which bounds it.
	var first []task.ItemCount
	bound, taken := load, p.newItems()
	for _, core := range p.cores {
		if slices.ContainsFunc(core, func(h task.ItemCount) bool { return counts[h.Item] >= h.Count }) {
			continue
		}
		first = either(first == nil, core, first)
		if !slices.ContainsFunc(core, func(h task.ItemCount) bool { return taken.Has(h.Item) }) {
			least := task.Unlimited
			for _, h := range core {
				least = min(least, (h.Count-counts[h.Item])*p.weight[h.Item])
				taken.Add(h.Item)
			}
			bound += least
		}
	}
	if !p.budget.Spend(5*len(p.cores)) || bound >= p.bestLoad {
		return
	}
	if first == nil {
		p.best, p.bestLoad = slices.Clone(counts), load
	}
	for _, h := range first {
		had := counts[h.Item]
		counts[h.Item] = h.Count
		p.extend(counts, load+(h.Count-had)*p.weight[h.Item])
		counts[h.Item] = had
	}
}
