package ink

import (
	"fmt"

	"github.com/latch/latch/engine"
)

// A frame is one call of a function or a tunnel. The first of a thread is neither.
type frame struct {
	calls        uint8 // callsFunction or callsTunnel
	isEvaluating bool
	isPartial    bool  // it comes from a search's key, which may have left out some of its temporaries
	back         int32 // the address to return to
	written      int32 // where a function's output starts, or none once it has words
}

// A temp is a temporary variable. Those of a frame follow those of the frames below it.
type temp struct {
	name, frame int32
	value       Value
}

// A fork is a copy of a thread: a choice, or a thread that waits for one that it has started.
type fork struct {
	address       int32 // of the choice, or to go on from
	from          int32 // the container of the instruction before
	frames, temps span  // in the state's stores
	start, own    string
	tags          []string
}

type span struct{ from, to int32 }

// never is what the clock of a container shows until it is visited.
const never = -1

// The limits on one turn, whatever the budget. Memory grows with each.
const (
	mostHops   = 1000
	mostDepth  = 100_000
	mostPieces = 1_000_000
)

// run plays until the story asks for a choice, ends or fails. Every so often it tells spend of its steps.
func (s *State) run(spend func(steps int) error) error {
	const batch = 4096
	s.status, s.steps = running, 0
	for s.status == running {
		s.execute(batch)
		if len(s.frames)+len(s.stack) > mostDepth || len(s.out)+len(s.frameStore)+len(s.tempStore)+len(s.drawn) > mostPieces {
			return s.Endless()
		}
		if err := spend(s.steps); err != nil {
			return err
		}
		s.steps = 0
	}
	return nil
}

// ErrEndless is wrapped by the error of a turn that has been stopped because it does not come to a choice.
var ErrEndless = engine.OverBudget("the story runs on without a choice")

// Endless returns the error for a turn that has been stopped, which says where it was.
func (s *State) Endless() error {
	if place := s.story.Name(s.story.Section(Point(s.address))); place != "" {
		return fmt.Errorf("%w, in %s", ErrEndless, place)
	}
	return ErrEndless
}

// within returns a way to spend that allows a turn so many steps.
func (s *State) within(most int) func(int) error {
	return func(steps int) error {
		if most -= steps; most < 0 {
			return s.Endless()
		}
		return nil
	}
}

func (s *State) execute(steps int) {
	st := s.story
	for ; s.steps < steps && s.status == running; s.steps++ {
		s.at = s.address
		in := &st.code[s.address]
		s.address++
		switch in.op {
		case opNop:
		case opEnter:
			s.visit(in.a, true)
			continue
		case opFall:
			s.fall()
			continue
		case opText:
			if s.top().isEvaluating {
				s.push(st.constants[in.a])
			} else {
				s.write(st.constants[in.a].s)
			}
		case opConstant:
			if s.top().isEvaluating {
				s.push(st.constants[in.a])
			}
		case opItem:
			s.push(st.constants[in.a])
		case opGlue:
			s.glue()
		case opTag:
			s.out = append(s.out, piece{pieceTag, st.constants[in.a].s})
		case opDivert, opDivertGlobal, opDivertTemp:
			s.from = in.in
			if in.flags&conditional == 0 || s.isTrue(s.popAny()) {
				s.divert(in)
			}
		case opExternal:
			s.from = in.in
			s.external(in)
		case opChoice:
			s.offer(in)
		case opGlobal:
			s.push(s.globals[in.a])
		case opTemp:
			if v := s.follow(s.temp(in.a, s.depth())); v != nil {
				s.push(*v)
			} else {
				s.push(Int(0)) // its declaration has been passed over
			}
		case opRef:
			s.refer(in)
		case opSetGlobal:
			s.assign(&s.globals[in.a], s.popAny())
		case opSetTemp:
			s.assign(s.follow(s.temp(in.a, s.depth())), s.popAny())
		case opDeclare:
			s.declare(in.a, s.popAny())
		case opCount:
			s.push(s.count(in.a))
		case opVisit:
			if !s.passOver(in) {
				index := s.count(in.in)
				index.n--
				s.push(index)
			}
		case opTurnsSince, opReadCount:
			s.push(s.countOf(in.op, s.pop()))
		case opTurns:
			s.push(s.counter(0))
		case opChoiceCount:
			s.push(Int(len(s.choices)))
		case opBeginEval, opEndEval:
			s.top().isEvaluating = in.op == opBeginEval
		case opOut:
			if len(s.stack) > 0 {
				s.print(s.popAny())
			}
		case opPop:
			s.stack = s.stack[:max(0, len(s.stack)-1)]
		case opDup:
			v := s.popAny()
			s.stack = append(s.stack, v, v)
		case opReturn:
			s.leave(callsFunction)
			continue
		case opTunnelReturn:
			onwards := s.pop()
			if s.leave(callsTunnel); onwards.kind != kindVoid {
				s.jumpTo(onwards)
			}
			continue
		case opBeginString:
			s.strings, s.top().isEvaluating = append(s.strings, int32(len(s.out))), false
			s.out = append(s.out, piece{kind: pieceBeginString})
		case opEndString:
			s.endString()
		case opBeginTag:
			s.out = append(s.out, piece{kind: pieceBeginTag})
		case opEndTag:
			s.endTag()
		case opRandom, opListRandom, opShuffle, opSeedRandom:
			s.chance(in)
		case opListFromInt:
			value := s.pop()
			s.push(s.listFromInt(s.pop(), value))
		case opListRange:
			to, from := s.pop(), s.pop()
			s.push(s.listRange(s.pop(), from, to))
		case opThread:
			s.waiting = append(s.waiting, s.fork(s.address+1, in.in))
		case opDone:
			if !s.resume() {
				s.stop(true)
			}
			continue
		case opEnd:
			s.halt(ended)
		default:
			if b := s.popAny(); in.op < opAdd {
				s.push(s.unary(in.op, b))
			} else {
				s.push(s.binary(in.op, s.popAny(), b))
			}
		}
		s.from = in.in
	}
}

// halt stops the turn, unless something else has.
func (s *State) halt(why status) {
	if s.status == running {
		s.status = why
	}
}

func (s *State) fail(message string) {
	if s.status == running {
		s.status, s.fault = failed, message
	}
}

func (s *State) top() *frame  { return &s.frames[len(s.frames)-1] }
func (s *State) depth() int32 { return int32(len(s.frames) - 1) }
func (s *State) push(v Value) { s.stack = append(s.stack, v) }

// pop takes a value from the stack, all of which matters.
func (s *State) pop() Value { return s.exact(s.popAny()) }

// popAny is like pop, but in a search the value may be inexact.
func (s *State) popAny() Value {
	if len(s.stack) == 0 {
		s.fail("a value is missing, as when a knot is given too few arguments")
		return Value{}
	}
	v := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	return v
}

func (s *State) print(v Value) {
	if v.isInexact() {
		s.leaveOut(v)
	} else if v.kind != kindVoid {
		text := s.story.text(v)
		s.steps += len(text) / 4
		s.write(text)
	}
}

// isUnasked reports whether a container may be a label that the story never asks about. That has no flags, but is counted for scripts as if it had.
func (c *container) isUnasked(id int32) bool { return c.flags == 0 && c.section != id }

func (s *State) visit(id int32, isAtStart bool) {
	c := &s.story.containers[id]
	if !isAtStart && (c.flags&countsAtStart != 0 || c.isUnasked(id)) {
		return
	}
	if c.count != none {
		s.tick(c.count)
	}
	if c.turn != none {
		s.counters[c.turn] = 0
	}
	if s.coverage != nil {
		s.coverage.entered[id] = true
	}
}

// jump goes to a target, and counts a visit to each container that it enters from outside.
func (s *State) jump(t *target) {
	st := s.story
	s.address = t.address
	for id, isAtStart := t.around, t.isStart; id != none; {
		c := &st.containers[id]
		if st.holds(id, s.from) && c.flags&countsAtStart == 0 {
			if c.isUnasked(id) {
				s.visit(id, isAtStart)
			}
			break
		}
		s.visit(id, isAtStart)
		id, isAtStart = c.parent, isAtStart && c.isFirst
	}
	s.noteDivert()
}

func (s *State) jumpTo(v Value) {
	if s.exact(v).kind != kindTarget {
		s.fail("a divert goes through a variable that holds no divert target")
	} else if t := &s.story.targets[int(v.n)]; s.status != running {
		return
	} else if !t.byName {
		s.jump(t)
	} else {
		s.address = s.story.throughVariable(t)
		s.noteDivert()
	}
}

func (s *State) call(calls uint8) {
	if calls != 0 {
		s.frames = append(s.frames, frame{calls: calls, back: s.address, written: int32(len(s.out))})
	}
}

func (s *State) divert(in *instr) {
	var v Value
	if in.op == opDivertGlobal {
		v = s.globals[in.a]
	} else if in.op == opDivertTemp {
		if variable := s.follow(s.temp(in.a, s.depth())); variable != nil {
			v = *variable
		}
	}
	if s.call(in.flags & (callsFunction | callsTunnel)); in.op == opDivert {
		s.jump(&s.story.targets[in.a])
	} else {
		s.jumpTo(v)
	}
}

// leave returns from a function or a tunnel.
func (s *State) leave(calls uint8) {
	top := *s.top()
	switch {
	case top.calls == calls:
	case calls == callsTunnel:
		s.fail("->-> is met outside a tunnel")
		return
	default:
		s.fail("~ return is met outside a function")
		return
	}
	if calls == callsFunction {
		s.trimFunction(top.written)
	}
	s.frames, s.address, s.from = s.frames[:len(s.frames)-1], top.back, s.story.code[top.back-1].in
	for len(s.temps) > 0 && s.temps[len(s.temps)-1].frame > s.depth() {
		s.temps = s.temps[:len(s.temps)-1]
	}
}

func (s *State) fall() {
	if s.top().calls == callsFunction {
		if s.leave(callsFunction); s.top().isEvaluating {
			s.push(Value{})
		}
	} else if !s.resume() {
		s.stop(false)
	}
}
