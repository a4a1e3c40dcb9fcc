package ink

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A die has the results that are possible for one roll: those from least to most that have not been dealt.
type die struct {
	least, most int
	dealt       string // for a shuffle, a byte for each result, which is 1 once it has been dealt in this round: see [State.reseed]
	// These are set only in play after SEED_RANDOM.
	seeded  *seededRoll // what the generator rolls
	results []int       // for a list, the result of each side
}

// result returns the result of one of a seeded die's sides, from 0.
func (d die) result(side int) int {
	if d.results != nil {
		return d.results[side]
	}
	return d.least + side
}

// side is the inverse of result.
func (d die) side(result int) int {
	if d.results != nil {
		return slices.Index(d.results, result)
	}
	return result - d.least
}

func (d die) allows(n int) bool {
	return d.least <= n && n <= d.most && (d.dealt == "" || d.dealt[n-d.least] != 1)
}

// after returns the next possible result.
func (d die) after(n int) (next int, ok bool) {
	for n++; n <= d.most; n++ {
		if d.allows(n) {
			return n, true
		}
	}
	return 0, false
}

func (d die) roll(r *rand.Rand) int {
	for {
		if n := d.least + r.IntN(d.most-d.least+1); d.allows(n) {
			return n
		}
	}
}

// draw returns a random result: the one that a search tries, or the next that a script has given, or one from the seed.
// It is called with the instruction's operands still on the stack, so that a search can tell whether it has been here before.
func (s *State) draw(d die) (n int) {
	switch {
	case s.space != nil:
		n = s.space.draw(d)
	case d.seeded != nil && s.constraints != nil:
		n = s.drawConsistently(d)
	case len(s.rolls) == 0 && d.seeded != nil && d.allows(d.result(d.seeded.n)): // unless a script's roll has dealt it
		n = d.result(d.seeded.n)
	case len(s.rolls) == 0:
		n = d.roll(rand.New(&s.random))
	case d.allows(s.rolls[0]):
		n, s.rolls = s.rolls[0], s.rolls[1:]
	default:
		s.status, s.fault = misrolled, fmt.Sprintf("the roll is %d, and the story needs one from %d to %d", s.rolls[0], d.least, d.most)
		if d.dealt != "" {
			s.fault += " that its shuffle has not dealt in this round"
		}
		n, _ = d.after(d.least - 1)
	}
	if s.drawn = append(s.drawn, n); d.seeded != nil {
		s.generator.note(d, n)
	}
	return n
}

func (s *State) chance(in *instr) {
	const largest, mostDealt = 1 << 31, 1 << 16
	operands := 2
	if in.op == opListRandom || in.op == opSeedRandom {
		operands = 1
	}
	if len(s.stack) < operands {
		s.stack = s.stack[:0]
		s.popAny()
		return
	}
	a, b := s.stack[len(s.stack)-operands], s.stack[len(s.stack)-1]
	met := 0
	if in.op == opShuffle {
		met, a = max(0, int(a.n)), Int(0) // how often it has been met, which a search tells from what it has dealt
		s.exact(s.globals[in.a])
	}
	a, b = s.exact(a), s.exact(b)
	var result Value
	switch {
	case s.status != running:
	case in.op == opListRandom && a.kind == kindList:
		if result = emptyList(""); a.n > 0 {
			result = s.pick(a)
		}
	case in.op == opListRandom:
		s.fail("LIST_RANDOM is given something other than a list")
	case a.kind != kindInt || b.kind != kindInt || max(a.n, b.n) > largest || min(a.n, b.n) < -largest:
		s.fail("RANDOM or SEED_RANDOM is given something other than a whole number of 32 bits")
	case in.op == opSeedRandom:
		s.reseed(int64(a.n))
	case in.op == opRandom && a.n > b.n:
		s.fail("RANDOM is given a minimum above its maximum")
	case in.op == opRandom:
		result = Int(s.draw(s.dieFor(int(a.n), int(b.n))))
	case b.n < 1 || b.n > mostDealt:
		s.fail("a shuffle has no parts, or too many")
	default:
		result = Int(s.deal(in, met, int(b.n)) - 1)
	}
	s.stack = append(s.stack[:len(s.stack)-operands], result)
}

// reseed is SEED_RANDOM. A new seed gives the rest of each shuffle's round a new order, in which any part may come again.
// So only the number of those that have been dealt is kept, as that many bytes of 2.
func (s *State) reseed(seed int64) {
	g, shuffles := &s.generator, s.globals[s.story.declared:]
	if g.isSeeded, g.seed, g.last, g.count = true, seed, 0, 0; s.space != nil {
		s.space.noteSeed()
	}
	for i, dealt := range shuffles {
		if s.steps += 1 + len(dealt.s)/64; dealt.kind == kindString {
			left := strings.Count(dealt.s, "\x00")
			shuffles[i] = String(strings.Repeat("\x02", len(dealt.s)-left) + strings.Repeat("\x00", left))
		}
	}
}

// pick is LIST_RANDOM. A seed counts the items in the order in which they were added, and a roll as they are printed.
func (s *State) pick(list Value) Value {
	items, d := s.story.inOrder(list), s.dieFor(1, int(list.n))
	if d.seeded != nil {
		for _, item := range list.s {
			d.results = append(d.results, 1+slices.Index(items, item))
		}
	}
	return listOf(string(items[s.draw(d)-1]))
}

// deal picks a part of a shuffle. None comes again until all have come, or a seed is set.
func (s *State) deal(in *instr, met, parts int) int {
	dealt := s.globals[in.a].s
	if len(dealt) != parts {
		dealt = strings.Repeat("\x00", parts)
	}
	d := die{least: 1, most: parts, dealt: dealt, seeded: s.shuffleRoll(in, met, parts)}
	if s.follows != nil && s.follows.passesOver(s.story, in) {
		first, _ := d.after(0)
		s.rolls = append([]int{first}, s.rolls...)
	}
	n := s.draw(d)
	if dealt[n-1] == 2 {
		dealt = strings.Replace(dealt, "\x00", "\x02", 1)
	}
	if dealt = dealt[:n-1] + "\x01" + dealt[n:]; strings.Contains(dealt, "\x00") {
		s.globals[in.a] = String(dealt)
	} else {
		s.globals[in.a] = Value{}
	}
	return n
}

// external calls a function of the host game. What it returns is a roll, which counts the script's values from 1.
func (s *State) external(in *instr) {
	values := s.setup.Externals[s.story.names[in.a]]
	if len(values) == 0 {
		s.call(callsFunction)
		s.jump(&s.story.targets[in.b]) // Start has seen to it that there is a fallback
		return
	}
	result := values[0]
	if len(values) > 1 {
		result = values[s.draw(die{least: 1, most: len(values)})-1]
	}
	for range in.flags {
		s.popAny()
	}
	s.push(result)
}
