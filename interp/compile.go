package interp

import (
	"math"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A routine is a scenario or a macro's body as flat code. With jumps in place
// of nested blocks, a session's whole position is a few numbers, so it can
// stop anywhere, and be copied.
type routine struct {
	file *grammar.File
	listing
	// implicit says that it is the game's default command, which is not written in the file.
	implicit bool
	// planned says that it is the commands which one statement came to when it was played.
	planned bool
}

// A listing is flat code. It has no pointer for each instruction, so the collector need not scan a long one.
type listing struct {
	code []packed
	ops  []*op
}

// A packed is an instr whose op is an index in the listing's.
type packed struct{ op, line int32 }

func (l *listing) at(pc int) instr {
	in := l.code[pc]
	return instr{l.ops[in.op], in.line}
}

func (l *listing) add(o *op, line int) {
	if int(o.index) >= len(l.ops) || l.ops[o.index] != o {
		o.index, l.ops = int32(len(l.ops)), append(l.ops, o)
	}
	l.code = append(l.code, packed{op: o.index, line: int32(line)})
}

type instr struct {
	op   *op
	line int32
}

// An op is a resolved statement. Statements with the same text share one, unless it jumps.
type op struct {
	kind    opKind
	index   int32 // in the listing that it was last added to
	jump    int32
	stmt    int // the ID of its statement
	text    string
	command engine.Command
	cond    *condition
	count   int
	callee  *instance
}

type opKind int8

const (
	opCommand opKind = iota
	opPlan           // play the commands that a [game.Plan] stands for
	opExpect
	opCall
	opUnless // jump unless cond holds
	opJump
	opRepeat // start counting rounds
	opRound  // count one off, or stop counting and jump
)

// span finds the statement that an instruction came from.
func (r *routine) span(in instr) grammar.Span {
	first, _ := slices.BinarySearchFunc(r.file.Block, int(in.line), func(s grammar.Stmt, line int) int { return s.Line() - line })
	for _, stmt := range r.file.Block[first:] {
		if stmt.ID() == in.op.stmt {
			return r.file.Span(stmt)
		}
	}
	return grammar.Span{Source: r.file.Source}
}

// A compiler builds one routine.
type compiler struct {
	r     *resolver
	unit  *unit
	via   *game.Via
	macro *macro
	args  []argument

	listing
	depth   int   // of the deepest call
	exits   []int // the jumps to the end of the if that is being compiled
	verdict bool  // the last statement was an expect
}

func (c *compiler) routine() *routine { return &routine{file: c.unit.File, listing: c.listing} }

func (c *compiler) block(b grammar.Block) {
	outer := c.exits
	c.exits = nil
	for stmt, body := range b.All() {
		// A long script is nearly all commands that it has had before.
		if ops := c.unit.ops[stmt.ID()]; len(ops) == 1 && ops[0].kind == opCommand {
			c.add(ops[0], stmt.Line())
			c.verdict = false
		} else {
			c.statement(stmt, body)
		}
	}
	c.exits = outer
}

func (c *compiler) statement(stmt grammar.Stmt, body grammar.Block) {
	ops := c.unit.ops[stmt.ID()]
	if ops == nil {
		ops = c.resolve(stmt)
	}
	start := len(c.code)
	for _, o := range ops {
		c.emit(o, stmt)
		if o.callee != nil {
			c.depth = max(c.depth, o.callee.depth)
		}
	}
	if len(ops) > 0 && ops[0].kind <= opCall {
		c.verdict = ops[0].kind == opExpect
		return
	}
	marker := func(kind opKind) int { return c.emit(&op{kind: kind, stmt: stmt.ID()}, stmt) }
	switch c.unit.Node(stmt).(type) {
	case *grammar.Repeat:
		round := marker(opRound)
		c.block(body)
		c.aim(marker(opJump), round)
		c.land(round)
	case *grammar.While:
		c.block(body)
		c.aim(marker(opJump), start)
		c.land(start)
	case *grammar.If:
		c.exits = nil
		c.branch(start, body, marker)
	case *grammar.Else:
		c.branch(start, body, marker)
	default:
		c.block(body)
	}
	c.verdict = false
}

// branch compiles one branch of an if. Each ends in a jump to the next
// branch's own last jump, and so on to the end of the whole if.
func (c *compiler) branch(start int, body grammar.Block, marker func(opKind) int) {
	guarded := len(c.code) > start
	c.block(body)
	exit := marker(opJump)
	for _, earlier := range c.exits {
		c.aim(earlier, exit)
	}
	c.exits = []int{exit}
	c.land(exit)
	if guarded {
		c.land(start)
	}
}

func (c *compiler) emit(o *op, stmt grammar.Stmt) int {
	if o.kind == opUnless {
		o = new(*o)
	}
	c.add(o, stmt.Line())
	return len(c.code) - 1
}

// aim makes one instruction jump to another.
func (c *compiler) aim(from, to int) { c.at(from).op.jump = int32(to) }

// land makes an instruction jump to whatever is emitted next.
func (c *compiler) land(from int) { c.aim(from, len(c.code)) }

// resolve turns a statement, without its block, into ops.
func (c *compiler) resolve(stmt grammar.Stmt) []*op {
	log := &c.r.log
	if log.Failures() > 100*grammar.MaxErrors || log.IsFull() {
		return nil
	}
	site := c.r.site(c.unit, stmt)
	site.Via = c.via
	failures := log.Failures()
	ops := c.opsFor(site, c.unit.Node(stmt))
	for _, o := range ops {
		o.stmt = stmt.ID()
	}
	// Later statements with the same text can reuse the ops, unless they have something of their own to report.
	if !game.HasParam(c.unit.Words(stmt)) && !log.Index && log.Failures() == failures {
		c.unit.ops[stmt.ID()] = ops
	}
	return ops
}

func (c *compiler) opsFor(site *game.Site, node grammar.Node) []*op {
	unless := func(cond *grammar.Cond) []*op { return []*op{{kind: opUnless, cond: c.condition(site, cond)}} }
	switch node := node.(type) {
	case grammar.Cmd, grammar.Decl, *grammar.Call: // a Decl such as "start engine" may name an action
		if !game.HasParam(site.Words) {
			return c.r.command(site, node)
		}
		site.Words = c.substituteAll(site, site.Words)
		return c.r.command(site, nil)
	case *grammar.Expect:
		cond := c.condition(site, &node.Cond)
		return []*op{{kind: opExpect, cond: cond, text: "expect " + cond.String()}}
	case *grammar.While:
		return unless(&node.Cond)
	case *grammar.If:
		return unless(&node.Cond)
	case *grammar.Else:
		if node.Cond != nil {
			return unless(node.Cond)
		}
	case *grammar.Repeat:
		n, _ := site.Number(c.substitute(site, node.Count), "the count", 0, math.MaxInt)
		return []*op{{kind: opRepeat, count: n}}
	case *grammar.Bad:
	default:
		site.Errorf(game.Whole, "this statement must stand outside any block")
	}
	return nil
}
