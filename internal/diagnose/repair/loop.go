package repair

import (
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/task"
)

// A loop is a for block that stands in no other.
type loop struct{ game.Origin }

// isInLoop reports whether an edit changes a statement of a for block.
func (s *Script) isInLoop(e Edit) bool {
	origins := s.Map.Origins[e.Part]
	return slices.Contains(editedInPlace, e.Part.Kind) && len(origins) > 0 && origins[0].Expanded
}

// roundOf returns the loop that declares a part, and which of its names does. It reports false if there is no such loop.
func (s *Script) roundOf(part task.Origin) (l loop, round int, ok bool) {
	origins := s.Map.Origins[part]
	if len(origins) == 0 || !origins[0].Expanded {
		return l, 0, false
	}
	rounds := 0
	for other, own := range s.Map.Origins {
		if other.Kind == part.Kind && len(own) > 0 && own[0] == origins[0] {
			if rounds++; other.Index < part.Index {
				round++
			}
		}
	}
	file := origins[0].File
	for stmt, body := range file.Block.All() {
		if decl, isFor := file.Node(stmt).(*grammar.ForDecl); isFor && slices.Contains(body, origins[0].Stmt) {
			return loop{game.Origin{File: file, Stmt: stmt}}, round, rounds == len(decl.Names)
		}
	}
	return l, 0, false
}

// rewrite returns the change that makes edits to single rounds of a loop. Names whose statements then differ get loops of their own.
// A name of which every statement is forbidden may just be left out.
func (l loop) rewrite(w *writer, edits map[int][]Edit, mayDelete bool) game.Edit {
	decl, head, whole := l.File.Node(l.Stmt).(*grammar.ForDecl), l.Span(), l.File.Extent(l.Stmt)
	text, statements := whole.Source.Text, 0
	for stmt, body := range l.File.Block.All() {
		if stmt == l.Stmt {
			statements = len(body)
		}
	}
	first, last := head.Offset+decl.Names[0].Offset, head.Offset+decl.Names[len(decl.Names)-1].End
	var bodies []string
	names := map[string][]string{}
	for round, name := range decl.Names {
		shut := slices.DeleteFunc(slices.Clone(edits[round]), func(e Edit) bool { return !e.shuts() })
		if isLast := round == len(decl.Names)-1 && bodies == nil; mayDelete && len(shut) == statements && !isLast {
			continue
		}
		own := &writer{Script: w.Script, level: w.level}
		edited := game.Apply(whole.Source, own.edit(edits[round]))
		body := edited[last : len(edited)-(len(text)-whole.End)]
		if names[body] == nil {
			bodies = append(bodies, body)
		}
		names[body] = append(names[body], text[head.Offset+name.Offset:head.Offset+name.End])
	}
	for i, body := range bodies {
		bodies[i] = text[whole.Offset:first] + strings.Join(names[body], ", ") + body
	}
	return game.Edit{Span: whole, NewText: strings.Join(bodies, "\n")}
}
