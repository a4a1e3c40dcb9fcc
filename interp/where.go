package interp

import (
	"slices"

	"github.com/latch/latch/grammar"
)

// Where returns the statement that made the latest step, and then each macro call that led to it,
// the innermost first. It is empty for a game's default command, which is not written anywhere.
// Call it before the session plays on.
func (s *Session) Where() []grammar.Span {
	var spans []grammar.Span
	for _, f := range slices.Backward(s.frames) {
		if f.routine.planned {
			continue // the frame below stands at the same statement
		}
		pc := f.pc - 1
		if len(spans) == 0 && f.paused != nil {
			pc = f.pc
		}
		if pc < 0 || f.routine.implicit {
			break
		}
		spans = append(spans, f.routine.occurrence(pc))
		if f.typed {
			break
		}
	}
	return spans
}

// occurrence is like span, but tells apart the statements of one line that have the same text.
func (r *routine) occurrence(pc int) grammar.Span {
	const farthest = 500 // statements back, so that a huge line costs no more than a long one
	in, earlier := r.at(pc), 0
	for i := pc - 1; i >= max(0, pc-farthest) && r.code[i].line == in.line; i-- {
		if other := r.at(i).op; other.stmt == in.op.stmt && other.kind == in.op.kind && other.text == in.op.text {
			earlier++
		}
	}
	span := r.span(in)
	first, _ := slices.BinarySearchFunc(r.file.Block, int(in.line), func(s grammar.Stmt, line int) int { return s.Line() - line })
	for _, stmt := range r.file.Block[first:] {
		if stmt.Line() != int(in.line) || earlier < 0 {
			break
		}
		if stmt.ID() == in.op.stmt {
			span, earlier = r.file.Span(stmt), earlier-1
		}
	}
	return span
}
