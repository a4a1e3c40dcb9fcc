package ink

import (
	"slices"

	"github.com/latch/latch/internal/base/bitset"
)

// A flow is the control-flow graph of a story, with what each block reads and writes. It tells a [Space] what
// is worth keeping of a state. No proof rests on it: where it is wrong, the search finds out and starts again.
type flow struct {
	story   *Story
	blockAt []int32 // by address
	blocks  [][]event
	live    []bitset.Set[slot] // by block: the variables that may be read before they are written
	periods []uint16           // by slot
	// asksByTarget says that TURNS_SINCE or READ_COUNT is given a target that is no constant.
	asksByTarget bool
}

// An event is one thing that a block does.
type event struct {
	does action
	slot slot  // for a branch, the count of the once-only choice that it takes, or none
	n    int32 // the cap that a read needs, or the block that a branch leads to
}

type action uint8

const (
	reads action = iota
	writes
	branches
)

// newFlow takes a call, a thread and a choice as branches that also go on, and a divert target as a branch from
// where it is named. So a return and a divert through a variable need no edges.
func newFlow(start *State, p *precision) *flow {
	st := start.story
	f := &flow{story: st, blockAt: make([]int32, len(st.code)), periods: p.periods}
	isLeader := make([]bool, len(st.code)+2)
	for i := range st.targets {
		isLeader[st.targets[i].address], isLeader[st.throughVariable(&st.targets[i])] = true, true
	}
	for address, in := range st.code {
		switch in.op {
		case opRandom, opListRandom, opShuffle, opExternal:
			isLeader[address], isLeader[address+1] = true, true
		case opTurnsSince, opReadCount:
			f.asksByTarget = f.asksByTarget || address == 0 || st.code[address-1].op != opConstant
		case opDivert, opDivertGlobal, opDivertTemp, opFall, opReturn, opTunnelReturn, opDone, opEnd:
			isLeader[address+1] = true
		}
	}
	for address := range st.code {
		if address == 0 || isLeader[address] {
			f.blocks = append(f.blocks, nil)
		}
		f.blockAt[address] = int32(len(f.blocks) - 1)
	}
	for address := range int32(len(st.code)) {
		if goesOn := f.addEvents(address, start, p); goesOn && isLeader[address+1] {
			f.branch(address, address+1, none)
		}
	}
	return f
}

func (f *flow) add(address int32, e event) {
	f.blocks[f.blockAt[address]] = append(f.blocks[f.blockAt[address]], e)
}

func (f *flow) branch(address, to int32, guard slot) {
	f.add(address, event{branches, guard, f.blockAt[to]})
}

// addEvents notes what an instruction does, and reports whether play can come to the next.
func (f *flow) addEvents(address int32, start *State, p *precision) (goesOn bool) {
	st, in := f.story, f.story.code[address]
	read := func(of slot, limit int32) { f.add(address, event{reads, of, limit}) }
	readFor := func(of slot, user, otherwise int32) {
		if limit, isRead := f.capFor(of, user, otherwise, p.isWordy); isRead {
			read(of, limit)
		}
	}
	readCounter := func(counter, user int32) {
		if counter != none {
			readFor(st.counterSlot(counter), user, 1)
		}
	}
	switch in.op {
	case opFall, opReturn, opTunnelReturn, opDone, opEnd:
		return false
	case opDivert, opDivertGlobal, opDivertTemp:
		if in.op == opDivert {
			f.branch(address, st.targets[in.a].address, none)
		} else if in.op == opDivertGlobal {
			read(in.a, uncapped)
		} else {
			read(st.tempSlot(in.a), uncapped)
		}
		return in.flags != 0 || address > 0 && st.code[address-1].op == opThread
	case opExternal:
		if len(start.setup.Externals[st.names[in.a]]) == 0 {
			f.branch(address, st.targets[in.b].address, none)
		}
	case opChoice:
		guard := slot(none)
		if count := st.containers[in.b].count; in.flags&onceOnly != 0 && count != none {
			guard = st.counterSlot(count)
			read(guard, 1)
		}
		f.branch(address, st.targets[in.a].address, guard)
	case opConstant:
		if v := st.constants[in.a]; v.kind == kindTarget {
			t, next := &st.targets[int(v.n)], st.code[address+1].op
			if next != opTurnsSince && next != opReadCount {
				f.branch(address, st.throughVariable(t), none)
			}
			if t.named == none {
				break
			}
			if c := &st.containers[t.named]; next == opTurnsSince {
				readCounter(c.turn, address+2)
			} else if next == opReadCount {
				readCounter(c.count, address+2)
			} else if f.asksByTarget && c.turn != none {
				read(st.counterSlot(c.turn), 1)
				readCounter(c.count, address)
			}
		}
	case opGlobal:
		readFor(in.a, address+1, uncapped)
	case opTemp, opSetTemp:
		read(st.tempSlot(in.a), uncapped)
	case opRef:
		if in.b != none {
			read(in.b, uncapped)
		} else {
			read(st.tempSlot(in.a), uncapped)
		}
	case opSetGlobal:
		if start.globals[in.a].kind == kindList { // an empty list takes its LISTs from the one before
			read(in.a, uncapped)
		} else {
			f.add(address, event{writes, in.a, 0})
		}
	case opDeclare:
		f.add(address, event{writes, st.tempSlot(in.a), 0})
	case opCount:
		readCounter(st.containers[in.a].count, address+1)
	case opTurns:
		readCounter(0, address+1)
	case opVisit:
		count := st.containers[in.in].count
		if p.passesOver(st, &in) {
			f.branch(address, in.b, none)
			return false
		} else if count != none {
			if limit, isRead := f.capFor(st.counterSlot(count), address+1, 1, true); isRead {
				read(st.counterSlot(count), limit+1) // the index is one less than the count
			}
		}
	case opShuffle:
		read(in.a, uncapped)
	}
	return true
}

// capFor returns how far a number must be counted for the sake of the instructions that take it, which start at an address.
func (f *flow) capFor(of slot, user, otherwise int32, isWordy bool) (limit int32, isRead bool) {
	code := f.story.code
	switch in := code[user]; {
	case in.op == opOut && !isWordy:
		return 0, false
	case in.op == opNot, in.op == opAnd, in.op == opOr, in.op == opEndEval && code[user+1].flags&conditional != 0:
		return 1, true
	case in.op != opConstant || f.story.constants[in.a].kind != kindInt:
		return otherwise, true
	}
	n := f.story.constants[code[user].a].n
	switch next := code[user+1].op; {
	case n > longestPeriod:
	case next == opShuffle:
		return 0, false
	case next == opMin, next == opLess, next == opAtLeast:
		return int32(max(n, 0)), true
	case next >= opEqual:
		return int32(max(n+1, 0)), true
	case next == opModulo && n > 0:
		f.periods[of] = lcm(f.periods[of], n)
		return 0, true
	case next == opAdd && n >= 0:
		if set := code[user+2:]; set[0].op == opSetGlobal && set[0].a == of || set[0].op == opEndEval && set[1].op == opSetGlobal && set[1].a == of {
			return 0, true
		}
	}
	return otherwise, true
}

// findLive works out the live variables of every block, and returns the work that this took.
func (f *flow) findLive() (work int) {
	variables := f.story.counterSlot(0)
	f.live = make([]bitset.Set[slot], len(f.blocks))
	for b := range f.live {
		f.live[b] = bitset.New[slot](int(variables))
	}
	live := bitset.New[slot](int(variables))
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for b, events := range slices.Backward(f.blocks) {
			clear(live)
			for _, e := range slices.Backward(events) {
				if e.does == branches {
					live.AddAll(f.live[e.n])
				} else if e.slot < variables {
					live.Put(e.slot, e.does == reads)
				}
			}
			if work += 1 + len(events); !f.live[b].Covers(live) {
				f.live[b].AddAll(live)
				hasGrown = true
			}
		}
	}
	return work
}

// A kept is a slot that a key has, and the number from which its values count as one.
type kept struct {
	slot slot
	cap  int32
}

// readsFrom returns the slots that may be read once play goes on from some blocks, in order.
// It takes no once-only choice that is spent, which is why a part of a hub that is done with is forgotten.
func (f *flow) readsFrom(roots []int32, isSpent func(slot) bool, p *precision) (all []kept, work int) {
	variables := f.story.counterSlot(0)
	live, isRead, isSeen := bitset.New[slot](int(variables)), bitset.New[slot](len(p.floors)), bitset.New[int32](len(f.blocks))
	caps, next := slices.Clone(p.floors), slices.Clone(roots)
	for _, b := range roots {
		live.AddAll(f.live[b])
		isSeen.Add(b)
	}
	for len(next) > 0 {
		events := f.blocks[next[len(next)-1]]
		next, work = next[:len(next)-1], work+len(events)
		for _, e := range events {
			if e.does == reads && (e.slot >= variables || live.Has(e.slot)) {
				isRead.Add(e.slot)
				caps[e.slot] = max(caps[e.slot], e.n)
			} else if e.does == branches && (e.slot == none || !isSpent(e.slot)) && isSeen.Insert(e.n) {
				next = append(next, e.n)
			}
		}
	}
	for of, isKept := range p.isKept {
		if isKept || isRead.Has(slot(of)) {
			all = append(all, kept{slot(of), caps[of]})
		}
	}
	return all, work + len(caps)/4
}
