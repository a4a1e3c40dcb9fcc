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

// Declarations are applied in four passes, so that they may come in any order:
// the numbers and kinds; the tectons and players; the links; and what stands on the map.
func (b *binding) Declarations() []game.Declaration {
	return []game.Declaration{
		game.Declare("set PARAMETER N", "Sets one of the game's numbers, such as rounds, seed or points.", b.set).OnceEach(),
		game.Declare("tecton NAME [ KIND ]", "A piece of the crust: open, single, barren, absorbing or sustaining.", nil, b.addTecton),
		game.Declare("kind TECTON KIND", "Changes the kind of a tecton.", b.noteKind, nil, b.checkKind).OnceEach(),
		game.Declare("link TECTON TECTONS", "Makes a tecton the neighbour of each of the others.", nil, nil, b.link),
		game.Declare("grower NAME [ thread TYPE ] [ spores SPORES ]", "A player with a fungus, whose threads are thin or thick.", nil, b.addGrower),
		game.Declare("keeper NAME", "A player with insects.", nil, b.addKeeper),
		game.Declare("body GROWER TECTON [ age N ] [ shots N ]", "A body that is ready to shoot. It scores 1.", nil, nil, nil, b.addBody),
		game.Declare("thread GROWER TECTON TECTONS", "A grower's threads along a path.", nil, nil, nil, b.addThreads),
		game.Declare("spores TECTON: SPORES", "Fresh spores, oldest first: plain, fast, slow, stun, nocut or divide.", nil, nil, nil, b.addSpores),
		game.Declare("insect NAME KEEPER TECTON [ EFFECT ]", "A keeper's insect, which may start fast, slow, stun or nocut.", nil, nil, nil, b.addInsect),
		game.Declare("rolls N …", "Random values that are used before any of the generator's.", nil, nil, nil, b.addRolls),
	}
}

// level returns the set-up. The first call fixes its numbers.
func (b *binding) level() *rules.Setup {
	if b.setup == nil {
		b.setup, _ = rules.NewSetup(b.numbers) // set keeps every number in range
	}
	return b.setup
}

// report places the set-up's answer at a token, and notes the claims of a declaration that it took.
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

// presence returns a fungus's claims to those of some tectons that are single.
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

func (b *binding) set(site *game.Site, d *setDecl) {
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
	kind, _ := oneOf(site, t, "kind of tecton", rules.Open, rules.Sustaining)
	return kind
}

func (b *binding) noteKind(site *game.Site, d *kindDecl) {
	b.kinds[d.Tecton.Key()] = readKind(site, d.Kind)
}

func (b *binding) checkKind(site *game.Site, d *kindDecl) { b.tectons.Resolve(site, d.Tecton) }

func (b *binding) addTecton(site *game.Site, d *tectonDecl) {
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

func (b *binding) link(site *game.Site, d *linkDecl) {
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

func (b *binding) addGrower(site *game.Site, d *growerDecl) {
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
	first := !*given
	if *given = true; !first {
		site.Errorf(t, "%s is given twice", option)
	}
	return first
}

func readSpores(site *game.Site, list []grammar.Token) []rules.Spore {
	spores := make([]rules.Spore, len(list))
	for i, t := range list {
		spores[i], _ = oneOf(site, t, "kind of spore", rules.Plain, rules.Divide)
	}
	return spores
}

func (b *binding) addKeeper(site *game.Site, d *keeperDecl) {
	if sym, ok := declarePlayer(site, d.Name, &b.keepers, &b.growers); ok {
		b.report(site, d.Name, b.level().Keeper(sym.Name))
	}
}

func (b *binding) addBody(site *game.Site, d *bodyDecl) {
	age, shots := 0, b.numbers.Shots
	var hasAge, hasShots bool
	for _, c := range d.Counters {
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

func (b *binding) addThreads(site *game.Site, d *threadDecl) {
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

// pathHint spells a path that was typed as facts show threads.
func pathHint(t grammar.Token) string {
	if t.Kind == grammar.Word && strings.Contains(t.Text, "-") {
		return strings.ReplaceAll(game.Show(t), "-", " ")
	}
	return "A B"
}

func (b *binding) addSpores(site *game.Site, d *sporesDecl) {
	tecton, ok := b.tectons.Word(site, d.Tecton)
	if spores := readSpores(site, d.Spores); len(spores) == 0 {
		site.Errorf(game.Whole, "this list of spores is empty; name one or more, as in `spores %s: plain`", game.Show(d.Tecton))
	} else if ok {
		b.report(site, game.Whole, b.level().Spores(tecton, spores...))
	}
}

func (b *binding) addInsect(site *game.Site, d *insectDecl) {
	effect := rules.Plain
	if d.Effect != nil {
		effect, _ = oneOf(site, *d.Effect, "effect", rules.Fast, rules.NoCut)
	}
	sym, declared := b.insects.Declare(site, d.Name)
	if names, ok := resolveAll(site, []grammar.Token{d.Keeper, d.Tecton}, b.keepers.Word, b.tectons.Word); ok && declared {
		b.report(site, d.Name, b.level().Insect(sym.Name, names[0], names[1], effect))
	}
}

func (b *binding) addRolls(site *game.Site, d *rollsDecl) {
	for _, t := range d.Rolls {
		b.level().Rolls(unsigned(site, t, "a roll"))
	}
}
