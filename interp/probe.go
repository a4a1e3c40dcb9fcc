package interp

import (
	"context"
	"slices"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

type wholeCond struct {
	Cond grammar.Cond `parser:"@@"`
}

var (
	conditionRule = &grammar.Rule[wholeCond]{Usage: "CONDITION"}
	factRule      = &grammar.Rule[grammar.Test]{Usage: "FACT"}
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
	site := &game.Site{Log: &r.log, Stmt: span}
	asCondition := r.aside(func() {
		if tree, err := conditionRule.Parse(span); err != nil {
			site.Report(err)
		} else {
			p.cond, p.bare = (&compiler{r: r}).condition(site, &tree.Cond), false
		}
	})
	if asCondition == nil {
		p.of = p.d.program
		return nil
	}
	test, malformed := factRule.Parse(span)
	if malformed != nil || test.Op != "" {
		return asCondition
	}
	var fact *game.Fact
	words := make([]grammar.Token, len(test.Fact))
	for i, term := range test.Fact {
		words[i] = term.Token
	}
	if r.aside(func() { fact = r.facts.Find(site, words) }); fact == nil {
		return asCondition
	}
	p.of, p.bare = p.d.program, true
	p.cond = &condition{join: leaf, test: game.Test{Fact: fact}, onTally: slices.Contains(r.common, fact)}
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
