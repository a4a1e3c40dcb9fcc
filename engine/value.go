package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/internal/base/name"
)

// A Fact is one named part of a state, such as "at" or "room 3".
type Fact struct {
	Name  string
	Value Value
}

// Kind is the type of a [Value].
type Kind int8

// The kinds of value.
const (
	KindNone Kind = iota
	KindBool
	KindNumber
	KindWord // a name, or any other text
	KindCell
	KindList
)

// A Value is what a fact holds. The zero Value is none.
type Value struct {
	kind Kind
	a, b int
	word string
	list []string
}

// Bool returns true or false as a value.
func Bool(b bool) Value {
	if b {
		return Value{kind: KindBool, a: 1}
	}
	return Value{kind: KindBool}
}

// Number returns a number as a value.
func Number(n int) Value { return Value{kind: KindNumber, a: n} }

// Word returns a name or a text as a value.
func Word(s string) Value { return Value{kind: KindWord, word: s} }

// Cell returns a place on a grid as a value.
func Cell(row, column int) Value { return Value{kind: KindCell, a: row, b: column} }

// List returns names as a value, in their order. It keeps the slice.
func List(names ...string) Value { return Value{kind: KindList, list: names} }

// Sorted returns names as a list whose order means nothing. It sorts and keeps the slice.
func Sorted(names ...string) Value {
	type keyed struct{ key, name string } // folding a name costs far more than comparing two
	all := make([]keyed, len(names))
	for i, s := range names {
		all[i] = keyed{name.Key(s), s}
	}
	slices.SortFunc(all, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	for i, k := range all {
		names[i] = k.name
	}
	return List(names...)
}

// Kind returns the value's type.
func (v Value) Kind() Kind { return v.kind }

// Bool reports whether the value is true.
func (v Value) Bool() bool { return v.kind == KindBool && v.a != 0 }

// Number returns a number's value.
func (v Value) Number() int { return v.a }

// Word returns a word's text.
func (v Value) Word() string { return v.word }

// Cell returns a cell's row and column.
func (v Value) Cell() (row, column int) { return v.a, v.b }

// List returns a list's names, which the caller must not change.
func (v Value) List() []string { return v.list }

// IsNone reports whether the value is none or an empty list.
func (v Value) IsNone() bool { return v.kind == KindNone || v.kind == KindList && len(v.list) == 0 }

// Equal reports whether two values are the same. An empty list equals none.
func (v Value) Equal(w Value) bool {
	if v.kind != w.kind {
		return v.IsNone() && w.IsNone()
	}
	return v.a == w.a && v.b == w.b && v.word == w.word && slices.Equal(v.list, w.list)
}

// String returns the value as a condition spells it.
func (v Value) String() string {
	switch {
	case v.IsNone():
		return "none"
	case v.kind == KindBool:
		return strconv.FormatBool(v.Bool())
	case v.kind == KindNumber:
		return strconv.Itoa(v.a)
	case v.kind == KindCell:
		return "(" + strconv.Itoa(v.a) + "," + strconv.Itoa(v.b) + ")"
	case v.kind == KindWord:
		return name.Quote(v.word)
	}
	quoted := make([]string, len(v.list))
	for i, s := range v.list {
		quoted[i] = name.Quote(s)
	}
	return strings.Join(quoted, ", ")
}

// A Change is what one step did to one fact: its new Value, or, for a list,
// what was Added and Removed.
type Change struct {
	Fact           string
	Value          Value
	Added, Removed []string
}

// IsList reports whether the change is told by Added and Removed.
func (c Change) IsList() bool { return len(c.Added)+len(c.Removed) > 0 }

// Equal reports whether two changes do the same to the same fact.
func (c Change) Equal(d Change) bool {
	return c.Fact == d.Fact && c.Value.Equal(d.Value) && slices.Equal(c.Added, d.Added) && slices.Equal(c.Removed, d.Removed)
}

// Diff returns the change from one value of a fact to another. A list whose
// order alone changed has all its names removed and added again.
func Diff(fact string, before, after Value) (change Change, differs bool) {
	if before.Equal(after) {
		return Change{}, false
	}
	if before.kind != KindList && after.kind != KindList {
		return Change{Fact: fact, Value: after}, true
	}
	change = Change{Fact: fact, Added: without(after.list, before.list), Removed: without(before.list, after.list)}
	if !change.IsList() {
		change.Added, change.Removed = after.list, before.list
	}
	return change, true
}

// without returns the names of a that b does not account for, repeats counted.
func without(a, b []string) (rest []string) {
	counts := make(map[string]int, len(b))
	for _, s := range b {
		counts[s]++
	}
	for _, s := range a {
		if counts[s]--; counts[s] < 0 {
			rest = append(rest, s)
		}
	}
	return rest
}

// String returns "at = 3" or "inventory +D -C -X". Many of one name are counted: "inventory -95 coin".
func (c Change) String() string {
	if !c.IsList() {
		return c.Fact + " = " + c.Value.String()
	}
	return c.Fact + signed(" +", c.Added) + signed(" -", c.Removed)
}

// signed writes each name after a sign.
func signed(sign string, names []string) string {
	const mostRepeats = 3
	var b strings.Builder
	for len(names) > 0 {
		n := 1
		for n < len(names) && names[n] == names[0] {
			n++
		}
		if n > mostRepeats {
			b.WriteString(sign + strconv.Itoa(n) + " " + name.Quote(names[0]))
		} else {
			b.WriteString(strings.Repeat(sign+name.Quote(names[0]), n))
		}
		names = names[n:]
	}
	return b.String()
}
