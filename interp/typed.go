package interp

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/latch/latch/grammar"
)

// promptName is the file name of what is typed into a debugger.
const promptName = "<prompt>"

// Exec takes statements as they are typed. Declarations, macros and scenarios
// change the script, and the history is replayed on it; changed, unless it is
// nil, is then called before the other statements are played. After a mistake
// nothing has changed.
func (d *Debugger) Exec(ctx context.Context, text string, o *Observer, changed func(Amendment)) error {
	src := &grammar.Source{Name: promptName, Text: text}
	next, amendment := d, Amendment{}
	code, amends, err := d.program.r.compileTyped(src)
	if amends {
		r := d.program.r
		next, amendment, err = d.reloaded(ctx, r.root.Source, append(r.typedSources(), src), true)
		if err == nil {
			code, _, err = next.program.r.compileTyped(src)
		}
	}
	if err != nil {
		return err
	}
	if len(code.code) > 0 && next.unfit != nil {
		return next.unfit
	}
	*d = *next
	if amends && changed != nil {
		amendment.Displaced = strings.Join(d.program.r.displaced, "; ")
		changed(amendment)
	}
	if len(code.code) == 0 {
		return nil
	}
	return d.playTyped(ctx, code, o.orNone())
}

func (d *Debugger) playTyped(ctx context.Context, code *routine, o *Observer) error {
	before, frames, rounds := *d.timeline, slices.Clone(d.now.frames), slices.Clone(d.now.rounds)
	beats := d.now.beats
	d.forget()
	d.begin(code)
	err := d.play(ctx, o, math.MaxInt, func() bool { return d.now.typing() >= 0 })
	if err != nil && ctx.Err() == nil {
		err = cmp.Or(d.seek(beats), err)
	}
	if d.now.beats == beats {
		// Input that ran no game command is not recorded, so redo still works after it.
		before.now.Session, before.copies = d.now.Session, d.copies
		*d.timeline = before
		d.now.frames, d.now.rounds = frames, rounds
	}
	return err
}

// aside runs f on a finished program, and returns its errors without keeping them.
func (r *resolver) aside(f func()) error {
	kept := r.log
	r.log.Errors, r.macros.compiled = nil, 0
	f()
	errs := r.log.Errors
	r.log = kept
	if len(errs) == 0 {
		return nil
	}
	return r.sorted(errs)
}

// compileTyped compiles the statements in a text that are there to be played,
// and reports whether it has others, which change the script.
func (r *resolver) compileTyped(src *grammar.Source) (code *routine, amends bool, err error) {
	err = r.aside(func() {
		c := compiler{r: r, unit: r.parse(src, nil)}
		delete(r.units, src)
		for stmt, body := range c.unit.Block.All() {
			if r.changesScript(c.unit, stmt) {
				amends = true
			} else if _, ok := c.unit.Node(stmt).(*grammar.Commands); ok {
				c.block(body)
			} else {
				c.statement(stmt, body)
			}
		}
		code = c.routine()
	})
	if err != nil {
		code = nil
	}
	return code, amends, err
}

// changesScript reports whether a typed statement is one to add to the script, not one to play.
func (r *resolver) changesScript(u *unit, stmt grammar.Stmt) bool {
	switch u.Node(stmt).(type) {
	case *grammar.Game, *grammar.Include, *grammar.Macro, *grammar.Scenario:
		return true
	case grammar.Decl, *grammar.Call:
		site := r.site(u, stmt)
		return r.opensDeclaration(site.Words[0]) && !r.isOwn(site)
	}
	return false
}

// Knows reports whether a text opens with a statement of the script's own
// language: a keyword, a declaration or a command.
func (d *Debugger) Knows(text string) (known bool) {
	r := d.program.r
	file, _ := r.parser.ParseFile(&grammar.Source{Name: promptName, Text: text})
	if len(file.Block) == 0 {
		return false
	}
	first := file.Block[0]
	switch file.Node(first).(type) {
	case *grammar.Bad:
		return false
	case *grammar.Scenario:
		return hasBrace(text) // with no block, it is how a prompt asks for a scenario
	case *grammar.Call:
		r.aside(func() { known = r.opensCommand(r.site(&unit{File: file}, first)) })
		return known
	}
	return true
}

func hasBrace(text string) bool {
	for t := range grammar.Scan(text) {
		if t.Kind == grammar.Delimiter && t.Text == "{" {
			return true
		}
	}
	return false
}
