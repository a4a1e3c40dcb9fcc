package compare

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// Generate returns a few configurations on which no two readings of the rules, the check's own among them, print the same.
//
// It draws random ones, and keeps each that tells apart two readings which none before it did.
// Of those it then picks, again and again, the one that tells apart the most.
func (c Check) Generate(ctx context.Context, seed uint64) ([]*assignment.Config, error) {
	const patience = 60_000 // draws in a row that may tell nothing apart
	checks := []Check{c}
	for _, r := range c.otherReadings() {
		checks = append(checks, c.with(r))
	}
	all := make([]int, len(checks))
	for i := range all {
		all[i] = i
	}
	type candidate struct {
		config  *assignment.Config
		digests []uint64 // by each of the checks
	}
	var pool []candidate
	random := rand.New(rand.NewPCG(seed, 0))
	for alike, draws := (partition{all}), 0; len(alike) > 0 && draws < patience && ctx.Err() == nil; draws++ {
		config := randomConfig(random)
		switch {
		case draws < 200: // short chases are easier to debug, so they come first
		case draws%4 == 1: // what is rare is likeliest near what was hard to find
			config = crossed(pool[len(pool)-1-random.IntN((len(pool)+1)/2)].config, config, random)
		case draws%4 > 1:
			prolong(config, random)
		}
		digest := func(i int) uint64 { return checks[i].digest(config) }
		if finer := alike.split(digest); finer.pairs() < alike.pairs() {
			one := candidate{config: config}
			for i := range checks {
				one.digests = append(one.digests, digest(i))
			}
			alike, pool, draws = finer, append(pool, one), 0
		}
	}
	var picked []*assignment.Config
	for alike := (partition{all}); ctx.Err() == nil; {
		by := func(one candidate) partition { return alike.split(func(i int) uint64 { return one.digests[i] }) }
		best := slices.MinFunc(pool, func(a, b candidate) int { return by(a).pairs() - by(b).pairs() })
		if by(best).pairs() == alike.pairs() {
			break
		}
		alike, picked = by(best), append(picked, best.config)
	}
	return picked, context.Cause(ctx)
}

// A partition has the groups of two or more readings that have printed the same so far.
type partition [][]int

func (p partition) split(digest func(reading int) uint64) (finer partition) {
	for _, group := range p {
		places := map[uint64]int{}
		for _, reading := range group {
			key := digest(reading)
			if _, seen := places[key]; !seen {
				places[key], finer = len(finer), append(finer, nil)
			}
			finer[places[key]] = append(finer[places[key]], reading)
		}
	}
	return slices.DeleteFunc(finer, func(group []int) bool { return len(group) < 2 })
}

func (p partition) pairs() (n int) {
	for _, group := range p {
		n += len(group) * (len(group) - 1) / 2
	}
	return n
}

// prolong makes a chase a long one with many robots, in which Watson is likely to fill his bag before he needs it.
func prolong(c *assignment.Config, random *rand.Rand) {
	c.Movers, c.Rounds = 9+random.IntN(4), 30+random.IntN(11)
	c.Sherlock.EXP = 1 + random.IntN(500) // too little to end it by beating the C robot
	c.Watson.HP, c.Watson.EXP = 351+random.IntN(150), standard.FirstAidEXP+1+random.IntN(200)
}

// crossed returns one configuration with some of another's rules, HP and EXP.
func crossed(base, other *assignment.Config, random *rand.Rand) *assignment.Config {
	cross := func(a, b pursuit.Detective) pursuit.Detective {
		either := [...]*pursuit.Detective{&a, &a, &b}
		pick := func() *pursuit.Detective { return either[random.IntN(len(either))] }
		return pursuit.Detective{At: a.At, Rule: pick().Rule, HP: pick().HP, EXP: pick().EXP}
	}
	c := *base
	c.Sherlock, c.Watson, c.Rounds = cross(c.Sherlock, other.Sherlock), cross(c.Watson, other.Watson), max(c.Rounds, other.Rounds)
	return &c
}

// randomConfig returns a small, crowded chase, whose HP and EXP are mostly at the edge of some rule. Nobody starts on a wall.
func randomConfig(random *rand.Rand) *assignment.Config {
	c := &assignment.Config{Rows: 3 + random.IntN(4), Columns: 3 + random.IntN(4), Movers: 4 + random.IntN(6), Rounds: 6 + random.IntN(25)}
	switch random.IntN(8) { // some items and labels come only from cells further out
	case 0:
		c.Rows += 3
	case 1:
		c.Columns += 3
	}
	var cells []pursuit.Cell
	for _, i := range random.Perm(c.Rows * c.Columns) {
		cells = append(cells, pursuit.Cell{Row: i / c.Columns, Column: i % c.Columns})
	}
	blocked := func() []pursuit.Cell { return cells[3+random.IntN(3):][:random.IntN(4)] }
	c.Criminal, c.Walls, c.FakeWalls = cells[0], blocked(), blocked()
	detective := func(at pursuit.Cell, hps, exps []int) pursuit.Detective {
		edge := func(edges []int) int { return edges[random.IntN(len(edges))] + random.IntN(2) }
		d := pursuit.Detective{
			At:  at,
			HP:  edge(append(hps, 0, standard.FirstAidHP, standard.FirstAidHP+random.IntN(30), pursuit.MaxHP, random.IntN(pursuit.MaxHP))),
			EXP: edge(append(exps, 0, standard.FirstAidEXP, standard.FirstAidEXP+random.IntN(80), pursuit.MaxEXP, random.IntN(pursuit.MaxEXP))),
		}
		for range 1 + random.IntN(5) {
			d.Rule += string(pursuit.Directions[random.IntN(len(pursuit.Directions))])
		}
		return d
	}
	c.Sherlock = detective(cells[1], []int{335}, []int{300, 400, 500})
	c.Watson = detective(cells[2], []int{165, 350}, []int{600, pursuit.Threshold(cells[5])})
	return c
}
