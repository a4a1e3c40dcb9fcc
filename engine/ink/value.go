package ink

import (
	"math"
	"strconv"
	"strings"
)

// A Value is what a variable holds. The zero Value is what a function returns that returns nothing.
type Value struct {
	kind kind
	// period is the step between the numbers that a lower bound stands for.
	period uint16
	// of is the frame of the temporary that a reference is to, or none for a global. For an inexact value it is the slot that it comes from.
	of int32
	// n is a number, a target, the variable of a reference, or the size of a list.
	n float64
	// s is a string, or a list: see [listOf].
	s string
}

type kind uint8

const (
	kindVoid kind = iota
	kindBool
	kindInt
	kindFloat
	kindString
	kindList
	kindTarget
	kindRef
	kindTag // of a choice, on its way there
	// Only a search has the inexact kinds: see [Space].
	kindAtLeast // a whole number, n or more
	kindUnknown // any value
)

// Bool returns true or false as a value.
func Bool(b bool) Value {
	if b {
		return Value{kind: kindBool, n: 1}
	}
	return Value{kind: kindBool}
}

// Int returns a whole number as a value.
func Int(n int) Value { return Value{kind: kindInt, n: float64(n)} }

// Float returns any other number as a value.
func Float(f float64) Value { return Value{kind: kindFloat, n: f} }

// String returns a text as a value.
func String(s string) Value { return Value{kind: kindString, s: s} }

// numberValue returns the result of a sum, which is whole whenever it can be.
func numberValue(f float64) Value {
	if f == math.Trunc(f) && !math.IsInf(f, 0) {
		return Value{kind: kindInt, n: f + 0}
	}
	return Float(f)
}

func (v Value) isNumber() bool { return kindBool <= v.kind && v.kind <= kindFloat }

// text returns a value as the story prints it.
func (st *Story) text(v Value) string {
	switch v.kind {
	case kindBool:
		return strconv.FormatBool(v.n != 0)
	case kindInt, kindFloat:
		if v.n == 0 {
			return "0" // and never "-0"
		}
		return strconv.FormatFloat(v.n, 'f', -1, 64)
	case kindList:
		return strings.Join(st.itemNames(v), ", ")
	case kindTarget:
		return "DivertTargetValue(" + st.targets[int(v.n)].path + ")"
	}
	return v.s
}

// isTrue returns a value as a condition.
func (s *State) isTrue(v Value) bool {
	switch v.kind {
	case kindString:
		return v.s != ""
	case kindTarget, kindRef:
		s.fail("a divert target is used as a condition")
		return false
	case kindAtLeast, kindUnknown:
		return s.inexact(opUnequal, v, Int(0)).n != 0
	}
	return v.n != 0
}

// misuse fails for an operator that does not suit its operands.
func (s *State) misuse(op op, operands ...Value) Value {
	kinds := [...]string{
		kindVoid: "the result of a function that returns nothing", kindBool: "a number", kindInt: "a number", kindFloat: "a number",
		kindString: "a string", kindList: "a list", kindTarget: "a divert target", kindRef: "a reference", kindTag: "a tag", kindUnknown: "",
	}
	what := kinds[operands[0].kind]
	if len(operands) > 1 {
		what += " and " + kinds[operands[1].kind]
	}
	s.fail(spellings[op] + " cannot be used on " + what)
	return Value{}
}

func (s *State) unary(op op, v Value) Value {
	if v.kind == kindList {
		return s.listUnary(op, v)
	} else if v.isInexact() && op == opNot {
		return s.inexact(opEqual, v, Int(0))
	} else if v.isInexact() {
		return s.exact(v)
	} else if !v.isNumber() {
		return s.misuse(op, v)
	}
	v.kind = max(v.kind, kindInt)
	switch op {
	case opNegate:
		v.n = -v.n
	case opNot:
		not := Bool(v.n == 0)
		if v.kind == kindFloat {
			not.kind = kindFloat
		}
		return not
	case opFloor:
		v.n = math.Floor(v.n)
	case opCeiling:
		v.n = math.Ceil(v.n)
	case opInt:
		return numberValue(math.Floor(v.n))
	case opFloat:
		v.kind = kindFloat
	default:
		return s.misuse(op, v)
	}
	return v
}

func (s *State) binary(op op, a, b Value) Value {
	isText := func(v Value) bool { return v.isNumber() || v.kind == kindString }
	switch {
	case a.isNumber() && b.isNumber():
		return s.arithmetic(op, a, b)
	case a.isInexact() || b.isInexact():
		return s.inexact(op, a, b)
	case a.kind == kindVoid || b.kind == kindVoid:
	case a.kind == kindList || b.kind == kindList:
		return s.listBinary(op, a, b)
	case a.kind == kindTarget && b.kind == kindTarget && (op == opEqual || op == opUnequal):
		return Bool((a.n == b.n) == (op == opEqual))
	case isText(a) && isText(b):
		x, y := s.story.text(a), s.story.text(b)
		s.steps += (len(x) + len(y)) / 4
		switch op {
		case opAdd:
			return String(x + y)
		case opEqual, opUnequal:
			return Bool((x == y) == (op == opEqual))
		case opHas, opHasNot:
			return Bool(strings.Contains(x, y) == (op == opHas))
		}
	}
	return s.misuse(op, a, b)
}

func (s *State) arithmetic(op op, a, b Value) Value {
	x, y := a.n, b.n
	switch op {
	case opAdd:
		return numberValue(x + y)
	case opSubtract:
		return numberValue(x - y)
	case opMultiply:
		return numberValue(x * y)
	case opDivide, opModulo:
		isWhole := a.kind != kindFloat && b.kind != kindFloat
		switch {
		case y == 0 && isWhole:
			s.fail("a number is divided by zero")
			return Value{}
		case op == opModulo:
			return numberValue(math.Mod(x, y))
		case isWhole:
			return numberValue(math.Floor(x / y))
		}
		return numberValue(x / y)
	case opPower:
		return numberValue(math.Pow(x, y))
	case opMin:
		return numberValue(min(x, y))
	case opMax:
		return numberValue(max(x, y))
	case opAnd:
		return Bool(x != 0 && y != 0)
	case opOr:
		return Bool(x != 0 || y != 0)
	case opEqual:
		return Bool(x == y)
	case opUnequal:
		return Bool(x != y)
	case opLess:
		return Bool(x < y)
	case opAtMost:
		return Bool(x <= y)
	case opMore:
		return Bool(x > y)
	case opAtLeast:
		return Bool(x >= y)
	}
	return s.misuse(op, a, b)
}
