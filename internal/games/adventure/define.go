package adventure

import (
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// Every use of a defined name shares one condition, so definitions take little
// memory. But play and the solver go through that condition at each use, and a
// chain in which each name uses the last one twice doubles at every link. So the
// limits are on how large conditions would be if they were written out.
const (
	maxDefinedTerms = 100_000   // in one definition
	maxUsedTerms    = 2_000_000 // in all uses of definitions together
	maxDefinedDepth = 1000
)

// definitions are a level's named conditions.
type definitions struct {
	names  game.Names
	all    []*definition // in the order of the names
	active []*definition // those being resolved, outermost first
	used   int           // terms
}

type definition struct {
	*game.Symbol
	site *game.Site
	decl *grammar.DefineDecl

	isResolved, isRead bool
	cond               rules.Cond
	terms, depth       int
}

func (b *binding) nameDefinition(site *game.Site, d *grammar.DefineDecl) {
	b.checkFactName(site, d.Name, "a condition")
	if sym, ok := b.definitions.names.Declare(site, d.Name); ok {
		b.definitions.all = append(b.definitions.all, &definition{Symbol: sym, site: site, decl: d})
	}
}

// resolveDefinition returns the definition with a name, or nil. It resolves it when it is first
// needed, so that definitions may come in any order. After an error its condition never holds.
func (b *binding) resolveDefinition(site *game.Site, t grammar.Token) *definition {
	ds := &b.definitions
	sym := ds.names.Find(t.Text)
	if sym == nil {
		return nil
	}
	def := ds.all[sym.Index]
	switch start := slices.Index(ds.active, def); {
	case def.isResolved:
		return def
	case start >= 0:
		var cycle []string
		for _, link := range ds.active[start:] {
			cycle = append(cycle, name.Quote(link.Name))
		}
		site.Errorf(t, "%s is defined by itself: %s -> %[1]s", name.Quote(def.Name), prose.Clip(strings.Join(cycle, " -> "), 200))
		return def
	case len(ds.active) == maxDefinedDepth:
		reportTooDeep(site, t)
		return def
	}
	ds.active = append(ds.active, def)
	cond := b.cond(def.site, &def.decl.Cond)
	ds.active = ds.active[:len(ds.active)-1]
	def.isResolved = true
	switch terms, depth := ds.measure(cond); {
	case terms > maxDefinedTerms:
		def.site.Errorf(def.decl.Name, "written out, this condition would have more than the limit of %s terms", prose.Number(maxDefinedTerms))
	case depth >= maxDefinedDepth:
		reportTooDeep(def.site, def.decl.Name)
	case def.site.Failures() == 0: // after an error, more that follow from it would not help
		def.cond = rules.Cond{Op: rules.All, Args: []rules.Cond{cond}, Name: def.Name}
		def.terms, def.depth = terms+1, depth+1
	}
	return def
}

func reportTooDeep(site *game.Site, t grammar.Token) {
	site.Errorf(t, "definitions are nested deeper than the limit of %s", prose.Number(maxDefinedDepth))
}

// measure returns how many terms a condition would have if it were written out, and how deeply its definitions nest.
func (ds *definitions) measure(c rules.Cond) (terms, depth int) {
	if c.Name != "" {
		def := ds.all[ds.names.Find(c.Name).Index]
		return def.terms, def.depth
	}
	terms = 1
	for _, arg := range c.Args {
		argTerms, argDepth := ds.measure(arg)
		terms, depth = terms+argTerms, max(depth, argDepth)
	}
	return terms, depth
}

// definedFact returns the fact that a defined name stands for, or nil if the word is none.
func (b *binding) definedFact(site *game.Site, t grammar.Token) *game.Fact {
	def := b.resolveDefinition(site, t)
	if def == nil {
		return nil
	}
	site.Refer(t, def.Symbol)
	def.isRead = true
	if b.level == nil {
		ds := &b.definitions
		if ds.used <= maxUsedTerms && ds.used+def.terms > maxUsedTerms {
			site.Errorf(t, "written out, the level's conditions would have more than the limit of %s terms", prose.Number(maxUsedTerms))
		}
		ds.used += def.terms
	}
	return b.about(subject{about: aboutDefined, defined: def}, b.condFact(def.cond))
}

// condFact returns the fact that one of the engine's conditions holds.
func (b *binding) condFact(c rules.Cond) *game.Fact {
	terms, _ := b.definitions.measure(c)
	return &game.Fact{
		Kind: engine.KindBool,
		Read: func(s engine.State, step *engine.Step) (engine.Value, error) {
			if err := step.Work(terms / 32); err != nil {
				return engine.Value{}, err
			}
			return engine.Bool(s.(*rules.State).Meets(&c)), nil
		},
		Evidence: func(s engine.State, _ *engine.Step, _ engine.Value) string { return whatIsSo(s.(*rules.State), c) },
	}
}
