package diff

import (
	"slices"
	"strings"
	"sync"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/outcome"
)

// A coverage is the set of facts that a saved run has a record of. The release that saved it
// may have lacked some of today's facts, and those must not count as differences. A nil
// coverage includes every fact.
type coverage struct {
	facts    map[string]bool // that the saved run names, by key
	keywords map[string]bool // the first words of those
	forms    func() []game.FactForm
}

// coverageOf returns the coverage of the saved run, if just one of the two is saved. Otherwise it returns nil.
func coverageOf(a, b *outcome.Scenario, g *game.Game) *coverage {
	if a.Saved == b.Saved {
		return nil
	}
	if b.Saved {
		a = b
	}
	c := &coverage{facts: map[string]bool{}, keywords: map[string]bool{}}
	c.forms = sync.OnceValue(func() []game.FactForm { return g.New(game.Options{}).Facts() })
	add := func(fact string) {
		key := name.Key(fact)
		c.facts[key], c.keywords[keyword(key)] = true, true
	}
	for _, fact := range slices.Concat(a.Start, a.Facts) {
		add(fact.Name)
	}
	for _, act := range a.Acts {
		for _, change := range act.Changes {
			add(change.Fact)
		}
	}
	return c
}

func keyword(fact string) string {
	word, _, _ := strings.Cut(fact, " ")
	return word
}

// hasValue reports whether the saved run knows what a fact's value was.
func (c *coverage) hasValue(key string) bool { return c == nil || c.facts[key] }

// hasChanges reports whether the saved run would have recorded a change to a
// fact. It would for a room or a flag that the level has gained since; it may
// not for one of the game's own kinds of fact that it never names.
func (c *coverage) hasChanges(key string) bool {
	if c.hasValue(key) || c.keywords[keyword(key)] {
		return true
	}
	return !slices.ContainsFunc(c.forms(), func(f game.FactForm) bool { return f.Name == keyword(key) })
}

// gaps lists what cannot be compared, because a saved run has no record of it.
func (c *comparer) gaps(a, b *outcome.Scenario) (gaps []string) {
	mayBeLong := a.Long || b.Long || a.Saved && b.Saved && a.Beats == nil && b.Beats == nil
	if c.Game.Beat != "" && !c.Final && mayBeLong && (a.Beats == nil || b.Beats == nil) {
		gaps = append(gaps, "the "+prose.Plural(c.Game.Beat)+" within a long command")
	}
	if c.saved == nil {
		return gaps
	}
	var unknown []string
	for _, fact := range slices.Concat(a.Facts, b.Facts) {
		isBlank := fact.Value.IsNone() || fact.Value.Equal(engine.Bool(false))
		if !isBlank && !c.saved.hasValue(name.Key(fact.Name)) {
			unknown = append(unknown, fact.Name)
		}
	}
	if len(unknown) > 0 {
		gaps = append(gaps, "the value of "+prose.And(unknown))
	}
	return gaps
}
