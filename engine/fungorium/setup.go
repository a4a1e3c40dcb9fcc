package fungorium

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// A Setup lays a level out, one thing at a time. What a thing names must be
// there already. A method that fails returns a [*SetupError] and adds nothing.
type Setup struct{ p play }

// A SetupError says why something cannot be part of a level.
type SetupError struct {
	Reason  engine.Reason // for which the like would be refused in play, if it would
	Message string
}

// Error returns the message.
func (e *SetupError) Error() string { return e.Message }

func invalid(reason engine.Reason, format string, args ...any) error {
	return &SetupError{reason, fmt.Sprintf(format, args...)}
}

// NewSetup begins a level that has nothing in it.
func NewSetup(rules Rules) (*Setup, error) {
	for _, param := range rules.Parameters() {
		if err := inRange(param.Name, *param.Value, param.Least); err != nil {
			return nil, err
		}
	}
	return &Setup{play{State: &State{
		rules: &rules, round: 1, dice: dice{state: rules.Seed},
		playerIDs: map[string]PlayerID{}, tectonIDs: map[string]TectonID{}, insectsNamed: map[string]*Insect{},
		bridges: map[Gap]int{}, touches: map[fungusAt]int{},
	}}}, nil
}

func inRange(what string, n, least int) error {
	if n < least || n > MaxNumber {
		return invalid("", "%s must be from %d to %s", what, least, prose.Number(MaxNumber))
	}
	return nil
}

func within(count, limit int, what string) error {
	if count > limit {
		return invalid("", "a level can have at most %s", prose.Count(limit, what))
	}
	return nil
}

func unused[T any](names map[string]T, what, named string) error {
	if _, taken := names[name.Key(named)]; taken || named == "" {
		return invalid("", "each %s needs a name of its own, which %s is not", what, name.Quote(named))
	}
	return nil
}

func sporeKinds(spores []Spore) error {
	if len(spores) == 0 || slices.Max(spores) > Divide {
		return invalid("", "a list of spores needs one or more, of the six kinds")
	}
	return nil
}

func (s *Setup) tecton(named string) (*Tecton, error) {
	if t := s.p.Tecton(named); t != nil {
		return t, nil
	}
	return nil, invalid(Unknown, "there is no tecton %s", name.Quote(named))
}

func (s *Setup) player(role Role, named string) (*Player, error) {
	if p := s.p.Player(named); p != nil && p.Role == role {
		return p, nil
	}
	return nil, invalid(Unknown, "there is no %s %s", role, name.Quote(named))
}

// admits checks that a fungus may be present on a tecton.
func (s *Setup) admits(t *Tecton, grower *Player) error {
	if rival := s.p.rival(grower, t); rival != nil {
		return invalid(Taken, "tecton %s is single, so %s cannot share it with %s", t, grower, rival)
	}
	return nil
}

// Tecton adds a tecton.
func (s *Setup) Tecton(named string, kind Kind) error {
	if strings.Contains(named, "-") {
		return invalid("", "a tecton's name cannot have a - in it, since A-B names a thread; use _")
	}
	if kind > Sticky {
		return invalid("", "there is no kind of tecton number %d", kind)
	}
	if err := cmp.Or(unused(s.p.tectonIDs, "tecton", named), within(len(s.p.tectons)+1, maxThings, "tecton")); err != nil {
		return err
	}
	s.p.addTecton(&Tecton{Name: named, Kind: kind})
	return nil
}

// Link makes two tectons neighbours, unless they are.
func (s *Setup) Link(a, b string) error {
	from, noFrom := s.tecton(a)
	to, noTo := s.tecton(b)
	if err := cmp.Or(noFrom, noTo); err != nil {
		return err
	}
	if from == to {
		return invalid("", "tecton %s cannot be linked to itself", from)
	}
	link(from, to)
	return nil
}

// A Fungus is what sets one grower apart. The zero Fungus is the usual one.
type Fungus struct {
	Thick  bool    // its threads take CutThick round ends to die, not CutThin
	Spores []Spore // what its shots are drawn from, repeats as weights; nil is all six kinds
}

// Grower adds a grower. Growers play in the order in which they are added.
func (s *Setup) Grower(named string, fungus Fungus) error {
	if fungus.Spores == nil {
		fungus.Spores = []Spore{Plain, Fast, Slow, Stun, NoCut, Divide}
	}
	if err := sporeKinds(fungus.Spores); err != nil {
		return err
	}
	return s.addPlayer(&Player{Name: named, Role: Grower, thick: fungus.Thick, spores: slices.Clone(fungus.Spores)})
}

// Keeper adds a keeper. Keepers play after all the growers, in the order in which they are added.
func (s *Setup) Keeper(named string) error { return s.addPlayer(&Player{Name: named, Role: Keeper}) }

func (s *Setup) addPlayer(player *Player) error {
	if err := unused(s.p.playerIDs, "player", player.Name); err != nil {
		return err
	}
	player.ID = PlayerID(len(s.p.players))
	s.p.players, s.p.playerIDs[name.Key(player.Name)] = append(s.p.players, player), player.ID
	return nil
}

// Body adds a body that is ready to shoot, and has so many shots left. It scores 1.
func (s *Setup) Body(grower, tecton string, age, shots int) error {
	owner, noOwner := s.player(Grower, grower)
	t, noTecton := s.tecton(tecton)
	switch err := cmp.Or(noOwner, noTecton, inRange("age", age, 0), inRange("shots", shots, 1)); {
	case err != nil:
		return err
	case t.Kind == Barren:
		return invalid(IsBarren, "tecton %s is barren, so no body can stand on it", t)
	case t.Body != nil:
		return invalid(HasBody, "there is already a body on %s", t)
	}
	if err := s.admits(t, owner); err != nil {
		return err
	}
	s.p.addBody(t, Body{Owner: owner.ID, Age: age, Shots: shots})
	return nil
}

// Thread adds a thread between two neighbours. It need not be fed.
func (s *Setup) Thread(grower, a, b string) error {
	owner, noOwner := s.player(Grower, grower)
	from, noFrom := s.tecton(a)
	to, noTo := s.tecton(b)
	switch err := cmp.Or(noOwner, noFrom, noTo); {
	case err != nil:
		return err
	case from == to:
		return invalid(NotAdjacent, "a thread cannot join %s to itself", from)
	case !adjacent(from, to):
		return invalid(NotAdjacent, "%s and %s are not neighbours, so no thread can join them; declare `link %[1]s %[2]s`", from, to)
	case owner.threads[Between(from.ID, to.ID)] != nil:
		return invalid(HasThread, "%s already has a thread between %s and %s", owner, from, to)
	}
	if err := cmp.Or(s.admits(from, owner), s.admits(to, owner), within(s.p.liveThreads+1, maxThings, "thread")); err != nil {
		return err
	}
	s.p.addThread(owner, Between(from.ID, to.ID))
	return nil
}

// Spores puts fresh spores on a tecton, after those that lie there.
func (s *Setup) Spores(tecton string, spores ...Spore) error {
	t, noTecton := s.tecton(tecton)
	if err := cmp.Or(noTecton, sporeKinds(spores), within(s.p.spores+len(spores), maxSpores, "spore")); err != nil {
		return err
	}
	for _, spore := range spores {
		s.p.land(t, spore)
	}
	return nil
}

// Insect adds an insect, with an effect or with Plain for none.
func (s *Setup) Insect(named, keeper, tecton string, effect Spore) error {
	owner, noOwner := s.player(Keeper, keeper)
	t, noTecton := s.tecton(tecton)
	err := cmp.Or(noOwner, noTecton, unused(s.p.insectsNamed, "insect", named), within(s.p.liveInsects+1, maxThings, "insect"))
	if err != nil {
		return err
	}
	if effect >= Divide {
		return invalid("", "an effect must be fast, slow, stun or nocut")
	}
	insect := &Insect{Name: named, Keeper: owner.ID, At: t.ID}
	s.p.addInsect(insect)
	s.p.affect(insect, effect)
	return nil
}

// Rolls adds random values that are used before any of the generator's.
func (s *Setup) Rolls(rolls ...uint64) { s.p.dice.forced = append(s.p.dice.forced, rolls...) }

// Start returns a game of the level as it is now, which must have a player and a tecton.
func (s *Setup) Start() (*State, error) {
	if len(s.p.players) == 0 || len(s.p.tectons) == 0 {
		return nil, invalid("", "a level needs a player and a tecton")
	}
	game := play{State: s.p.clone()}
	game.playerIDs = maps.Clone(game.playerIDs)
	for _, p := range slices.SortedStableFunc(slices.Values(game.players), func(a, b *Player) int { return cmp.Compare(a.Role, b.Role) }) {
		game.order = append(game.order, p.ID)
	}
	game.beginTurn(0)
	return game.State, nil
}
