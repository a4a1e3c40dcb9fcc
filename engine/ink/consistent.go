package ink

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// constraints keep a play consistent. Runtimes differ in what a seed gives, but each gives the same again after the same seed.
type constraints struct {
	rolls      map[source][]seededRoll
	prefersOwn bool // the generator's rolls go before those that are given
	isBroken   bool
}

// newConstraints starts from some histories. Where rolls disagree, the first history and its latest roll count.
func newConstraints(histories ...*seededRoll) *constraints {
	c := &constraints{rolls: map[source][]seededRoll{}}
	for _, r := range histories {
		for ; r != nil; r = r.before {
			c.add(*r)
		}
	}
	return c
}

// add keeps a roll if it agrees with the others, and reports whether it does.
func (c *constraints) add(r seededRoll) bool {
	r.before = nil
	others := c.rolls[r.source]
	if slices.ContainsFunc(others, r.contradicts) {
		return false
	} else if !slices.Contains(others, r) {
		c.rolls[r.source] = append(others, r)
	}
	return true
}

// contradicts compares two rolls of one source. A shuffle has one order for it, and other rolls are remainders of one number.
func (r seededRoll) contradicts(other seededRoll) bool {
	if r.parts > 0 {
		return (r.position == other.position) != (r.n == other.n)
	}
	gcd := r.sides
	for rest := other.sides; rest > 0; {
		gcd, rest = rest, gcd%rest
	}
	return (r.n-other.n)%gcd != 0
}

// drawConsistently returns the result that is wanted of a seeded die, or else the nearest that agrees with the earlier ones.
func (s *State) drawConsistently(d die) int {
	const mostTries = 1 << 12
	c, r, wanted := s.constraints, *d.seeded, d.roll(rand.New(&s.random))
	if len(s.rolls) > 0 {
		if d.allows(s.rolls[0]) {
			wanted = s.rolls[0]
		}
		s.rolls = s.rolls[1:]
	}
	fits := func(n int) bool {
		r.n, s.steps = n%r.sides, s.steps+1+len(c.rolls[r.source])
		return d.allows(d.result(r.n)) && c.add(r)
	}
	isFound := c.prefersOwn && fits(r.n) || fits(d.side(wanted)) || slices.ContainsFunc(c.rolls[r.source], func(other seededRoll) bool { return fits(other.n) })
	for n := 0; !isFound && n < min(r.sides, mostTries); n++ {
		isFound = fits(n)
	}
	if !isFound {
		c.isBroken, s.coverage = true, nil // no player gets any further
		return wanted
	}
	return d.result(r.n)
}

// Consistent takes what [Space.Fill] has returned for some choices. It yields rolls for the same choices that agree with each
// other and with those before the start, but that may lead elsewhere. First come the generator's own; then the given ones, with the
// later made to agree with the earlier, which changes nothing if they do; and then the other way round.
func (x *Space) Consistent(choices []int, rolls [][]int) iter.Seq[[][]int] {
	return func(yield func([][]int) bool) {
		try := func(prefersOwn bool, later *seededRoll) bool {
			s := x.start.Clone().(*State)
			s.constraints = newConstraints(x.past(), later)
			s.constraints.prefersOwn = prefersOwn
			drawn := s.replay(choices, rolls)
			return len(drawn) < len(rolls) || s.status == misrolled || s.constraints.isBroken || yield(drawn)
		}
		if try(true, nil) && try(false, nil) {
			s := x.start.Clone().(*State)
			s.replay(choices, rolls)
			try(false, s.generator.history)
		}
	}
}

// past returns the seeded rolls that have been decided before the start.
func (x *Space) past() *seededRoll {
	if x.start.IsOpen() {
		return nil
	}
	return x.start.generator.history
}
