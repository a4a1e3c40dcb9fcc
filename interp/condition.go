package interp

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A condition is a test, or else a connective over other conditions.
type condition struct {
	join    connective
	args    []*condition
	test    game.Test
	onTally bool // the fact is one that every game has
}

// A connective joins conditions. They are in order of how tightly they bind.
type connective int8

const (
	or connective = iota
	and
	not
	leaf
)

func (c *compiler) condition(site *game.Site, cond *grammar.Cond) *condition {
	either := &condition{join: or}
	if site.Fog != nil {
		site.Errorf(game.Whole, "only moves can be played here, and no facts can be asked for")
		return either
	}
	for _, conjunction := range cond.Any {
		both := &condition{join: and}
		for i := range conjunction.All {
			both.args = append(both.args, c.factor(site, &conjunction.All[i]))
		}
		either.args = append(either.args, both.simplest())
	}
	return either.simplest()
}

func (c *condition) simplest() *condition {
	if len(c.args) == 1 {
		return c.args[0]
	}
	return c
}

func (c *compiler) factor(site *game.Site, f *grammar.Factor) *condition {
	switch {
	case f.Not != nil:
		return &condition{join: not, args: []*condition{c.factor(site, f.Not)}}
	case f.Group != nil:
		return c.condition(site, f.Group)
	}
	f = grammar.Rewrite(f, func(t grammar.Token) grammar.Token { return c.substitute(site, t) })
	if c.r.vocabulary != nil {
		if test, ok := c.r.vocabulary.Factor(site, f); ok {
			return &condition{join: leaf, test: test}
		}
	}
	if f.Can != nil {
		site.Errorf(game.Whole, "can asks a solver, and the %s game has none", c.r.game.Name)
		return &condition{join: leaf}
	}
	test, _ := c.r.facts.Test(site, *f.Test)
	return &condition{join: leaf, test: test, onTally: slices.Contains(c.r.common, test.Fact)}
}

// subject returns the state from which the condition's fact is read.
func (c *condition) subject(t *tally) engine.State {
	if c.onTally {
		return t
	}
	return t.State
}

func (c *condition) holds(t *tally, step *engine.Step) (bool, error) {
	switch c.join {
	case leaf:
		return c.test.Holds(c.subject(t), step)
	case not:
		ok, err := c.args[0].holds(t, step)
		return !ok, err
	}
	// A large condition costs time, so a loop over it must not be free.
	if err := step.Work(len(c.args) / 2); err != nil {
		return false, err
	}
	decisive := c.join == or
	for _, arg := range c.args {
		if ok, err := arg.holds(t, step); ok == decisive || err != nil {
			return ok, err
		}
	}
	return !decisive, nil
}

// actual says what is so of the facts that kept a condition from coming out as wanted.
func (c *condition) actual(wanted bool, t *tally, step *engine.Step, said []string) []string {
	if ok, err := c.holds(t, step); ok == wanted || err != nil || len(said) >= 10 {
		return said
	}
	if c.join != leaf {
		for _, arg := range c.args {
			said = arg.actual(wanted != (c.join == not), t, step, said)
		}
		return said
	}
	value, _ := c.test.Fact.Read(c.subject(t), step) // it has just been read without an error
	text := c.test.Name + " is " + prose.Clip(value.String(), 400)
	if c.test.Fact.Evidence != nil {
		if evidence := c.test.Fact.Evidence(t.State, step, c.test.Want); c.test.Compound && evidence != "" {
			text = evidence
		} else if evidence != "" {
			text += " (" + evidence + ")"
		}
	}
	if c.test.Name == value.String() || slices.Contains(said, text) {
		return said
	}
	return append(said, text)
}

// String returns the condition as a script would spell it.
func (c *condition) String() string {
	if c.join == leaf {
		if c.test.Op == game.Equal && c.test.Want.Bool() {
			return c.test.Name
		}
		return c.test.Name + " " + string(c.test.Op) + " " + c.test.Want.String()
	}
	parts := make([]string, len(c.args))
	for i, arg := range c.args {
		parts[i] = arg.String()
		if arg.join < c.join {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	if c.join == not {
		return "not " + parts[0]
	}
	return strings.Join(parts, [...]string{or: " or ", and: " and "}[c.join])
}
