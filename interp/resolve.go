package interp

import (
	"cmp"
	"slices"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
)

// A resolver turns a script into routines. It gathers the declarations from
// all files, hands them to the game's binding, and then compiles the macros and
// scenarios against the finished level. It goes on after errors, to find them all.
type resolver struct {
	config     Config
	log        game.Log
	parser     *grammar.Parser
	game       *game.Game
	binding    game.Binding
	vocabulary game.LevelVocabulary // nil if the game's levels add no words
	facts      game.FactTable
	common     []*game.Fact // the facts that are read from a tally

	root       *unit
	units      map[*grammar.Source]*unit
	opened     map[string]*grammar.Source // by their real paths
	readBefore map[string]*grammar.Source // the same, for an earlier pass over the script
	sources    []*grammar.Source
	including  []*grammar.Source
	size       int
	amendments []*unit // what was typed at a prompt to change the level
	isAmended  bool    // there are amendments, even if they have not been reached yet
	partial    bool    // an include is missing, so a name that seems unknown may be declared there

	level    []*levelStmt          // the declarations and macros, in order
	slots    map[string]*levelStmt // what fills each slot
	macros   macroTable
	expanded int // the bytes of the statements that for blocks have made
	// misfits has the calls that open with a declaration's keyword. Each is either
	// a command of the level's own, such as "lock door", or a malformed declaration.
	misfits []*levelStmt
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
	unit      *unit
	stmt      grammar.Stmt
	body      grammar.Block
	decl      grammar.Decl // nil for a macro
	slots     []game.Slot
	expansion *expansion // set if a for block made it
	replaced  bool       // by one that was typed at a prompt
}

func newResolver(src *grammar.Source, config Config, parser *grammar.Parser) *resolver {
	r := &resolver{
		config:  config,
		parser:  parser,
		units:   map[*grammar.Source]*unit{},
		opened:  map[string]*grammar.Source{},
		sources: []*grammar.Source{src},
		size:    len(src.Text),
		slots:   map[string]*levelStmt{},
	}
	r.log = game.Log{Index: config.Index, Open: r.open}
	script := games.ScriptFor(src)
	if script != src {
		r.opened[safefile.Real(src.Name)] = src // it may have come from a pipe or an editor
	}
	r.root = r.parse(script, nil)
	r.game = cmp.Or(games.For(r.root.Language()), games.Default())
	r.parser.Language = r.game.Language()
	r.binding = r.game.New(game.Options{AllowExec: config.AllowExec, Timeout: config.Timeout, MaxMemory: config.MaxMemory})
	r.vocabulary, _ = r.binding.(game.LevelVocabulary)
	r.common = tallyFacts(r.game)
	r.facts = game.FactTable{Forms: slices.Clip(r.binding.Facts()), Level: r.vocabulary}
	for i, form := range game.CommonFacts {
		form.Bind = game.Always(r.common[i])
		r.facts.Forms = append(r.facts.Forms, form)
	}
	return r
}

func (r *resolver) parse(src *grammar.Source, via *game.Via) *unit {
	file, errs := r.parser.ParseFile(src)
	for _, err := range errs {
		(&game.Site{Log: &r.log, Via: via}).Report(err)
	}
	if games.For(file.Language()) == nil {
		file.Block = nil // the unknown game has been reported, and nothing else in the file can be understood
	}
	u := &unit{File: file, via: via, roles: make([]role, file.Distinct()), ops: make([][]*op, file.Distinct())}
	r.units[src] = u
	return u
}

func (r *resolver) site(u *unit, stmt grammar.Stmt) *game.Site {
	return &game.Site{
		Log:    &r.log,
		Stmt:   u.Span(stmt),
		Origin: game.Origin{File: u.File, Stmt: stmt},
		Words:  u.Words(stmt),
		Via:    u.via,
	}
}

// siteOf returns the site of a declaration or a macro.
func (r *resolver) siteOf(s *levelStmt) *game.Site {
	site := r.site(s.unit, s.stmt)
	if e := s.expansion; e != nil {
		site.Words, site.Args, site.Via, site.Origin.Expanded = e.words, e.args, e.via, true
	}
	return site
}

// gather collects the declarations and macros of the script, of the level that it borrows, and of its amendments.
func (r *resolver) gather(amendments []*grammar.Source) {
	r.isAmended = len(amendments) > 0
	r.collect(r.root)
	if r.config.Level != nil {
		r.borrow(r.config.Level)
	}
	for _, amendment := range amendments {
		u := r.parse(amendment, nil)
		r.amendments, r.displaced = append(r.amendments, u), nil
		r.collect(u)
	}
}

// files returns all that has been parsed.
func (r *resolver) files() []*grammar.File {
	files := []*grammar.File{r.root.File}
	for _, u := range r.units {
		if u != r.root {
			files = append(files, u.File)
		}
	}
	return files
}

// afresh returns a new resolver for the same script, with what the parser has
// learnt. It does not read the files again, since one of them may be a pipe.
func (r *resolver) afresh() *resolver {
	next := newResolver(r.root.Source, r.config, r.parser)
	next.readBefore = r.opened
	return next
}

// collect gathers a file's declarations and macros, and those of its includes.
func (r *resolver) collect(u *unit) {
	if u.Language() != r.game.Language() && len(u.Block) > 0 {
		r.site(u, u.Block[0]).Errorf(game.Whole,
			"this file is for the %s game, but the script is for the %s game", u.Language(), r.game.Name)
		return
	}
	r.including = append(r.including, u.Source)
	for stmt, body := range u.Block.All() {
		if u.roles[stmt.ID()] != isCommand {
			u.roles[stmt.ID()] = r.collectStmt(u, stmt, body)
		}
	}
	r.including = r.including[:len(r.including)-1]
}

func (r *resolver) collectStmt(u *unit, stmt grammar.Stmt, body grammar.Block) role {
	switch node := u.Node(stmt).(type) {
	case *grammar.Game:
		if stmt != u.Block[0] {
			r.site(u, stmt).Errorf(game.Whole, "game must be the first statement of a file")
		}
	case *grammar.Include:
		r.include(r.site(u, stmt), node)
	case *grammar.Macro:
		r.addLevel(&levelStmt{unit: u, stmt: stmt, body: body, slots: game.OneSlot("macro " + node.Name.Key())})
	case *grammar.ForDecl:
		r.collectFor(u, stmt, body)
	case grammar.Decl:
		words := u.Words(stmt)
		if i := slices.IndexFunc(words, game.IsParam); i >= 0 {
			strayParam(r.site(u, stmt), words[i])
			break
		}
		r.addLevel(&levelStmt{unit: u, stmt: stmt, decl: node, slots: r.binding.Slots(node)})
	case *grammar.Call:
		if !r.opensDeclaration(node.Words[0]) {
			return isCommand
		}
		r.misfits = append(r.misfits, &levelStmt{unit: u, stmt: stmt})
	default:
		return isCommand
	}
	return isLevel
}

// borrow takes the declarations of another script in place of those gathered so far, and keeps the macros.
func (r *resolver) borrow(src *grammar.Source) {
	isMacro := func(s *levelStmt) bool { return s.decl == nil }
	own := r.level
	r.level = nil
	r.units = map[*grammar.Source]*unit{}
	r.opened = map[string]*grammar.Source{safefile.Real(src.Name): src}
	r.sources = append(r.sources, src)
	clear(r.slots)
	r.collect(r.parse(src, nil))
	r.level = slices.DeleteFunc(r.level, isMacro)
	for _, s := range own {
		if isMacro(s) {
			r.level = append(r.level, s)
		}
	}
}

// addLevel adds a statement to the level. One that was typed at a prompt replaces those that fill its slots.
func (r *resolver) addLevel(s *levelStmt) {
	for _, slot := range s.slots {
		if slot.Unchecked && !r.isAmended {
			continue // only an amendment would ask what fills it
		}
		switch earlier := r.slots[slot.Name]; {
		case earlier == nil || earlier.replaced:
		case slot.Unchecked && earlier.unit == s.unit && s.unit.Source.Name != promptName:
			// Both are in a file that was included at the prompt, where they stand as they would in any file.
		case len(r.amendments) > 0:
			earlier.replaced = true
			if len(earlier.slots) > len(s.slots) {
				r.displaced = append(r.displaced, earlier.text())
			}
		case !slot.Unchecked:
			r.siteOf(s).Conflictf(game.Whole, earlier.unit.Span(earlier.stmt), "%s is declared twice", slot.Name)
			return
		}
		r.slots[slot.Name] = s
	}
	r.level = append(r.level, s)
}

// declare defines the macros, and has the binding build the level.
func (r *resolver) declare() {
	r.level = slices.DeleteFunc(r.level, func(s *levelStmt) bool { return s.replaced })
	var decls, bare []*levelStmt
	for _, s := range r.level {
		switch {
		case s.decl == nil:
			r.defineMacro(r.siteOf(s), s)
		case len(s.unit.Words(s.stmt)) == 1 && s.expansion == nil:
			bare = append(bare, s)
		default:
			decls = append(decls, s)
		}
	}
	r.runPasses(decls)
	// A declaration of one word gives way to a command of the level's own, and those are known by now.
	for _, s := range bare {
		if r.isOwnWord(s.unit.Words(s.stmt)[0]) {
			s.unit.roles[s.stmt.ID()] = isCommand
		}
	}
	isPlayed := func(s *levelStmt) bool { return s.unit.roles[s.stmt.ID()] == isCommand && s.expansion == nil }
	r.level = slices.DeleteFunc(r.level, isPlayed)
	r.runPasses(slices.DeleteFunc(bare, isPlayed))
	r.binding.Finish(&game.Site{Log: &r.log, Stmt: r.opening()})
	r.checkMisfits()
	r.checkIncluded()
}

func (r *resolver) runPasses(decls []*levelStmt) {
	sites := make([]*game.Site, len(decls))
	for i, s := range decls {
		sites[i] = r.siteOf(s)
	}
	for _, pass := range r.binding.Passes() {
		for i, s := range decls {
			pass(sites[i], s.decl)
		}
	}
}

// opening is the script's first statement, where errors about the level as a whole are shown.
func (r *resolver) opening() grammar.Span {
	if len(r.root.Block) == 0 {
		return grammar.Span{Source: r.root.Source}
	}
	return r.root.Span(r.root.Block[0])
}

// checkMisfits decides what each misfit is, now that the level's own commands are known.
func (r *resolver) checkMisfits() {
	for _, s := range r.misfits {
		if site := r.site(s.unit, s.stmt); r.isOwn(site) {
			s.unit.roles[s.stmt.ID()] = isCommand
		} else {
			r.reparse(site)
		}
	}
}

// checkIncluded finds misspelt declarations in included files. Such a line reads
// as a command, and an included file's commands are never compiled.
func (r *resolver) checkIncluded() {
	for _, src := range r.sources[1:] {
		u := r.units[src]
		if u == nil {
			continue
		}
		for stmt := range u.Block.All() {
			_, isCall := u.Node(stmt).(*grammar.Call)
			if !isCall || u.roles[stmt.ID()] != isCommand || r.log.IsFull() {
				continue
			}
			if site := r.site(u, stmt); !r.opensCommand(site) {
				r.unknownCommand(site)
			}
		}
	}
}

// sorted returns errors in reading order, file by file.
func (r *resolver) sorted(errs grammar.Errors) grammar.Errors {
	errs = slices.Clone(errs)
	file := func(e *grammar.Error) int { return slices.Index(r.sources, e.Span.Source) }
	slices.SortStableFunc(errs, func(a, b *grammar.Error) int {
		return cmp.Or(file(a)-file(b), a.Span.Offset-b.Span.Offset)
	})
	return errs[:min(len(errs), grammar.MaxErrors)]
}
