package ink

func (s *State) findTemp(name, frame int32) *Value {
	for i := len(s.temps) - 1; i >= 0 && s.temps[i].frame >= frame; i-- {
		if t := &s.temps[i]; t.name == name && t.frame == frame {
			return &t.value
		}
	}
	return nil
}

// temp returns a temporary variable, or nil if a frame has none of that name.
func (s *State) temp(name, frame int32) *Value {
	v := s.findTemp(name, frame)
	if v == nil && frame <= s.depth() {
		s.exact(s.missing(name, frame))
	}
	return v
}

// follow returns the variable that a reference is to, or else the variable itself. It is nil if there is none.
func (s *State) follow(v *Value) *Value {
	for hops := 0; v != nil && v.kind == kindRef; hops++ {
		if hops > mostHops {
			s.fail("a ref parameter refers to itself")
			return nil
		} else if v.of == none {
			return &s.globals[int(v.n)]
		}
		s.steps += len(s.temps) / 8
		v = s.temp(int32(v.n), v.of)
	}
	return v
}

func (s *State) refer(in *instr) {
	if in.b != none {
		s.push(Value{kind: kindRef, of: none, n: float64(in.b)})
	} else if v := s.temp(in.a, s.depth()); v != nil && v.kind == kindRef {
		s.push(*v)
	} else {
		s.push(Value{kind: kindRef, of: s.depth(), n: float64(in.a)})
	}
}

func (s *State) assign(variable *Value, v Value) {
	if variable == nil {
		s.fail("a temporary variable is set before it is declared")
	} else if v.kind == kindRef {
		s.fail("a reference is stored in a variable")
	} else {
		*variable = s.inPlaceOf(*variable, v)
	}
}

// inPlaceOf returns what a variable holds once it is given a value. A list that is emptied stays of the same LISTs.
func (s *State) inPlaceOf(old, v Value) Value {
	if v.kind == kindList && v.n == 0 && old.kind != kindAtLeast && s.exact(old).kind == kindList {
		v.s = s.story.origins(old)
	}
	return v
}

func (s *State) declare(name int32, v Value) {
	if variable := s.findTemp(name, s.depth()); variable != nil {
		*variable = s.inPlaceOf(*variable, v)
	} else {
		s.temps = append(s.temps, temp{name, s.depth(), s.inPlaceOf(s.missing(name, s.depth()), v)})
	}
}

func (s *State) count(id int32) Value {
	c := &s.story.containers[id]
	if c.flags&countsVisits == 0 {
		s.fail("a read count is asked for that the compiler has not kept")
		return Value{}
	}
	return s.counter(c.count)
}

func (s *State) countOf(op op, v Value) Value {
	if v.kind != kindTarget {
		s.fail("TURNS_SINCE or READ_COUNT is given something other than a divert target")
		return Value{}
	}
	switch id := s.story.targets[int(v.n)].named; {
	case op == opReadCount && id == none:
		return Int(0)
	case op == opReadCount:
		return s.count(id)
	case id != none && s.story.containers[id].turn == none:
		s.fail("TURNS_SINCE is asked about a place whose turns the compiler has not kept")
	case id != none:
		return s.counter(s.story.containers[id].turn)
	}
	return Int(never)
}

// tick adds one to a counter.
func (s *State) tick(i int32) {
	if s.counters[i]&mostCount != mostCount { // which also leaves never as it is
		s.counters[i]++
	}
}
