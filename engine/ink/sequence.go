package ink

// passOver skips a sequence that only picks some text, if the search can do without that, and reports whether it has.
func (s *State) passOver(in *instr) bool {
	if s.space == nil || !s.space.passesOver(s.story, in) {
		return false
	}
	s.leaveOut(Value{kind: kindUnknown, of: s.story.counterSlot(s.story.containers[in.in].count)})
	s.address, s.top().isEvaluating = in.b, false
	return true
}

// passesOver reports whether a search skips the sequence that an opVisit or an opShuffle belongs to.
func (p *precision) passesOver(st *Story, in *instr) bool {
	return in.b != 0 && !p.isWordy && !p.isKept[st.counterSlot(st.containers[in.in].count)]
}

// markPlainSequences finds the sequences whose parts are all plain text.
func (st *Story) markPlainSequences() {
	for address, in := range st.code {
		if in.op == opVisit && address > 0 && st.code[address-1].op == opBeginEval && st.containers[in.in].flags&countsVisits != 0 {
			end := st.plainEnd(int32(address))
			for at := int32(address); at < end; at++ {
				if op := st.code[at].op; op == opVisit || op == opShuffle {
					st.code[at].b = end
				}
			}
		}
	}
}

// plainEnd returns the last address of a sequence if it has exactly the form that the compiler gives it, each index that
// it can come to has a part, and each part only writes text. Else it returns 0. Such a sequence cannot fail, leaves the
// stack as it was, and changes nothing but the text and its own shuffle.
func (st *Story) plainEnd(visit int32) int32 {
	id := st.code[visit].in
	at, end := visit+1, st.containers[id].end-1
	var n int // the last constant
	match := func(ops ...op) bool {
		for i, op := range ops {
			if next := at + int32(i); next > end || st.code[next].op != op || op == opConstant && st.constants[st.code[next].a].kind != kindInt {
				return false
			} else if op == opDivert && st.code[next].flags != conditional {
				return false
			}
		}
		for range ops {
			if in := st.code[at]; in.op == opConstant {
				n = int(st.constants[in.a].n)
			}
			at++
		}
		return true
	}
	parts := 0
	if match(opConstant, opMin) {
		parts = n + 1
		if match(opDup, opConstant, opEqual, opDivert, opConstant, opShuffle, opNop) &&
			(st.targets[st.code[at-4].a].address != at-1 || st.targets[st.code[at-4].a].around != id || n < 1 || n > parts) {
			return 0
		}
	} else if match(opConstant, opModulo) || match(opConstant, opShuffle) {
		parts = n
	}
	if parts < 1 || parts > longestPeriod || !match(opEndEval) {
		return 0
	}
	for i := range parts {
		if !match(opBeginEval, opDup, opConstant, opEqual, opEndEval, opDivert) || n != i || !st.isPlainPart(&st.targets[st.code[at-1].a], id, end) {
			return 0
		}
	}
	if at != end || st.code[end].op != opNop {
		return 0
	}
	return end
}

func (st *Story) isPlainPart(t *target, sequence, end int32) bool {
	if t.around == none || st.containers[t.around].parent != sequence || st.code[t.address].op != opPop || st.containers[t.around].flags != 0 || st.isLabel(t.around) {
		return false
	}
	at := t.address + 1
	for st.code[at].op == opText || st.code[at].op == opGlue {
		at++
	}
	last := st.code[at]
	return last.op == opDivert && last.flags == 0 && st.targets[last.a].address == end && st.targets[last.a].around == sequence
}
