package ink

import (
	"errors"
	"maps"
	"math"
	"slices"
)

// A Space is all that can follow from one state of a story, for a search. It is for one goroutine.
//
// It merges states. A key keeps the choices on offer with their threads, the stack, and some of the variables and
// counters. It leaves out the others, keeps a number that has reached its cap only as "that or more", and sorts the
// items of lists. So a key stands for a set of states, which has the one that it was made from.
//
// The claim on which proofs rest: as long as the space is not stale, all the states of one key do the same. With the
// same choice and the same rolls they run the same instructions, and come to the same ending, the same error, or
// states that are again all in one key's set. Then the keys form a graph with just the paths that the story has.
//
// The argument does not trust the analysis in liveness.go, which only guesses what to keep. [Space.Next] plays a turn on the
// key itself, with an inexact value for all that was left out or capped, and every instruction treats those in one of three ways:
//
//   - It moves one, to the stack or to a variable, or drops it. It then stands for the same values as before.
//   - It works out a result that holds for every value that it stands for, as that "3 or more" is above 2. See inexact.go.
//   - It abandons the turn and makes the space stale. All that was found since the last [Space.Refine] is then void.
//
// So by induction on the instructions, each state of the set takes the path that the key takes. Four things are not values:
//
//   - A temporary that a frame from a key lacks may have been left out, and is treated as unknown: see [State.missing].
//   - The order of a list's items decides only a tie in LIST_MIN or LIST_MAX, which makes the space stale until keys keep it.
//   - Text is left out where it is inexact, or comes from a sequence of plain text ([Story.plainEnd]). The story can read its text
//     back only through a string, which is then unknown, or in [State.isExcused], which makes the space stale until no text is left out.
//   - Within a turn, two series of rolls are merged where they come to one key, outside a string. The turn goes on from that key.
//
// The goal is one more reader: [Space.Wins] checks that what it reads is exact enough.
type Space struct {
	start   *State
	goal    Goal
	watched []int // the globals that it reads, in order
	// Coverage gathers what the turns have met. A turn stops before it does anything doubtful, so this never becomes void.
	Coverage *Coverage

	precision
	next    precision
	isStale bool

	flow          *flow
	isGuard       []bool // by slot: it is the count of a once-only choice
	outlooks      map[string]*outlook
	layouts       []*layout
	layoutsByName map[string]*layout
	bytes, cached int
	work          int // that has not been paid for
	seeds         int

	blank, source, state State
	rolls                rollTree
	// These are only storage.
	key, name []byte
	roots     []int32
	temps     []temp
	runes     []rune
}

// A precision is what keys have beyond the guess of the [flow].
type precision struct {
	isKept    []bool   // by slot: every key has it
	floors    []int32  // by slot: its least cap
	periods   []uint16 // by slot: above its cap, the remainder by this is kept
	isOrdered bool     // lists keep their order
	isWordy   bool     // no text is left out
}

func (p precision) clone() precision {
	p.isKept, p.floors, p.periods = slices.Clone(p.isKept), slices.Clone(p.floors), slices.Clone(p.periods)
	return p
}

// A Goal says which states win, and what it reads of them beside their outcome.
type Goal struct {
	Holds func(*State) bool
	// Globals and Visits have what it reads, each with the number from which all are the same to it. [Whole] stands for no such number.
	Globals map[int]int
	Visits  map[Place]int
	// ReadsText says that it reads the text or the choices.
	ReadsText bool
}

// Whole is the limit for a value all of which matters to a [Goal].
const Whole = math.MaxInt32

// NewSpace returns the space that follows from a state, whatever rolls a script has given for later.
// If nothing has been decided yet, it has every way in which the story can open.
func NewSpace(from *State, goal Goal) *Space {
	st := from.story
	x := &Space{start: from.Clone().(*State), goal: goal, Coverage: newCoverage(st), isGuard: make([]bool, st.slots())}
	x.start.rolls, x.watched = nil, slices.Sorted(maps.Keys(goal.Globals))
	x.next = precision{make([]bool, st.slots()), make([]int32, st.slots()), slices.Repeat([]uint16{1}, st.slots()), false, goal.ReadsText}
	for of, limit := range goal.Globals {
		x.next.isKept[of], x.next.floors[of] = true, int32(limit)
	}
	for place, limit := range goal.Visits {
		if count := st.containers[place].count; count != none {
			x.next.isKept[st.counterSlot(count)], x.next.floors[st.counterSlot(count)] = true, int32(limit)
		}
	}
	for _, in := range st.code {
		if in.op == opChoice && in.flags&onceOnly != 0 && st.containers[in.b].count != none {
			x.isGuard[st.counterSlot(st.containers[in.b].count)] = true
		}
	}
	x.blank = State{setup: from.setup, story: st, space: x, coverage: x.Coverage, status: choosing}
	x.blank.counters = slices.Repeat([]int32{countUnknown}, st.counters)
	for of := range int32(len(st.globals)) {
		x.blank.globals = append(x.blank.globals, Value{kind: kindUnknown, of: of})
	}
	x.source.copyFrom(&x.blank)
	x.Refine()
	return x
}

// IsStale reports whether keys have turned out to keep too little. The search must then call [Space.Refine], and start again.
// It may go on for a while first, so that the space learns of more.
func (x *Space) IsStale() bool { return x.isStale }

// Refine has keys keep what they lacked. The earlier ones mean nothing from now on.
func (x *Space) Refine() {
	x.flow = newFlow(x.start, &x.next)
	x.work += x.flow.findLive() + 4*len(x.start.story.code)
	x.precision, x.isStale = x.next.clone(), false
	x.outlooks, x.layouts, x.layoutsByName, x.bytes, x.cached = map[string]*outlook{}, nil, map[string]*layout{}, 0, 0
}

// Bytes returns about how much memory the space holds.
func (x *Space) Bytes() int { return x.bytes + x.cached + x.rolls.bytes }

// Wins reports whether the goal holds in a state that [Space.Next] has yielded.
func (x *Space) Wins(s *State) bool {
	status := s.status
	check := func(v Value, limit int) {
		if v.kind == kindUnknown || v.kind == kindAtLeast && limit == Whole {
			s.needWhole(v)
		} else if v.kind == kindAtLeast && v.n < float64(limit) {
			s.needAbove(v, float64(limit))
		}
	}
	for _, of := range x.watched { // counters are never copied or lowered, so their floors are enough
		check(s.globals[of], x.goal.Globals[of])
	}
	s.status = status
	return x.goal.Holds(s)
}

// A Turn is one thing that can come next.
type Turn struct {
	Choice int // from 1, or 0 for the start
	// State is good only until the next turn is yielded, and may have inexact values. [State.Drawn] has the turn's rolls.
	State *State
	// Err wraps [ErrEndless] if the turn does not come to a choice or an ending, or may not.
	Err error
}

// searchSteps is how many instructions a turn may take in a search.
const searchSteps = 2_000_000

// Next yields every turn from a key, or with nil every start. Spend is told of the work, in instructions, and may end it with an error.
func (x *Space) Next(key []byte, spend func(steps int) error, yield func(Turn)) error {
	s := &x.state
	if key == nil && !x.start.IsOpen() {
		s.copyFrom(x.start)
		s.space, s.coverage = x, x.Coverage
		s.notePast()
		yield(Turn{State: s})
		return nil
	} else if key == nil {
		return x.tryRolls(0, spend, yield)
	}
	x.unpack(&x.source, key)
	for choice := range x.source.choices {
		if err := x.tryRolls(choice+1, spend, yield); err != nil {
			return err
		}
	}
	return nil
}

// tryRolls plays a turn with every series of rolls.
func (x *Space) tryRolls(choice int, spend func(int) error, yield func(Turn)) error {
	s, left := &x.state, 0
	pay := func(steps int) error {
		if left -= steps; left < 0 {
			return s.Endless()
		}
		steps, x.work = steps+x.work+len(s.globals)/4+len(s.counters)/32, 0
		return spend(steps)
	}
	x.rolls.reset()
	for more := true; more; more = x.rolls.advance() {
		var err error
		if left = searchSteps; choice == 0 {
			s.space, s.coverage = x, x.Coverage
			err = s.open(x.start.setup, 0, nil, pay)
		} else {
			s.copyFrom(&x.source)
			err = s.Take(choice-1, pay)
		}
		if err == nil && x.rolls.isTooDeep {
			err = s.Endless()
		}
		if errors.Is(err, ErrEndless) {
			yield(Turn{choice, s, err})
			return nil
		} else if err != nil {
			return err
		} else if s.status != abandoned {
			x.rolls.exit()
			yield(Turn{Choice: choice, State: s})
		}
	}
	if !x.isStale && !x.rolls.allExit() {
		yield(Turn{choice, s, s.Endless()})
	}
	return nil
}

// Sample returns a true copy of the start, to play on with consistent rolls that come from a seed. What it meets counts for the coverage.
func (x *Space) Sample(seed uint64, spend func(steps int) error) (*State, error) {
	s := x.start.Clone().(*State)
	if s.story.setsSeed {
		s.constraints = newConstraints(x.past())
		if err := spend(8 * len(s.constraints.rolls)); err != nil {
			return s, err
		}
	}
	if s.coverage = x.Coverage; s.IsOpen() {
		return s, s.open(s.setup, seed, nil, spend)
	}
	s.random.Seed(seed, 0)
	return s, nil
}

// Fill takes the choices, from 1, and the rolls of some turns that [Space.Next] has yielded one after the other, the start first.
// It returns the rolls that a script must give for the same, among which are those of the shuffles that only pick text.
func (x *Space) Fill(choices []int, rolls [][]int) [][]int {
	s := x.start.Clone().(*State)
	s.follows = &x.precision
	return s.replay(choices, rolls)
}

// replay returns the rolls of each turn, up to a choice that is not offered. A turn that does not finish has its rolls so far.
func (s *State) replay(choices []int, rolls [][]int) (drawn [][]int) {
	for i, choice := range choices {
		if spend := s.within(searchSteps); choice > s.Offered() {
			break
		} else if choice > 0 {
			s.rolls = rolls[i]
			s.Take(choice-1, spend)
		} else if s.IsOpen() {
			s.open(s.setup, 0, rolls[i], spend)
		}
		drawn = append(drawn, slices.Clone(s.drawn))
	}
	return drawn
}
