package ink

import "slices"

// draw returns the result to try for a roll. At a roll that it has not made before, it looks whether it has been there by other rolls.
// The turn then goes on from the key, since it now stands for those too.
func (x *Space) draw(d die) int {
	s, t := &x.state, &x.rolls
	if len(s.drawn) == len(t.path) && !t.descend(d, x.keyAtRoll(d)) {
		s.halt(abandoned)
		first, _ := d.after(d.least - 1)
		return first
	}
	step := &t.path[len(s.drawn)]
	if address := s.address; step.key != "" {
		x.key = append(x.key[:0], step.key...)
		x.unpack(s, x.key)
		s.resume()
		s.address, s.steps = address, s.steps+len(step.key)
	}
	return step.result
}

// keyAtRoll returns the key of the turn in hand, or "" if it is not to be merged here.
func (x *Space) keyAtRoll(d die) string {
	s := &x.state
	if len(s.drawn) == 0 || len(s.strings) > 0 || x.isWordy {
		return ""
	}
	s.waiting = append(s.waiting, s.fork(s.at, s.from))
	key := x.Key(s)
	s.waiting = s.waiting[:len(s.waiting)-1]
	// Whether the turn has said DONE decides whether it may run out of content.
	key = append(key, uint8(Bool(slices.Contains(s.out, piece{kind: pieceDone})).n))
	return string(key) + d.dealt
}

func (x *Space) noteSeed() {
	if x.state.turn > 0 {
		x.seeds++
	}
	x.rolls.isReseeded = x.rolls.isReseeded || len(x.state.drawn) > 0
}

// Seeds returns how often the turns so far have met SEED_RANDOM after a choice. They try every roll even so.
func (x *Space) Seeds() int { return x.seeds }

// A rollTree goes through the series of rolls of one turn, depth first. Its nodes are the rolls.
type rollTree struct {
	path      []rollStep
	known     map[string]int
	before    [][]int // by node: those that lead to it
	exits     []int   // the nodes from which the turn can finish with no other roll
	isTooDeep bool
	bytes     int
	// With a seed between two rolls, a cycle may have the same rolls for ever.
	isReseeded, hasCycle bool
}

type rollStep struct {
	die          die
	key          string
	result, node int
}

func (t *rollTree) reset() {
	t.path, t.before, t.exits, t.known, t.isTooDeep = t.path[:0], t.before[:0], t.exits[:0], nil, false
	t.bytes, t.isReseeded, t.hasCycle = 0, false, false
}

// descend adds a roll to the path, unless its key has been met. An empty key is always new.
func (t *rollTree) descend(d die, key string) bool {
	const deepest = 1000
	node, isKnown := t.known[key]
	if t.bytes += 8; !isKnown {
		t.bytes += 80 + len(key)
		node, t.before = len(t.before), append(t.before, nil)
	}
	if len(t.path) > 0 {
		t.before[node] = append(t.before[node], t.path[len(t.path)-1].node)
	}
	t.hasCycle = t.hasCycle || isKnown && slices.ContainsFunc(t.path, func(step rollStep) bool { return step.node == node })
	if t.isTooDeep = len(t.path) >= deepest; isKnown || t.isTooDeep {
		return false
	}
	if key != "" && t.known == nil {
		t.known = map[string]int{}
	}
	if key != "" {
		t.known[key] = node
	}
	first, _ := d.after(d.least - 1)
	t.path = append(t.path, rollStep{d, key, first, node})
	return true
}

func (t *rollTree) exit() {
	if len(t.path) > 0 {
		if node := t.path[len(t.path)-1].node; len(t.exits) == 0 || t.exits[len(t.exits)-1] != node {
			t.exits = append(t.exits, node)
		}
	}
}

// advance goes to the next series, and reports whether there is one.
func (t *rollTree) advance() bool {
	for ; len(t.path) > 0; t.path = t.path[:len(t.path)-1] {
		last := &t.path[len(t.path)-1]
		if next, ok := last.die.after(last.result); ok {
			last.result = next
			return true
		}
	}
	return false
}

// allExit reports whether from every roll some rolls finish the turn, and no seed may keep them from coming.
func (t *rollTree) allExit() bool {
	if t.known == nil {
		return true
	} else if t.isReseeded && t.hasCycle {
		return false
	}
	canExit := make([]bool, len(t.before))
	for next := t.exits; len(next) > 0; {
		node := next[len(next)-1]
		if next = next[:len(next)-1]; !canExit[node] {
			canExit[node], next = true, append(next, t.before[node]...)
		}
	}
	return !slices.Contains(canExit, false)
}
