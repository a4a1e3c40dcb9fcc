package ink

import "slices"

func (s *State) fork(address, from int32) fork {
	f := fork{address: address, from: from}
	f.frames.from, f.temps.from = int32(len(s.frameStore)), int32(len(s.tempStore))
	s.frameStore, s.tempStore = append(s.frameStore, s.frames...), append(s.tempStore, s.temps...)
	f.frames.to, f.temps.to = int32(len(s.frameStore)), int32(len(s.tempStore))
	s.steps += len(s.frames) + len(s.temps)
	return f
}

func (s *State) framesOf(f *fork) []frame { return s.frameStore[f.frames.from:f.frames.to] }
func (s *State) tempsOf(f *fork) []temp   { return s.tempStore[f.temps.from:f.temps.to] }

func (s *State) switchTo(f *fork) {
	s.frames, s.temps = append(s.frames[:0], s.framesOf(f)...), append(s.temps[:0], s.tempsOf(f)...)
	s.address, s.from = f.address, f.from
}

// resume goes back to the thread that has started this one, and reports whether there is one.
func (s *State) resume() bool {
	if len(s.waiting) == 0 {
		return false
	}
	s.switchTo(&s.waiting[len(s.waiting)-1])
	s.waiting = s.waiting[:len(s.waiting)-1]
	return true
}

func (s *State) offer(in *instr) {
	isShown := in.flags&conditional == 0 || s.isTrue(s.popAny())
	var tags []string
	text := func(flag uint8) string {
		if in.flags&flag == 0 {
			return ""
		}
		text := s.popAny().s
		for len(s.stack) > 0 && s.stack[len(s.stack)-1].kind == kindTag {
			tags = append(tags, s.pop().s)
		}
		return text
	}
	own, start := text(hasOwnText), text(hasStartText)
	if isSpent := in.flags&onceOnly != 0 && s.isTrue(s.count(in.b)); isShown && !isSpent {
		f := s.fork(s.at, s.from)
		slices.Reverse(tags)
		f.start, f.own, f.tags = start, own, tags
		s.choices = append(s.choices, f)
	}
}

// stop is for when no thread has anything left to do.
func (s *State) stop(isDone bool) {
	isFallback := func(f fork) bool { return s.story.IsFallback(Point(f.address)) }
	switch {
	case slices.ContainsFunc(s.choices, func(f fork) bool { return !isFallback(f) }):
		s.status, s.choices = choosing, slices.DeleteFunc(s.choices, isFallback)
		s.noteOffers(s.choices)
	case len(s.choices) > 0:
		if isDone {
			s.out = append(s.out, piece{kind: pieceDone})
		}
		s.noteOffers(s.choices[:1])
		s.take(0)
	case isDone || s.isExcused():
		s.halt(ended)
	case s.top().calls == callsTunnel:
		s.fail("a tunnel reaches its end with no ->->")
	default:
		s.fail("the story runs out of content")
	}
}

// take goes to a choice's content.
func (s *State) take(i int) {
	in := &s.story.code[s.choices[i].address]
	s.switchTo(&s.choices[i])
	s.choices, s.frameStore, s.tempStore = s.choices[:0], s.frameStore[:0], s.tempStore[:0]
	s.jump(&s.story.targets[in.a])
}
