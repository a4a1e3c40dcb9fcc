package ink

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// A listDef is a LIST of the story.
type listDef struct {
	name  string
	items string
}

type listItem struct {
	name  string
	list  rune
	value int
}

// mostItems keeps the number of every item and list below the surrogates, so that it is a rune.
const mostItems = 0xD800

// listOf returns a list value. Each rune is the number of an item, in the order in which they were added.
func listOf(items string) Value {
	return Value{kind: kindList, n: float64(utf8.RuneCountInString(items)), s: items}
}

// emptyList returns a list that has no items, but knows which LISTs it is of. Each rune is the number of one.
func emptyList(origins string) Value { return Value{kind: kindList, s: origins} }

func (v Value) items() string {
	if v.n == 0 {
		return ""
	}
	return v.s
}

func with(set string, r rune) string {
	if strings.ContainsRune(set, r) {
		return set
	}
	return set + string(r)
}

func filter(set string, keeps func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if keeps(r) {
			return r
		}
		return -1
	}, set)
}

func (st *Story) listNamed(name string) int {
	return slices.IndexFunc(st.lists, func(l listDef) bool { return l.name == name })
}

// Items returns the names of the items of all lists.
func (st *Story) Items() []string {
	names := make([]string, len(st.items))
	for i, item := range st.items {
		names[i] = item.name
	}
	return names
}

func (st *Story) origins(v Value) (origins string) {
	if v.n == 0 {
		return v.s
	}
	for _, r := range v.s {
		origins = with(origins, st.items[r].list)
	}
	return origins
}

// partOf returns some items of a list. If there are none, the result is still of the same LISTs.
func (st *Story) partOf(v Value, items string) Value {
	if items == "" {
		return emptyList(st.origins(v))
	}
	return listOf(items)
}

// inOrder returns a list's items by their values, as they are printed.
func (st *Story) inOrder(v Value) []rune {
	items := []rune(v.items())
	slices.SortFunc(items, func(a, b rune) int {
		x, y := &st.items[a], &st.items[b]
		if x.value != y.value {
			return cmp.Compare(x.value, y.value)
		}
		return cmp.Or(strings.Compare(strings.ToLower(st.lists[x.list].name), strings.ToLower(st.lists[y.list].name)), cmp.Compare(a, b))
	})
	return items
}

func (st *Story) itemNames(v Value) (names []string) {
	for _, r := range st.inOrder(v) {
		names = append(names, st.items[r].name)
	}
	return names
}

// bounds returns the least and the greatest value in a list, or zeros.
func (st *Story) bounds(v Value) (least, greatest int) {
	for i, r := range v.items() {
		if value := st.items[r].value; i == 0 {
			least, greatest = value, value
		} else {
			least, greatest = min(least, value), max(greatest, value)
		}
	}
	return least, greatest
}

// firstWith returns the first of some items that has a value, and whether another has it too.
func (st *Story) firstWith(items string, value int) (first string, isTied bool) {
	found := filter(items, func(r rune) bool { return st.items[r].value == value })
	_, size := utf8.DecodeRuneInString(found)
	return found[:size], size < len(found)
}

func (s *State) listUnary(op op, v Value) Value {
	st := s.story
	s.steps += len(v.s)
	switch op {
	case opNot:
		return Int(int(Bool(v.n == 0).n))
	case opListCount:
		return Int(int(v.n))
	case opListValue:
		_, greatest := st.bounds(v)
		return Int(greatest)
	case opListMin, opListMax:
		value, greatest := st.bounds(v)
		if op == opListMax {
			value = greatest
		}
		first, isTied := st.firstWith(v.items(), value)
		if isTied && s.space != nil && !s.space.isOrdered {
			s.doubt().isOrdered = true // the order in which the items were added decides
		}
		return listOf(first)
	case opListAll, opListInvert:
		all := ""
		for _, list := range st.origins(v) {
			all += st.lists[list].items
		}
		if s.steps += len(all); op == opListInvert {
			all = filter(all, func(r rune) bool { return !strings.ContainsRune(v.items(), r) })
		}
		return listOf(all)
	}
	return s.misuse(op, v)
}

func (s *State) listBinary(op op, a, b Value) Value {
	st := s.story
	s.steps += (len(a.s) + len(b.s)) / 2
	switch {
	case op == opAnd || op == opOr:
		return s.arithmetic(op, Bool(s.isTrue(a)), Bool(s.isTrue(b)))
	case b.kind == kindInt && (op == opAdd || op == opSubtract):
		shifted := ""
		for _, r := range a.items() {
			item := &st.items[r]
			next, _ := st.firstWith(st.lists[item.list].items, int(s.arithmetic(op, Int(item.value), b).n))
			if !strings.Contains(shifted, next) {
				shifted += next
			}
		}
		return listOf(shifted)
	case a.kind != b.kind:
		return s.misuse(op, a, b)
	}
	inA := func(r rune) bool { return strings.ContainsRune(a.items(), r) }
	inB := func(r rune) bool { return strings.ContainsRune(b.items(), r) }
	notInA := func(r rune) bool { return !inA(r) }
	switch op {
	case opAdd:
		return st.partOf(a, a.items()+filter(b.items(), notInA))
	case opSubtract:
		return st.partOf(a, filter(a.items(), func(r rune) bool { return !inB(r) }))
	case opIntersect:
		return listOf(filter(a.items(), inB))
	case opHas, opHasNot:
		return Bool((b.n > 0 && !strings.ContainsFunc(b.s, notInA)) == (op == opHas))
	case opEqual, opUnequal:
		return Bool((a.n == b.n && !strings.ContainsFunc(b.items(), notInA)) == (op == opEqual))
	case opLess, opAtMost:
		a, b = b, a
	case opMore, opAtLeast:
	default:
		return s.misuse(op, a, b)
	}
	leastA, greatestA := st.bounds(a)
	leastB, greatestB := st.bounds(b)
	if a.n == 0 || b.n == 0 {
		return Bool(a.n > 0)
	} else if op == opMore || op == opLess {
		return Bool(leastA > greatestB)
	}
	return Bool(leastA >= leastB && greatestA >= greatestB)
}

func (s *State) listRange(v, from, to Value) Value {
	st := s.story
	if v.kind != kindList {
		return s.misuse(opListRange, v)
	} else if v.n == 0 {
		return emptyList("")
	}
	least, greatest := 0, math.MaxInt
	if from.kind == kindInt {
		least = int(from.n)
	} else if from.kind == kindList {
		least, _ = st.bounds(from)
	}
	if to.kind == kindInt {
		greatest = int(to.n)
	} else if to.kind == kindList && to.n > 0 {
		_, greatest = st.bounds(to)
	}
	s.steps += 4 * len(v.s)
	return st.partOf(v, filter(string(st.inOrder(v)), func(r rune) bool { return least <= st.items[r].value && st.items[r].value <= greatest }))
}

func (s *State) listFromInt(name, value Value) Value {
	list := s.story.listNamed(name.s)
	if list < 0 || value.kind != kindInt {
		s.fail("a list's item is asked for by something other than a whole number")
		return Value{}
	}
	item, _ := s.story.firstWith(s.story.lists[list].items, int(value.n))
	return listOf(item)
}
