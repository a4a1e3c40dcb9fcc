package fungorium

import "github.com/latch/latch/internal/base/name"

type (
	// A TectonID is a place in [State.Tectons]. Older tectons have lower ones.
	TectonID int32
	// A PlayerID is a place in [State.Players].
	PlayerID int32
)

// A Player is a grower, who is one fungus, or a keeper of insects.
type Player struct {
	ID    PlayerID
	Name  string
	Role  Role
	Score int

	thick   bool
	spores  []Spore // what its shots are drawn from
	bodies  set[TectonID]
	threads map[Gap]*Thread
	insects set[*Insect]
}

// A Tecton is a piece of the crust.
type Tecton struct {
	ID         TectonID
	Name       string
	Kind       Kind
	Neighbours []TectonID // oldest first
	Spores     []Spore    // oldest first
	Body       *Body      // or nil

	fresh      int       // round ends for which its spores are still fresh
	threads    []*Thread // that touch it
	insects    set[*Insect]
	childCount childCount
}

// Boosted reports whether growing to or from the tecton is cheaper.
func (t *Tecton) Boosted() bool { return t.fresh > 0 && len(t.Spores) > 0 }

// A Body is the fruit of a fungus. It feeds the threads that lead to it, and shoots spores.
type Body struct {
	Owner                PlayerID
	Age, Cooldown, Shots int
}

// A Gap is a pair of tectons, the older first.
type Gap [2]TectonID

// Between returns the gap between two tectons.
func Between(a, b TectonID) Gap { return Gap{min(a, b), max(a, b)} }

// across returns the end that t is not.
func (g Gap) across(t TectonID) TectonID { return g[0] + g[1] - t }

// A Thread spans the gap between two neighbouring tectons.
type Thread struct {
	Owner       PlayerID
	Gap         Gap
	Age, Hunger int
	Cut         bool
	Dying       int // round ends that are left to it, once it is cut

	dead bool
}

// An Insect walks on threads and eats spores.
type Insect struct {
	Name   string
	Keeper PlayerID
	At     TectonID
	Effect Spore // Plain if it has none
	Lasts  int   // round ends that are left to its effect

	serial     int  // counts up from the oldest
	walked     int  // steps used in this round
	stuck      bool // one of them began on a sticky tecton
	dead       bool
	childCount childCount
}

// String returns the name as a script spells it.
func (p *Player) String() string { return name.Quote(p.Name) }

// String returns the name as a script spells it.
func (t *Tecton) String() string { return name.Quote(t.Name) }

// String returns the name as a script spells it.
func (i *Insect) String() string { return name.Quote(i.Name) }

// A set is for what is only ever shown or dealt out after sorting. The zero set is empty.
type set[T comparable] map[T]struct{}

func (s *set[T]) add(v T) {
	if *s == nil {
		*s = set[T]{}
	}
	(*s)[v] = struct{}{}
}

func (s set[T]) has(v T) bool {
	_, ok := s[v]
	return ok
}
