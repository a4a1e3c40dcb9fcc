// Package ink plays stories written in inkle's ink, from the JSON that its compilers export.
//
// Start with [Parse], which turns the JSON's tree of containers into flat code, and [Setup.Start], which plays a
// story up to its first choice. A [State] then takes [Choose] and [Roll]. A [Space] is for searches: it lists
// all that can follow a state, and gives one key to states that the story cannot tell apart.
//
// Where ink's runtimes differ, as they do in dividing negative numbers, this one agrees with inkjs.
package ink

import (
	"slices"
	"strings"
)

// A Story is a compiled story. It never changes.
type Story struct {
	code       []instr
	constants  []Value
	containers []container
	targets    []target
	names      []string // of temporary variables and external functions
	// globals has the names of the global variables. After them comes a nameless one for each shuffle, which holds what it has dealt.
	globals  []string
	declared int // how many have names
	setsSeed bool
	// counters is how many a state keeps: the read counts, and the clocks, which count turns. The first clock is that of TURNS.
	counters           int
	clocks             []int32
	externals, unbound []string
	setUp              int32
	lists              []listDef
	items              []listItem
}

// none stands for no container, counter, target or address.
const none = -1

// An instr is one instruction. Its address is its index in the code.
type instr struct {
	op    op
	flags uint8
	in    int32 // the container that it stands in
	a, b  int32 // as the op says
}

type op uint8

const (
	opNop      op = iota
	opEnter       // play falls into container a
	opFall        // the content has run out
	opText        // constant a, a string
	opConstant    // constant a, which is ignored outside an expression
	opItem        // constant a, a list's item
	opGlue
	opTag          // constant a, in the form of version 20 and before
	opDivert       // to target a
	opDivertGlobal // to where global a says
	opDivertTemp   // to where the temporary with name a says
	opExternal     // the function with name a, which takes flags arguments and falls back on target b
	opChoice       // leads to target a, which is container b
	opGlobal       // reads global a
	opTemp         // reads the temporary with name a
	opRef          // refers to global b, or else to the temporary with name a
	opSetGlobal    // a
	opSetTemp      // with name a
	opDeclare      // a temporary with name a
	opCount        // reads the count of container a
	opShuffle      // global a holds what it has dealt; b is as for opVisit
	opBeginEval
	opEndEval
	opOut
	opPop
	opDup
	opReturn
	opTunnelReturn
	opBeginString
	opEndString
	opBeginTag
	opEndTag
	opChoiceCount
	opTurns
	opTurnsSince
	opReadCount
	opVisit // starts a sequence; if that only picks some text, it ends at address b
	opRandom
	opSeedRandom
	opListRandom
	opListFromInt
	opListRange
	opThread
	opDone
	opEnd

	opNegate // the first with one operand
	opNot
	opFloor
	opCeiling
	opInt
	opFloat
	opListMin
	opListMax
	opListAll
	opListCount
	opListValue
	opListInvert

	opAdd // the first with two
	opSubtract
	opMultiply
	opDivide
	opModulo
	opPower
	opMin
	opMax
	opAnd
	opOr
	opHas
	opHasNot
	opIntersect
	opEqual // the first comparison
	opUnequal
	opLess
	opAtMost
	opMore
	opAtLeast
)

// spellings has the instructions that the JSON writes as a bare string.
var spellings = [...]string{
	opNop: "nop", opGlue: "<>", opShuffle: "seq", opBeginEval: "ev", opEndEval: "/ev", opOut: "out", opPop: "pop", opDup: "du",
	opReturn: "~ret", opTunnelReturn: "->->", opBeginString: "str", opEndString: "/str", opBeginTag: "#", opEndTag: "/#",
	opChoiceCount: "choiceCnt", opTurns: "turn", opTurnsSince: "turns", opReadCount: "readc", opVisit: "visit", opRandom: "rnd",
	opSeedRandom: "srnd", opListRandom: "lrnd", opListFromInt: "listInt", opListRange: "range", opThread: "thread", opDone: "done",
	opEnd: "end", opNegate: "_", opNot: "!", opFloor: "FLOOR", opCeiling: "CEILING", opInt: "INT", opFloat: "FLOAT",
	opListMin: "LIST_MIN", opListMax: "LIST_MAX", opListAll: "LIST_ALL", opListCount: "LIST_COUNT", opListValue: "LIST_VALUE",
	opListInvert: "LIST_INVERT", opAdd: "+", opSubtract: "-", opMultiply: "*", opDivide: "/", opModulo: "%", opPower: "POW",
	opMin: "MIN", opMax: "MAX", opAnd: "&&", opOr: "||", opHas: "?", opHasNot: "!?", opIntersect: "L^",
	opEqual: "==", opUnequal: "!=", opLess: "<", opAtMost: "<=", opMore: ">", opAtLeast: ">=",
}

// The flags of a choice, as the JSON has them. A divert may have the first too.
const (
	conditional = 1 << iota
	hasStartText
	hasOwnText
	fallback
	onceOnly
)

// The other flags.
const (
	callsFunction = 1 << (iota + 5) // of a divert
	callsTunnel                     // of a divert
)

// A container is a knot, a stitch, a gather, a choice's content, or any other block of code.
// Containers are numbered so that those inside one follow it.
type container struct {
	name         string
	parent, last int32 // last is the last container inside it
	start, end   int32 // the addresses of its own content
	flags        uint8
	isFirst      bool  // it is the first thing in its parent's content
	section      int32 // the stitch or knot that it is or lies in, or else the root
	count, turn  int32 // its counters
	index        int32 // in its parent's content, or none
}

// The flags of a container, as the JSON has them.
const (
	countsVisits = 1 << iota
	countsTurns
	countsAtStart
)

// A target is where a divert or a choice leads.
type target struct {
	path    string
	address int32
	// around is the innermost container that holds the address, and isStart says that its content starts there.
	around  int32
	isStart bool
	// named is the container that the path names. A divert through a variable falls into it, and so enters no other.
	named  int32
	byName bool
}

// throughVariable returns where a divert lands that finds the target in a variable.
func (st *Story) throughVariable(t *target) int32 {
	if t.byName {
		return st.containers[t.named].start
	}
	return t.address
}

func (st *Story) holds(outer, inner int32) bool {
	return outer <= inner && inner <= st.containers[outer].last
}

// A Place is a knot, a stitch or a label. The zero Place is the top of the story, before its first knot.
type Place int32

// isLabel reports whether an author gave a container its name. The compiler's own names are no identifiers, or those of branches.
func (st *Story) isLabel(id int32) bool {
	c := &st.containers[id]
	if c.name == "" || strings.ContainsAny(c.name, "-$ ") {
		return false
	}
	isBranch := c.name == "b" || c.name[0] == 's' && strings.Trim(c.name[1:], "0123456789") == ""
	return !isBranch || c.section == id || c.flags&countsAtStart != 0
}

// Places returns every knot, stitch and label.
func (st *Story) Places() (places []Place) {
	for id := range int32(len(st.containers)) {
		if st.isLabel(id) {
			places = append(places, Place(id))
		}
	}
	return places
}

// Name returns a place's name as ink spells it in full: "knot.stitch.label". That of the top is "".
func (st *Story) Name(p Place) string {
	if p == 0 {
		return ""
	}
	c := &st.containers[p]
	if outer := st.containers[c.parent].section; outer != 0 {
		return st.Name(Place(outer)) + "." + c.name
	}
	return c.name
}

// IsSection reports whether a place is a knot, a stitch or the top, and so no label.
func (st *Story) IsSection(p Place) bool { return st.containers[p].section == int32(p) }

// Knot returns the knot that a place is or lies in, or the top.
func (st *Story) Knot(p Place) Place {
	id := st.containers[p].section
	if id != 0 && st.containers[id].parent != 0 {
		id = st.containers[id].parent
	}
	return Place(id)
}

// Globals returns the names of the global variables, which the caller must not change.
func (st *Story) Globals() []string { return st.globals[:st.declared] }

// SetsSeed reports whether the story has a call of SEED_RANDOM.
func (st *Story) SetsSeed() bool { return st.setsSeed }

// IsFlag reports whether one of [Story.Globals] is declared as true or false.
func (st *Story) IsFlag(global int) bool {
	for address := st.setUp + 1; address > 0 && int(address) < len(st.code); address++ {
		if in, before := st.code[address], st.code[address-1]; in.op == opSetGlobal && int(in.a) == global {
			return before.op == opConstant && st.constants[before.a].kind == kindBool
		}
	}
	return false
}

// Externals returns the functions of the host game that the story calls, and those of them that have no fallback.
// The caller must not change them.
func (st *Story) Externals() (all, unbound []string) { return st.externals, st.unbound }

// A Point is one instruction of a story: a choice, an ending, or where an error strikes.
type Point int32

// Section returns the stitch or knot that a point lies in.
func (st *Story) Section(p Point) Place { return Place(st.containers[st.code[p].in].section) }

// Choices returns every choice, those of a section together and in the order of the source. Fallbacks are among them.
func (st *Story) Choices() (points []Point) {
	for address, in := range st.code {
		if in.op == opChoice {
			points = append(points, Point(address))
		}
	}
	body := func(p Point) int { return int(st.targets[st.code[p].a].around) }
	slices.SortStableFunc(points, func(p, q Point) int { return body(p) - body(q) })
	return points
}

// Content returns the place that a choice leads to. It has a read count, but no name.
func (st *Story) Content(choice Point) Place { return Place(st.code[choice].b) }

// IsFallback reports whether a choice is never shown, but taken when no other is left.
func (st *Story) IsFallback(choice Point) bool { return st.code[choice].flags&fallback != 0 }

// ChoiceText returns the words of a choice that are the same in every play, with "…" for the others.
func (st *Story) ChoiceText(choice Point) string {
	from := int32(choice)
	for from > 0 && st.code[from].op != opBeginEval || from > 0 && st.opensInString(from, int32(choice)) {
		from--
	}
	var text strings.Builder
	strs := int(st.code[choice].flags>>1&1 + st.code[choice].flags>>2&1)
	for address := from; address < int32(choice) && strs > 0; address++ {
		if st.code[address].op == opBeginString {
			address, strs = st.spell(&text, address+1, int32(choice)), strs-1
		}
	}
	return tidy(text.String())
}

// opensInString reports whether a string that is open at one address is closed before another.
func (st *Story) opensInString(from, to int32) bool {
	depth := 0
	for _, in := range st.code[from:to] {
		if in.op == opBeginString {
			depth++
		} else if in.op == opEndString {
			if depth--; depth < 0 {
				return true
			}
		}
	}
	return false
}

// spell writes the fixed words of a string, and returns the address at which that ends.
func (st *Story) spell(text *strings.Builder, address, limit int32) int32 {
	for inTag, depth := false, 0; address < limit; address++ {
		switch in := st.code[address]; {
		case in.op == opBeginTag || in.op == opEndTag:
			inTag = in.op == opBeginTag
		case in.op == opBeginEval:
			if depth++; !inTag && !strings.HasSuffix(text.String(), "…") {
				text.WriteString("…")
			}
		case in.op == opEndEval:
			depth--
		case depth > 0 || inTag:
		case in.op == opText:
			text.WriteString(st.constants[in.a].s)
		case in.op == opDivert && st.containers[st.targets[in.a].around].name == "s" && st.targets[in.a].address > address:
			st.spell(text, st.targets[in.a].address, st.containers[st.targets[in.a].around].end)
		case in.op == opEndString:
			return address
		}
	}
	return address
}
