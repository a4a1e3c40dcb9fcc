// Package fungorium has the rules of a turn-based game for several players.
// Growers spread fungi over the drifting pieces of a planet's crust, the
// tectons. Keepers steer insects that walk the fungi's threads and eat their spores.
//
// Lay a level out with a [Setup], and play its [State] with commands such as
// [Grow] and [Move]. Names ignore letter case. Chance comes only from the
// level's seed, so the same commands always make the same game. A choice among
// n things, if n is more than 1, is the next random value modulo n. The values are
// the level's rolls, and then those of SplitMix64, started at the seed.
//
// To read the rules, start with actions.go, and then round.go for the end of a round.
package fungorium

import (
	"fmt"

	"github.com/latch/latch/engine"
)

// The limits. A set-up past one is invalid, and a game that outgrows one ends
// with an error that wraps [engine.ErrBudget].
const (
	MaxNumber = 1_000_000 // for any number but seeds and rolls
	maxSpores = 1_000_000 // on all tectons together
	maxThings = 100_000   // each of tectons, threads and insects
)

// The reasons for which a command is refused.
const (
	GameOver    engine.Reason = "game-over"
	WrongRole   engine.Reason = "wrong-role"
	Unknown     engine.Reason = "unknown"
	NotAdjacent engine.Reason = "not-adjacent"
	NotFed      engine.Reason = "not-fed"
	HasThread   engine.Reason = "has-thread"
	Taken       engine.Reason = "taken"
	NoPoints    engine.Reason = "no-points"
	NoBody      engine.Reason = "no-body"
	NotYours    engine.Reason = "not-yours"
	Recharging  engine.Reason = "recharging"
	OutOfRange  engine.Reason = "out-of-range"
	NoThread    engine.Reason = "no-thread"
	IsBarren    engine.Reason = "barren"
	HasBody     engine.Reason = "has-body"
	FewSpores   engine.Reason = "few-spores"
	NotStunned  engine.Reason = "not-stunned"
	Stunned     engine.Reason = "stunned"
	NoSteps     engine.Reason = "no-steps"
	CannotCut   engine.Reason = "cannot-cut"
	AlreadyCut  engine.Reason = "already-cut"
)

// Kind is what a tecton does to the fungi or the insects on it.
type Kind uint8

// The kinds of tecton.
const (
	Open       Kind = iota // no restriction
	Single                 // only one fungus may be present
	Barren                 // no body may grow
	Absorbing              // threads that touch it vanish at AbsorbAge
	Sustaining             // threads that touch it never starve
	Sticky                 // an insect that has been on it in a turn has at most SlowSpeed steps in that turn
)

// String returns the kind as a script spells it.
func (k Kind) String() string {
	return [...]string{"open", "single", "barren", "absorbing", "sustaining", "sticky"}[k]
}

// Spore is a kind of spore. As an insect's effect, Plain means none.
type Spore uint8

// The kinds of spore, and what eating one does.
const (
	Plain  Spore = iota // nothing
	Fast                // the insect has FastSpeed steps a turn
	Slow                // it has SlowSpeed steps a turn
	Stun                // it cannot move, cut or eat, and can be devoured
	NoCut               // it cannot cut
	Divide              // a new insect appears
)

// String returns the kind as a script spells it.
func (s Spore) String() string {
	return [...]string{"plain", "fast", "slow", "stun", "nocut", "divide"}[s]
}

// isEffect reports whether the spore stays with the insect that eats it.
func (s Spore) isEffect() bool { return Fast <= s && s <= NoCut }

// Role is the side of the game that a player is on. Each has its own winners.
type Role uint8

// The roles, in the order in which they play.
const (
	Grower Role = iota
	Keeper
)

// String returns "grower" or "keeper".
func (r Role) String() string { return [...]string{"grower", "keeper"}[r] }

// Rules are the numbers of a level. Start from [DefaultRules].
type Rules struct {
	Seed       uint64
	Rounds     int // the length of the game
	SplitEvery int // one tecton splits in every such round; 0 means never

	Points      int // a grower's budget for a turn
	Cost        int // of any grower's action
	BoostedCost int // of growing to or from fresh spores
	BoostRounds int // for which spores are fresh

	Recharge   int // the cooldown of a new body, and after each shot
	ShotSize   int // spores in a shot
	Shots      int // in a body's life
	MatureAge  int // from which a body's range is 2
	BodySpores int // that a new body takes

	Speed, FastSpeed, SlowSpeed int // an insect's steps in a turn
	EffectRounds                int
	Nutrient                    [Divide + 1]int // of each kind of spore

	AbsorbAge         int // at which an absorbing tecton takes a thread
	StarveRounds      int // unfed round ends in a row that kill a thread
	CutThin, CutThick int // round ends from a cut to the thread's death
}

// DefaultRules returns the numbers of a level that sets none.
func DefaultRules() Rules {
	return Rules{
		Seed: 1, Rounds: 20, SplitEvery: 4,
		Points: 4, Cost: 2, BoostedCost: 1, BoostRounds: 2,
		Recharge: 2, ShotSize: 2, Shots: 4, MatureAge: 4, BodySpores: 3,
		Speed: 2, FastSpeed: 3, SlowSpeed: 1, EffectRounds: 2,
		Nutrient:  [...]int{Plain: 2, Fast: 1, Slow: 3, Stun: 5, NoCut: 3, Divide: 1},
		AbsorbAge: 3, StarveRounds: 2, CutThin: 2, CutThick: 3,
	}
}

// A Parameter is one of the numbers in [Rules]. It may be from Least to [MaxNumber].
type Parameter struct {
	Name  string
	Least int
	Value *int
}

// Parameters returns all the numbers but the seed, which may be anything.
func (r *Rules) Parameters() []Parameter {
	all := []Parameter{
		{"rounds", 1, &r.Rounds},
		{"points", 1, &r.Points},
		{"cost", 1, &r.Cost},
		{"boosted_cost", 1, &r.BoostedCost},
		{"boost_rounds", 0, &r.BoostRounds},
		{"recharge", 1, &r.Recharge},
		{"shot_size", 1, &r.ShotSize},
		{"shots", 1, &r.Shots},
		{"mature_age", 0, &r.MatureAge},
		{"body_spores", 1, &r.BodySpores},
		{"speed", 1, &r.Speed},
		{"fast_speed", 1, &r.FastSpeed},
		{"slow_speed", 1, &r.SlowSpeed},
		{"effect_rounds", 1, &r.EffectRounds},
		{"absorb_age", 1, &r.AbsorbAge},
		{"starve_rounds", 1, &r.StarveRounds},
		{"cut_thin", 1, &r.CutThin},
		{"cut_thick", 1, &r.CutThick},
		{"split_every", 0, &r.SplitEvery},
	}
	for spore := range r.Nutrient {
		all = append(all, Parameter{fmt.Sprint("nutrient_", Spore(spore)), 0, &r.Nutrient[spore]})
	}
	return all
}

// dice are the game's chance: forced rolls first, and then SplitMix64.
type dice struct {
	forced []uint64 // never written to, so copies may share it
	state  uint64
}

// draw picks one of n choices. With only one, it uses nothing up.
func (d *dice) draw(n int) int {
	if n == 1 {
		return 0
	}
	return int(d.roll() % uint64(n))
}

func (d *dice) roll() (z uint64) {
	if len(d.forced) > 0 {
		z, d.forced = d.forced[0], d.forced[1:]
		return z
	}
	d.state += 0x9e3779b97f4a7c15
	z = d.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
