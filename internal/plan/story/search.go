// Package story proves things about ink stories: how they can end, and how a player can get stuck.
//
// Start with [New]. A [Search] goes breadth first through the keys of an [ink.Space], whose comment has the argument
// that merging states loses nothing. So what it finds is shortest, and what a finished search has not found does not exist.
// For a story that is too large to finish it also plays at random, which finds deep errors early but proves no absence.
package story

import (
	"encoding/binary"
	"slices"

	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/base/intern"
	"github.com/latch/latch/internal/plan/budget"
)

// A Search is about all that can follow one state. It keeps what it has found from one question to the next. It is for one goroutine at a time.
type Search struct {
	start *ink.State
	goal  ink.Goal
	space *ink.Space

	keys     intern.Table
	nodes    []node  // in the order of their distance from the first, which stands before the start
	edges    []int32 // those of each expanded node, one after the other
	expanded int32   // how many nodes have all their edges
	stops    map[Stop]int32
	stalled  []int32 // the nodes with a turn that does not finish
	stall    *Stall
	held     int64 // the bytes that the budget has been told of
	isCut    bool  // the goal holds somewhere before the story is over, and the graph does not go on from there
	restarts int
	sampler

	words []uint64
	bytes []byte
}

type node struct {
	parent   int32
	edgesEnd int32
	place    ink.Place
	kind     Kind
}

// A Kind says how a play stands.
type Kind uint8

// The kinds.
const (
	Open   Kind = iota // there are choices
	Win                // the goal holds
	Error              // a run-time error has stopped the story
	Missed             // the story has ended without the goal
	Loop               // there are choices, and none ever stops the story
)

// A Stop is one way for plays to be over, or for a [Loop] to be lost.
type Stop struct {
	Kind  Kind
	Place ink.Place
	Point ink.Point // 0 for a loop
	Fault string
}

// A Stall is a way to a turn that has been stopped, since it went on and on without a choice.
type Stall struct {
	Way Way
	Err error
}

// New returns a search that has done nothing yet.
func New(from *ink.State, goal ink.Goal) *Search {
	x := &Search{start: from.Clone().(*ink.State), goal: goal, space: ink.NewSpace(from, goal)}
	x.clear()
	return x
}

func (x *Search) clear() {
	x.keys.Reset()
	x.keys.Intern(nil)
	x.nodes, x.edges, x.expanded, x.stops, x.stalled = append(x.nodes[:0], node{}), x.edges[:0], 0, map[Stop]int32{}, nil
}

// States returns how many merged states the search has found.
func (x *Search) States() int { return len(x.nodes) - 1 }

func (x *Search) isExhausted() bool { return int(x.expanded) == len(x.nodes) }

// isComplete reports whether the graph has every path of the story.
func (x *Search) isComplete() bool { return x.isExhausted() && len(x.stalled) == 0 }

// covered returns the number of choices up to which every play is in the graph.
func (x *Search) covered() int {
	n := x.expanded
	if len(x.stalled) > 0 {
		n = x.stalled[0]
	}
	depth := -1
	for n = min(n, int32(len(x.nodes)-1)); n != 0; n = x.nodes[n].parent {
		depth++
	}
	return depth
}

// stopOf says how a state stands, given whether the goal holds there.
func stopOf(s *ink.State, wins bool) Stop {
	stop := Stop{Place: s.Place(), Point: s.Point()}
	switch {
	case wins:
		stop.Kind = Win
	case s.Ended():
		stop.Kind = Missed
	case s.Offered() == 0:
		stop.Kind, stop.Fault = Error, s.Fault()
	}
	return stop
}

// nodeOf returns the node of a state, which it adds if it is new.
func (x *Search) nodeOf(s *ink.State, parent int32) int32 {
	stop := stopOf(s, x.space.Wins(s))
	x.isCut = x.isCut || stop.Kind == Win && s.Offered() > 0
	if stop.Kind == Open {
		key := x.space.Key(s)
		x.words = append(x.words[:0], uint64(len(key)))
		for key = append(key, 0, 0, 0, 0, 0, 0, 0); len(key) >= 8; key = key[8:] {
			x.words = append(x.words, binary.LittleEndian.Uint64(key))
		}
	} else if n, ok := x.stops[stop]; ok {
		return n
	} else {
		x.stops[stop], x.words = int32(len(x.nodes)), append(x.words[:0], 0, uint64(len(x.nodes))) // no key is empty
	}
	n, isNew := x.keys.Intern(x.words)
	if isNew {
		x.nodes = append(intern.Grow(x.nodes, 1), node{parent: parent, place: stop.Place, kind: stop.Kind})
	}
	return n
}

// next yields the turns from a node.
func (x *Search) next(n int32, spend func(int) error, yield func(ink.Turn)) error {
	if n == 0 {
		return x.space.Next(nil, spend, yield)
	}
	x.bytes = x.bytes[:0]
	for _, word := range x.keys.At(n)[1:] {
		x.bytes = binary.LittleEndian.AppendUint64(x.bytes, word)
	}
	return x.space.Next(x.bytes, spend, yield)
}

// turnWork is the work of a turn beside its instructions.
const turnWork = 40

func spender(b *budget.Budget) func(int) error {
	return func(steps int) error {
		b.Spend(steps + turnWork)
		return b.Err()
	}
}

// expand adds the edges of the next node, unless the budget ends first.
func (x *Search) expand(b *budget.Budget) {
	n, first := x.expanded, len(x.edges)
	var stalls []ink.Turn
	if x.nodes[n].kind == Open {
		b.CountState()
		spend := spender(b)
		err := x.next(n, func(steps int) error { x.hold(b); return spend(steps) }, func(turn ink.Turn) {
			if turn.Err != nil {
				turn.State = turn.State.Clone().(*ink.State)
				stalls = append(stalls, turn)
			} else if to := x.nodeOf(turn.State, n); len(x.edges) == first || x.edges[len(x.edges)-1] != to {
				x.edges = append(intern.Grow(x.edges, 1), to)
			}
		})
		if err != nil {
			x.edges = x.edges[:first]
			return
		}
	}
	x.nodes[n].edgesEnd, x.expanded = int32(len(x.edges)), n+1
	if len(stalls) > 0 {
		if x.stalled = append(x.stalled, n); len(x.stalled) == 1 && !x.space.IsStale() {
			x.noteStall(x.wayTo(n, Move{Choice: stalls[0].Choice, Rolls: stalls[0].State.Drawn()}), stalls[0].Err)
		}
	}
}

func (x *Search) noteStall(way Way, err error) {
	if way.clip(); x.stall == nil || len(way) < len(x.stall.Way) {
		x.stall = &Stall{way, err}
	}
}

func (x *Search) hold(b *budget.Budget) {
	const slack = 1 << 16
	if bytes := x.keys.Bytes() + int64(16*cap(x.nodes)+4*cap(x.edges)+x.space.Bytes()); bytes > x.held+slack {
		x.held = bytes
		b.Hold(bytes)
	}
}

// mostStalls is how many nodes may have a turn that does not finish, each of which is slow, before the search gives up.
const mostStalls = 20

// grow expands nodes until it is told that there are enough, or none is left, or the budget ends. It leaves a graph that is not stale.
// The error is nil if there are enough, or the graph is complete.
func (x *Search) grow(b *budget.Budget, isEnough func() bool) error {
	defer b.Release()
	x.held = 0
	for {
		for !x.space.IsStale() && !x.isExhausted() && len(x.stalled) < mostStalls && b.Err() == nil && !isEnough() {
			x.expand(b)
		}
		if !x.space.IsStale() {
			break
		}
		// Going on a little shows what else the keys lack, which saves starting again for each.
		for limit := x.expanded + x.expanded/4 + 64; x.expanded < limit && !x.isExhausted() && len(x.stalled) < mostStalls && b.Err() == nil; {
			x.expand(b)
		}
		x.space.Refine()
		x.restarts++
		x.clear()
	}
	switch {
	case x.isComplete() || isEnough():
		return nil
	case b.Err() == nil && x.stall != nil:
		return x.stall.Err
	case b.Err() == nil:
		return ink.ErrEndless
	}
	return b.Err()
}

// wayTo returns a shortest way to a node, and some moves beyond. It plays the turns of each node on the way again, to see which leads to the next.
func (x *Search) wayTo(n int32, beyond ...Move) (way Way) {
	for ; n != 0; n = x.nodes[n].parent {
		parent, isFound := x.nodes[n].parent, false
		x.next(parent, func(int) error { // which fails only to stop early
			if isFound {
				return budget.ErrEffort
			}
			return nil
		}, func(turn ink.Turn) {
			if !isFound && turn.Err == nil && x.nodeOf(turn.State, parent) == n {
				way, isFound = append(way, Move{Choice: turn.Choice, Rolls: slices.Clone(turn.State.Drawn())}), true
			}
		})
	}
	slices.Reverse(way)
	if way = append(way, beyond...); slices.ContainsFunc(way, func(m Move) bool { return len(m.Rolls) > 0 }) {
		return way.with(x.space.Fill(way.split()))
	}
	return way
}

func (x *Search) edgesOf(n int32) []int32 {
	if n == 0 {
		return x.edges[:x.nodes[0].edgesEnd]
	}
	return x.edges[x.nodes[n-1].edgesEnd:x.nodes[n].edgesEnd]
}

// loops returns for each place the nearest node at which play enters a part of the graph that it cannot leave, and that has no stop.
func (x *Search) loops(b *budget.Budget) map[Stop]int32 {
	b.Spend(4 * (len(x.nodes) + len(x.edges)))
	starts, sources := make([]int32, len(x.nodes)+1), make([]int32, len(x.edges))
	for _, to := range x.edges {
		starts[to]++
	}
	for n := range x.nodes {
		starts[n+1] += starts[n]
	}
	for n := range x.expanded {
		for _, to := range x.edgesOf(n) {
			starts[to]--
			sources[starts[to]] = n
		}
	}
	mayStop, next := make([]bool, len(x.nodes)), slices.Clone(x.stalled)
	for n := range int32(len(x.nodes)) {
		if n >= x.expanded || x.nodes[n].kind != Open {
			next = append(next, n)
		}
	}
	for _, n := range next {
		mayStop[n] = true
	}
	for len(next) > 0 {
		n := next[len(next)-1]
		next = next[:len(next)-1]
		for _, from := range sources[starts[n]:starts[n+1]] {
			if !mayStop[from] {
				mayStop[from], next = true, append(next, from)
			}
		}
	}
	loops := map[Stop]int32{}
	for n := range x.expanded {
		for _, to := range x.edgesOf(n) {
			stop := Stop{Kind: Loop, Place: x.nodes[to].place}
			if (n == 0 || mayStop[n]) && !mayStop[to] && (loops[stop] == 0 || to < loops[stop]) {
				loops[stop] = to
			}
		}
	}
	return loops
}

// Coverage returns what the plays so far have met.
func (x *Search) Coverage() *ink.Coverage { return x.space.Coverage }
