package ink

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/latch/latch/internal/base/bitset"
)

// A layout says which slots some keys have.
type layout struct {
	id                int
	globals, counters []kept
	temps             bitset.Set[slot] // by name
}

// An outlook is what is known of the states that go on from the same blocks.
type outlook struct {
	counters []kept // that may be read, if no choice is spent
	layouts  map[string]*layout
}

func appendInt[T int | int32](key []byte, n T) []byte { return binary.AppendUvarint(key, uint64(n)) }

// layoutFor returns what is worth keeping of a state that goes on from some blocks. It sorts them.
func (x *Space) layoutFor(s *State, roots []int32) *layout {
	slices.Sort(roots)
	name := x.name[:0]
	for _, b := range roots {
		name = appendInt(name, b)
	}
	first, o := s.story.counterSlot(0), x.outlooks[string(name)]
	if o == nil {
		all, work := x.flow.readsFrom(roots, func(slot) bool { return false }, &x.precision)
		o = &outlook{layouts: map[string]*layout{"": x.layoutOf(all)}}
		x.outlooks[string(name)], o.counters = o, o.layouts[""].counters
		x.work, x.cached = x.work+work, x.cached+400
	}
	isSpent := func(of slot) bool { return s.counters[of-first] > 0 && s.counters[of-first]&countUnknown == 0 }
	name = name[:0]
	for i, k := range o.counters {
		if x.isGuard[k.slot] && isSpent(k.slot) {
			name = appendInt(name, i)
		}
	}
	l := o.layouts[string(name)]
	if x.name = name; l == nil {
		all, work := x.flow.readsFrom(roots, isSpent, &x.precision)
		l = x.layoutOf(all)
		o.layouts[string(name)], x.work, x.cached = l, x.work+work, x.cached+64+len(name)
	}
	return l
}

// layoutOf returns the one layout that has some slots.
func (x *Space) layoutOf(all []kept) *layout {
	st := x.start.story
	name := make([]byte, 0, 4*len(all))
	for _, k := range all {
		name = appendInt(appendInt(name, k.slot), k.cap)
	}
	l := x.layoutsByName[string(name)]
	if l != nil {
		return l
	}
	l = &layout{id: len(x.layouts), temps: bitset.New[slot](len(st.names))}
	globals := 0
	for i, k := range all {
		if k.slot < st.tempSlot(0) {
			globals++
		} else if k.slot < st.counterSlot(0) {
			l.temps.Add(k.slot - st.tempSlot(0))
		} else {
			l.counters = all[i:]
			break
		}
	}
	l.globals, x.layouts, x.layoutsByName[string(name)] = all[:globals], append(x.layouts, l), l
	x.bytes += 200 + len(name) + 8*cap(all)
	return l
}

// chooseLayout starts from the addresses that a state holds, and adds those in the variables that turn out to be live.
func (x *Space) chooseLayout(s *State) *layout {
	st, roots := s.story, x.roots[:0]
	add := func(address int32) {
		if b := x.flow.blockAt[address]; !slices.Contains(roots, b) {
			roots = append(roots, b)
		}
	}
	addTarget := func(v *Value) {
		if v.kind == kindTarget {
			add(st.throughVariable(&st.targets[int(v.n)]))
		}
	}
	for i := range s.choices {
		add(st.targets[st.code[s.choices[i].address].a].address)
	}
	for i := range s.waiting {
		add(s.waiting[i].address)
	}
	for i := range s.frameStore {
		if s.frameStore[i].calls != 0 {
			add(s.frameStore[i].back)
		}
	}
	for i := range s.stack {
		addTarget(&s.stack[i])
	}
	for {
		l, known := x.layoutFor(s, roots), len(roots)
		for _, k := range l.globals {
			addTarget(&s.globals[k.slot])
		}
		for i := range s.tempStore {
			if l.temps.Has(s.tempStore[i].name) {
				addTarget(&s.tempStore[i].value)
			}
		}
		if x.roots = roots; len(roots) == known {
			return l
		}
	}
}

// Key returns the key of a state that waits for a choice. It is good until the next call.
func (x *Space) Key(s *State) []byte {
	const mostCached = 32 << 20
	if x.cached > mostCached {
		x.outlooks, x.cached = map[string]*outlook{}, 0
	}
	l, first := x.chooseLayout(s), s.story.counterSlot(0)
	key := appendInt(x.key[:0], l.id)
	for _, k := range l.globals {
		v := s.globals[k.slot]
		period := x.periods[k.slot]
		if v.n >= float64(k.cap) && v.n <= mostCount && (v.kind == kindInt || v.kind == kindAtLeast && v.period%period == 0) {
			v = Value{kind: kindAtLeast, of: k.slot, period: period, n: float64(k.cap + (int32(v.n)-k.cap)%int32(period))}
		}
		key = x.appendValue(key, v)
	}
	for _, k := range l.counters {
		n := s.counters[k.slot-first]
		var code int32
		if count := n & mostCount; n == never {
			code = 1
		} else if n&countUnknown != 0 {
			code = 0
		} else if count >= k.cap {
			code = 2*(k.cap+(count-k.cap)%int32(x.periods[k.slot])) + 3
		} else {
			code = 2*count + 2 + n/countAtLeast
		}
		key = appendInt(key, code)
	}
	key = appendInt(key, len(s.stack))
	for _, v := range s.stack {
		key = x.appendValue(key, v)
	}
	for _, forks := range [...][]fork{s.choices, s.waiting} {
		key = appendInt(key, len(forks))
		for i := range forks {
			key = x.appendFork(key, s, &forks[i], l)
		}
	}
	x.key, x.work = key, x.work+len(key)
	return key
}

func (x *Space) appendFork(key []byte, s *State, f *fork, l *layout) []byte {
	key = appendInt(appendInt(appendInt(key, f.address), f.from+1), f.frames.to-f.frames.from)
	for _, frame := range s.framesOf(f) {
		if key = append(key, frame.calls|uint8(Bool(frame.isEvaluating).n)); frame.calls != 0 {
			key = appendInt(key, frame.back)
		}
	}
	temps := x.temps[:0]
	for _, t := range s.tempsOf(f) {
		if l.temps.Has(t.name) {
			temps = append(temps, t)
		}
	}
	slices.SortFunc(temps, func(a, b temp) int { return cmp.Or(cmp.Compare(a.frame, b.frame), cmp.Compare(a.name, b.name)) })
	x.temps, key = temps, appendInt(key, len(temps))
	for _, t := range temps {
		key = x.appendValue(appendInt(appendInt(key, t.name), t.frame), t.value)
	}
	return key
}

// hasFraction marks the kind of a value whose number is written in full.
const hasFraction = 0x80

func (x *Space) appendValue(key []byte, v Value) []byte {
	if whole := int32(v.n); float64(whole) == v.n && (v.n != 0 || !math.Signbit(v.n)) {
		key = binary.AppendVarint(append(key, byte(v.kind)), int64(whole))
	} else {
		key = binary.LittleEndian.AppendUint64(append(key, byte(v.kind)|hasFraction), math.Float64bits(v.n))
	}
	switch v.kind {
	case kindRef, kindAtLeast, kindUnknown:
		return appendInt(appendInt(key, v.of+1), int(v.period))
	case kindList:
		if !x.isOrdered {
			x.runes = x.runes[:0]
			for _, r := range v.s {
				x.runes = append(x.runes, r)
			}
			if !slices.IsSorted(x.runes) {
				slices.Sort(x.runes)
				v.s = string(x.runes)
			}
		}
		fallthrough
	case kindString, kindTag:
		return append(appendInt(key, len(v.s)), v.s...)
	}
	return key
}

// A keyReader has the rest of a key.
type keyReader []byte

func (r *keyReader) int() int32 {
	n, size := binary.Uvarint(*r)
	*r = (*r)[size:]
	return int32(n)
}

func (r *keyReader) bytes(n int32) (taken []byte) {
	taken, *r = (*r)[:n], (*r)[n:]
	return taken
}

func (r *keyReader) value() Value {
	head := r.bytes(1)[0]
	v := Value{kind: kind(head &^ hasFraction)}
	if head&hasFraction != 0 {
		v.n = math.Float64frombits(binary.LittleEndian.Uint64(r.bytes(8)))
	} else {
		n, size := binary.Varint(*r)
		v.n, *r = float64(n), (*r)[size:]
	}
	switch v.kind {
	case kindRef, kindAtLeast, kindUnknown:
		v.of, v.period = r.int()-1, uint16(r.int())
	case kindList, kindString, kindTag:
		v.s = string(r.bytes(r.int()))
	}
	return v
}

// unpack gives a state the variables, the stack and the forks of a key, with all that the key has left out unknown.
func (x *Space) unpack(s *State, key keyReader) {
	copy(s.globals, x.blank.globals)
	copy(s.counters, x.blank.counters)
	s.stack, s.frameStore, s.tempStore = s.stack[:0], s.frameStore[:0], s.tempStore[:0]
	l, first := x.layouts[key.int()], s.story.counterSlot(0)
	for _, k := range l.globals {
		s.globals[k.slot] = key.value()
	}
	for _, k := range l.counters {
		if code := key.int(); code == 1 {
			s.counters[k.slot-first] = never
		} else if code > 1 {
			s.counters[k.slot-first] = code/2 - 1 + code%2*countAtLeast
		}
	}
	for range key.int() {
		s.push(key.value())
	}
	s.choices = key.forks(s, s.choices[:0])
	s.waiting = key.forks(s, s.waiting[:0])
}

// forks uses the state's running thread to build them.
func (r *keyReader) forks(s *State, forks []fork) []fork {
	for range r.int() {
		address, from := r.int(), r.int()-1
		s.frames, s.temps = s.frames[:0], s.temps[:0]
		for range r.int() {
			bits := r.bytes(1)[0]
			f := frame{calls: bits &^ 1, isEvaluating: bits&1 != 0, isPartial: true}
			if f.calls != 0 {
				f.back = r.int()
			}
			s.frames = append(s.frames, f)
		}
		for range r.int() {
			s.temps = append(s.temps, temp{r.int(), r.int(), r.value()})
		}
		forks = append(forks, s.fork(address, from))
	}
	return forks
}
