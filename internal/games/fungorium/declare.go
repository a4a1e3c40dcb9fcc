package fungorium

import (
	"errors"
	"strconv"
	"strings"

	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

// Slots returns what a declaration sets that a level has only one of.
func (b *binding) Slots(decl grammar.Decl) []game.Slot {
	switch d := decl.(type) {
	case *grammar.ParameterDecl:
		return game.OneSlot("set " + d.Name.Key())
	case *grammar.KindDecl:
		return game.OneSlot("kind " + d.Tecton.Key())
	}
	return nil
}

// Passes returns the steps that build the level. Each needs what the one before it has added.
func (b *binding) Passes() []game.Pass {
	return []game.Pass{b.addNumbersAndKinds, b.addTectonsAndPlayers, b.addLinks, b.addPieces}
}

func (b *binding) addNumbersAndKinds(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.ParameterDecl:
		b.set(site, d)
	case *grammar.KindDecl:
		b.kinds[d.Tecton.Key()] = readKind(site, d.Kind)
	}
}

func (b *binding) addTectonsAndPlayers(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.TectonDecl:
		b.addTecton(site, d)
	case *grammar.GrowerDecl:
		b.addGrower(site, d)
	case *grammar.KeeperDecl:
		b.addKeeper(site, d)
	}
}

func (b *binding) addLinks(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.KindDecl:
		b.tectons.Resolve(site, d.Tecton) // the first pass could not yet check the name
	case *grammar.LinkDecl:
		b.link(site, d)
	}
}

func (b *binding) addPieces(site *game.Site, decl grammar.Decl) {
	switch d := decl.(type) {
	case *grammar.BodyDecl:
		b.addBody(site, d)
	case *grammar.ThreadDecl:
		b.addThreads(site, d)
	case *grammar.SporesDecl:
		b.addSpores(site, d)
	case *grammar.InsectDecl:
		b.addInsect(site, d)
	case *grammar.RollsDecl:
		b.addRolls(site, d)
	}
}

// level returns the set-up. The first call fixes its numbers.
func (b *binding) level() *rules.Setup {
	if b.setup == nil {
		b.setup, _ = rules.NewSetup(b.numbers) // set keeps every number in range
	}
	return b.setup
}

// report reports the set-up's error at a token, pointing to the earlier declaration
// that made the same claim. With no error, it records this declaration's claims.
func (b *binding) report(site *game.Site, t grammar.Token, err error, claims ...claim) {
	invalid, failed := errors.AsType[*rules.SetupError](err)
	if failed && invalid.Reason == rules.Unknown {
		return // the name resolved, so its own declaration has the error
	}
	var conflict grammar.Span
	for _, c := range claims {
		earlier, claimed := b.earlier[c]
		if !failed && !claimed {
			b.earlier[c] = site.Span(t)
		} else if failed && claimed && c.reason == invalid.Reason {
			conflict = earlier
		}
	}
	if failed {
		site.Conflictf(t, conflict, "%v", err)
	}
}

// presence returns a claim for each of these tectons that is single, and so has room for one fungus.
func (b *binding) presence(tectons ...string) (claims []claim) {
	for _, tecton := range tectons {
		if b.kinds[name.Key(tecton)] == rules.Single {
			claims = append(claims, claim{rules.Taken, [3]string{tecton}})
		}
	}
	return claims
}

// parameterNames returns the names of the rules' parameters, and last the seed's.
func (b *binding) parameterNames() (names []string) {
	for _, param := range b.numbers.Parameters() {
		names = append(names, param.Name)
	}
	return append(names, "seed")
}

func (b *binding) set(site *game.Site, d *grammar.ParameterDecl) {
	params := b.numbers.Parameters()
	switch i, ok := site.OneOf(d.Name, "parameter", b.parameterNames()); {
	case !ok:
	case i == len(params):
		b.numbers.Seed = unsigned(site, d.N, "the seed")
	default:
		if n, ok := site.Number(d.N, params[i].Name, params[i].Least, rules.MaxNumber); ok {
			*params[i].Value = n
		}
	}
}

func unsigned(site *game.Site, t grammar.Token, what string) uint64 {
	n, err := strconv.ParseUint(t.Text, 10, 64)
	if err != nil || t.Kind != grammar.Word {
		site.Expected(t, "a whole number from 0 to 18446744073709551615 for "+what)
	}
	return n
}

func readKind(site *game.Site, t grammar.Token) rules.Kind {
	kind, _ := oneOf(site, t, "kind of tecton", rules.Open, rules.Sticky)
	return kind
}

func (b *binding) addTecton(site *game.Site, d *grammar.TectonDecl) {
	kind, key := rules.Open, d.Name.Key()
	if d.Kind != nil {
		kind = readKind(site, *d.Kind)
	}
	if _, changed := b.kinds[key]; !changed {
		b.kinds[key] = kind
	}
	if sym, ok := b.tectons.Declare(site, d.Name); ok {
		b.report(site, d.Name, b.level().Tecton(sym.Name, b.kinds[key]))
	}
}

func (b *binding) link(site *game.Site, d *grammar.LinkDecl) {
	from, fromOK := b.tectons.Word(site, d.From)
	for _, t := range d.To {
		if to, ok := b.tectons.Word(site, t); ok && fromOK {
			b.report(site, t, b.level().Link(from, to))
		}
	}
}

// declarePlayer declares a name in one role, which the other role must not have.
func declarePlayer(site *game.Site, t grammar.Token, role, other *game.Names) (*game.Symbol, bool) {
	if other.Find(t.Text) != nil {
		return other.Declare(site, t)
	}
	return role.Declare(site, t)
}

func threadTypes() []string { return []string{"thin", "thick"} }

func (b *binding) addGrower(site *game.Site, d *grammar.GrowerDecl) {
	var fungus rules.Fungus
	typed := false
	for _, trait := range d.Traits {
		if trait.Thread == nil {
			fungus.Spores = append(fungus.Spores, readSpores(site, trait.Spores)...)
		} else if once(site, *trait.Thread, "thread", &typed) {
			i, _ := site.OneOf(*trait.Thread, "type of thread", threadTypes())
			fungus.Thick = i == 1
		}
	}
	if sym, ok := declarePlayer(site, d.Name, &b.growers, &b.keepers); ok {
		b.report(site, d.Name, b.level().Grower(sym.Name, fungus))
	}
}

// once reports whether an option is given for the first time. A second is an error.
func once(site *game.Site, t grammar.Token, option string, given *bool) bool {
	if *given {
		site.Errorf(t, "%s is given twice", option)
		return false
	}
	*given = true
	return true
}

func readSpores(site *game.Site, list []grammar.Token) []rules.Spore {
	spores := make([]rules.Spore, len(list))
	for i, t := range list {
		spores[i], _ = oneOf(site, t, "kind of spore", rules.Plain, rules.Divide)
	}
	return spores
}

func (b *binding) addKeeper(site *game.Site, d *grammar.KeeperDecl) {
	if sym, ok := declarePlayer(site, d.Name, &b.keepers, &b.growers); ok {
		b.report(site, d.Name, b.level().Keeper(sym.Name))
	}
}

func (b *binding) addBody(site *game.Site, d *grammar.BodyDecl) {
	age, shots := 0, b.numbers.Shots
	var hasAge, hasShots bool
	for _, c := range d.Traits {
		if c.Age != nil && once(site, *c.Age, "age", &hasAge) {
			age, _ = site.Number(*c.Age, "age", 0, rules.MaxNumber)
		} else if c.Shots != nil && once(site, *c.Shots, "shots", &hasShots) {
			shots, _ = site.Number(*c.Shots, "shots", 1, rules.MaxNumber)
		}
	}
	if names, ok := resolveAll(site, []grammar.Token{d.Grower, d.Tecton}, b.growers.Word, b.tectons.Word); ok {
		grower, tecton := names[0], names[1]
		claims := append(b.presence(tecton), claim{rules.HasBody, [3]string{tecton}})
		b.report(site, d.Tecton, b.level().Body(grower, tecton, age, max(shots, 1)), claims...)
	}
}

func (b *binding) addThreads(site *game.Site, d *grammar.ThreadDecl) {
	grower, growerOK := b.growers.Word(site, d.Grower)
	if len(d.Path) < 2 {
		site.Errorf(d.Path[0], "a thread needs two tectons or more, as in `thread %s %s`", game.Show(d.Grower), pathHint(d.Path[0]))
		return
	}
	from, fromOK := b.tectons.Word(site, d.Path[0])
	for i, t := range d.Path[1:] {
		to, toOK := b.tectons.Word(site, t)
		if growerOK && fromOK && toOK {
			claims := append(b.presence(from, to), claim{rules.HasThread, [3]string{grower, min(from, to), max(from, to)}})
			b.report(site, game.Through(d.Path[i:i+2]), b.level().Thread(grower, from, to), claims...)
		}
		from, fromOK = to, toOK
	}
}

// pathHint returns an example of a path. For "A-B", which is how facts show a thread, it is "A B".
func pathHint(t grammar.Token) string {
	if t.Kind == grammar.Word && strings.Contains(t.Text, "-") {
		return strings.ReplaceAll(game.Show(t), "-", " ")
	}
	return "A B"
}

func (b *binding) addSpores(site *game.Site, d *grammar.SporesDecl) {
	tecton, ok := b.tectons.Word(site, d.Tecton)
	if spores := readSpores(site, d.Spores); len(spores) == 0 {
		site.Errorf(game.Whole, "this list of spores is empty; name one or more, as in `spores %s: plain`", game.Show(d.Tecton))
	} else if ok {
		b.report(site, game.Whole, b.level().Spores(tecton, spores...))
	}
}

func (b *binding) addInsect(site *game.Site, d *grammar.InsectDecl) {
	effect := rules.Plain
	if d.Effect != nil {
		effect, _ = oneOf(site, *d.Effect, "effect", rules.Fast, rules.NoCut)
	}
	sym, declared := b.insects.Declare(site, d.Name)
	if names, ok := resolveAll(site, []grammar.Token{d.Keeper, d.Tecton}, b.keepers.Word, b.tectons.Word); ok && declared {
		b.report(site, d.Name, b.level().Insect(sym.Name, names[0], names[1], effect))
	}
}

func (b *binding) addRolls(site *game.Site, d *grammar.RollsDecl) {
	for _, t := range d.Rolls {
		b.level().Rolls(unsigned(site, t, "a roll"))
	}
}
