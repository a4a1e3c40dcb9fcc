package ink

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A die has the results that are possible for one roll: those from least to most that have not been dealt.
type die struct {
	least, most int
	dealt       string // for a shuffle, a byte for each result, which is 1 once it has been dealt in this round
}

func (d die) allows(n int) bool {
	return d.least <= n && n <= d.most && (d.dealt == "" || d.dealt[n-d.least] == 0)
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
	s.drawn = append(s.drawn, n)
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
	if in.op == opShuffle {
		a = Int(0) // how often it has been met, which what it has dealt tells too
		s.exact(s.globals[in.a])
	}
	a, b = s.exact(a), s.exact(b)
	var result Value
	switch {
	case s.status != running:
	case in.op == opListRandom && a.kind == kindList:
		if result = emptyList(""); a.n > 0 {
			result = listOf(string(s.story.inOrder(a)[s.draw(die{least: 1, most: int(a.n)})-1]))
		}
	case in.op == opListRandom:
		s.fail("LIST_RANDOM is given something other than a list")
	case a.kind != kindInt || b.kind != kindInt || max(a.n, b.n) > largest || min(a.n, b.n) < -largest:
		s.fail("RANDOM or SEED_RANDOM is given something other than a whole number of 32 bits")
	case in.op == opSeedRandom:
		if s.random.Seed(uint64(int64(a.n)), 0); s.space != nil {
			s.space.noteSeed()
		}
	case in.op == opRandom && a.n > b.n:
		s.fail("RANDOM is given a minimum above its maximum")
	case in.op == opRandom:
		result = Int(s.draw(die{least: int(a.n), most: int(b.n)}))
	case b.n < 1 || b.n > mostDealt:
		s.fail("a shuffle has no parts, or too many")
	default:
		result = Int(s.deal(in, int(b.n)) - 1)
	}
	s.stack = append(s.stack[:len(s.stack)-operands], result)
}

// deal picks a part of a shuffle. None comes again until all have come.
func (s *State) deal(in *instr, parts int) int {
	dealt := s.globals[in.a].s
	if len(dealt) != parts {
		dealt = strings.Repeat("\x00", parts)
	}
	d := die{1, parts, dealt}
	if s.follows != nil && s.follows.passesOver(s.story, in) {
		first, _ := d.after(0)
		s.rolls = append([]int{first}, s.rolls...)
	}
	n := s.draw(d)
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
