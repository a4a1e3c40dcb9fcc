package interp

import (
	"cmp"
	"slices"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
)

// A resolver turns a script into routines. It gathers the declarations from
// all files, hands them to the game's binding, and then compiles the macros and
// scenarios against the finished level. It goes on after errors, to find them all.
type resolver struct {
	config  Config
	log     game.Log
	game    *game.Game
	binding game.Binding
	vocabulary

	root       *unit
	units      map[*grammar.Source]*unit
	opened     map[string]*grammar.Source // by identity
	sources    []*grammar.Source
	including  []*grammar.Source
	size       int
	amendments []*unit // what was typed at a prompt to change the level
	partial    bool    // an include is missing, so names that seem unknown may not be

	level  []*levelStmt          // the declarations and macros, in order
	slots  map[string]*levelStmt // what fills each single-valued slot
	macros macroTable
	// displaced has the statements that the latest amendment replaced without filling all their slots.
	displaced []string
}

// A unit is a parsed file and what has been worked out for each distinct statement in it.
type unit struct {
	*grammar.File
	via   *game.Via
	roles []role
	ops   [][]*op
}

// A role is what a statement is at the top level of a file.
type role int8

const (
	undecided role = iota
	isCommand
	isLevel // a declaration, a macro, an include or the game's name
)

// A levelStmt is a declaration or a macro.
type levelStmt struct {
	unit     *unit
	stmt     grammar.Stmt
	body     grammar.Block
	decl     *game.Declaration // nil for a macro
	slots    []string          // the single-valued things that it declares
	replaced bool
}

func newResolver(src *grammar.Source, config Config) *resolver {
	r := &resolver{
		config:  config,
		units:   map[*grammar.Source]*unit{},
		opened:  map[string]*grammar.Source{},
		sources: []*grammar.Source{src},
		size:    len(src.Text),
		slots:   map[string]*levelStmt{},
	}
	r.log = game.Log{Index: config.Index, Open: r.open}
	r.root = r.parse(src, nil)
	r.game = r.gameOf(r.root, games.Default())
	r.binding = r.game.New(game.Options{AllowExec: config.AllowExec, Timeout: config.Timeout, MaxMemory: config.MaxMemory})
	r.vocabulary = newVocabulary(r.game, r.binding)
	return r
}

func (r *resolver) parse(src *grammar.Source, via *game.Via) *unit {
	file, errs := grammar.Parse(src)
	for _, err := range errs {
		(&game.Site{Log: &r.log, Via: via}).Report(err)
	}
	u := &unit{File: file, via: via, roles: make([]role, file.Distinct()), ops: make([][]*op, file.Distinct())}
	r.units[src] = u
	return u
}

func (r *resolver) site(u *unit, stmt grammar.Stmt) *game.Site {
	return &game.Site{Log: &r.log, Stmt: u.Span(stmt), Via: u.via}
}

// gameOf returns the game that a file names in its first statement, if it does.
func (r *resolver) gameOf(u *unit, otherwise *game.Game) *game.Game {
	if len(u.Block) == 0 {
		return otherwise
	}
	node, ok := u.Node(u.Block[0]).(*grammar.Game)
	if !ok {
		return otherwise
	}
	if _, ok := r.site(u, u.Block[0]).OneOf(node.Name, "game", games.Names()); ok {
		return games.Named(node.Name.Key())
	}
	u.Block = nil // nothing else in it can be understood
	return otherwise
}

// collect gathers a file's declarations and macros, and those of its includes.
func (r *resolver) collect(u *unit) {
	if g := r.gameOf(u, r.game); g != r.game {
		r.site(u, u.Block[0]).Errorf(game.Whole, "this file is for the %s game, but the script is for the %s game", g.Name, r.game.Name)
		return
	}
	r.including = append(r.including, u.Source)
	defer func() { r.including = r.including[:len(r.including)-1] }()
	for stmt, body := range u.Block.All() {
		role := &u.roles[stmt.ID()]
		if *role == isCommand {
			continue
		}
		*role = isLevel
		switch node := u.Node(stmt).(type) {
		case *grammar.Game:
			if stmt != u.Block[0] {
				r.site(u, stmt).Errorf(game.Whole, "game must be the first statement of a file")
			}
		case *grammar.Include:
			r.include(r.site(u, stmt), node)
		case *grammar.Macro:
			r.addLevel(&levelStmt{unit: u, stmt: stmt, body: body, slots: []string{"macro " + node.Name.Key()}})
		case *grammar.Phrase:
			decl := r.declaration(node.Words)
			if decl == nil {
				*role = isCommand
			} else if i := slices.IndexFunc(node.Words, func(t grammar.Token) bool { return t.Kind == grammar.Param }); i >= 0 {
				r.site(u, stmt).Errorf(node.Words[i], "%s is a parameter, which only a macro has", node.Words[i])
			} else if decl.Slots == nil {
				r.addLevel(&levelStmt{unit: u, stmt: stmt, decl: decl})
			} else {
				r.addLevel(&levelStmt{unit: u, stmt: stmt, decl: decl, slots: decl.Slots(node.Words)})
			}
		default:
			*role = isCommand
		}
	}
}

// borrow takes the declarations of another script in place of those gathered so far, and keeps the macros.
func (r *resolver) borrow(src *grammar.Source) {
	own := r.level
	r.level, r.units, r.opened = nil, map[*grammar.Source]*unit{}, map[string]*grammar.Source{identity(src.Name): src}
	r.sources = append(r.sources, src)
	clear(r.slots)
	r.collect(r.parse(src, nil))
	r.level = slices.DeleteFunc(r.level, func(s *levelStmt) bool { return s.decl == nil })
	for _, s := range own {
		// What is malformed as a declaration may be a command.
		if s.decl == nil || !r.log.Try(func() { s.decl.Parse(r.site(s.unit, s.stmt)) }) {
			r.level = append(r.level, s)
		}
	}
}

// addLevel adds a statement to the level. One that was typed at a prompt replaces those that fill its slots.
func (r *resolver) addLevel(s *levelStmt) {
	for _, slot := range s.slots {
		switch earlier := r.slots[slot]; {
		case earlier == nil || earlier.replaced:
		case len(r.amendments) > 0:
			earlier.replaced = true
			if len(earlier.slots) > len(s.slots) {
				r.displaced = append(r.displaced, earlier.extent().Text())
			}
		case s.decl == nil || !s.decl.FindsClashes:
			r.site(s.unit, s.stmt).Conflictf(game.Whole, earlier.unit.Span(earlier.stmt), "%s is declared twice", slot)
			return
		}
		r.slots[slot] = s
	}
	r.level = append(r.level, s)
}

// declare builds the level, pass by pass.
func (r *resolver) declare() {
	r.level = slices.DeleteFunc(r.level, func(s *levelStmt) bool { return s.replaced })
	var passes [][]func()
	var malformed []*levelStmt
	for _, s := range r.level {
		site := r.site(s.unit, s.stmt)
		if s.decl == nil {
			r.defineMacro(site, s)
			continue
		}
		var steps []func()
		if !r.log.Try(func() { steps = s.decl.Parse(site) }) {
			malformed = append(malformed, s)
		}
		for i, step := range steps {
			if i == len(passes) {
				passes = append(passes, nil)
			}
			if step != nil {
				passes[i] = append(passes[i], step)
			}
		}
	}
	for _, step := range slices.Concat(passes...) {
		step()
	}
	r.binding.Finish(&game.Site{Log: &r.log, Stmt: r.opening()})

	// What opens like a declaration may be the level's own command, such as "lock door".
	for _, s := range malformed {
		site := r.site(s.unit, s.stmt)
		if r.isOwn(site, s.unit.Node(s.stmt).(*grammar.Phrase).Words) {
			s.unit.roles[s.stmt.ID()], s.replaced = isCommand, true
		} else {
			s.decl.Parse(site)
		}
	}
	r.checkIncluded()
}

// opening is the script's first statement, where errors about the level as a whole are shown.
func (r *resolver) opening() grammar.Span {
	if len(r.root.Block) == 0 {
		return grammar.Span{Source: r.root.Source}
	}
	return r.root.Span(r.root.Block[0])
}

// checkIncluded resolves nothing, but finds the misspelt declarations in included
// files: their commands are never played, so such a line would pass unseen.
func (r *resolver) checkIncluded() {
	for _, src := range r.sources[1:] {
		u := r.units[src]
		if u == nil {
			continue
		}
		for stmt := range u.Block.All() {
			node, ok := u.Node(stmt).(*grammar.Phrase)
			if ok && u.roles[stmt.ID()] == isCommand && len(r.log.Errors) < grammar.MaxErrors {
				if site := r.site(u, stmt); !r.isKnown(site, node.Words) {
					r.unknown(site, node.Words)
				}
			}
		}
	}
}

// sorted returns errors in reading order, file by file.
func (r *resolver) sorted(errs grammar.Errors) grammar.Errors {
	errs = slices.Clone(errs)
	slices.SortStableFunc(errs, func(a, b *grammar.Error) int {
		return cmp.Or(slices.Index(r.sources, a.Span.Source)-slices.Index(r.sources, b.Span.Source), a.Span.Offset-b.Span.Offset)
	})
	return errs[:min(len(errs), grammar.MaxErrors)]
}
