package interp

import (
	"context"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A Probe reads a fact, or a condition as true or false, in a [Debugger]'s present.
type Probe struct {
	d    *Debugger
	text string
	of   *Program // what it was last resolved against
	cond *condition
	bare bool // it is a fact on its own, and cond.test has nothing but that
}

// Probe resolves a fact or a condition. The probe follows changes to the script.
func (d *Debugger) Probe(text string) (*Probe, error) {
	p := &Probe{d: d, text: text}
	return p, p.resolve()
}

func (p *Probe) resolve() error {
	r := p.d.program.r
	span := grammar.Span{Source: &grammar.Source{Name: promptName, Text: p.text}, End: len(p.text)}
	tree, malformed := r.parser.ParseCond(span)
	if malformed != nil {
		return grammar.Errors{malformed}
	}
	site := &game.Site{Log: &r.log, Stmt: span}
	var cond *condition
	err := r.aside(func() { cond = (&compiler{r: r}).condition(site, tree) })
	if err == nil {
		p.of, p.cond, p.bare = p.d.program, cond, false
		if cond.join == leaf && cond.test.Subject != nil {
			p.bare, cond.test.Fact = true, cond.test.Subject
		}
		return nil
	}
	// It is no condition, but it may be a fact such as "room 2".
	words := bareFact(tree)
	if words == nil {
		return err
	}
	var fact *game.Fact
	r.aside(func() { fact = r.facts.Find(site, words) })
	if fact == nil {
		return err
	}
	p.of, p.bare = p.d.program, true
	p.cond = &condition{join: leaf, test: game.Test{Fact: fact}, onTally: slices.Contains(r.common, fact)}
	return nil
}

// bareFact returns the words of a condition that is one fact with no operator, or nil.
func bareFact(cond *grammar.Cond) []grammar.Token {
	if len(cond.Any) > 1 || len(cond.Any[0].All) > 1 {
		return nil
	}
	if test := cond.Any[0].All[0].Test; test != nil && test.Op == "" && len(test.Values) == 0 {
		return game.Tokens(test.Fact)
	}
	return nil
}

// IsCondition reports whether the value is always true or false.
func (p *Probe) IsCondition() bool { return !p.bare }

// Read returns the value now.
func (p *Probe) Read(ctx context.Context) (engine.Value, error) {
	if p.d.unfit != nil {
		return engine.Value{}, p.d.unfit
	}
	if p.of != p.d.program {
		if err := p.resolve(); err != nil {
			return engine.Value{}, err
		}
	}
	step, now := &engine.Step{Context: ctx}, &p.d.now.tally
	if p.bare {
		return p.cond.test.Fact.Read(p.cond.subject(now), step)
	}
	holds, err := p.cond.holds(now, step)
	return engine.Bool(holds), err
}
