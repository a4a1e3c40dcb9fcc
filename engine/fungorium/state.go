package fungorium

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
)

// A State is a game at one moment. It implements [engine.State].
// What its methods return is part of it, and the caller must not change that.
type State struct {
	rules  *Rules
	order  []PlayerID // of turns
	round  int
	turn   int // a place in order
	points int
	over   bool
	dice   dice

	// These are oldest first. The dead stay in them until the round ends, so
	// that a death costs nothing that grows with the level.
	players []*Player
	tectons []*Tecton
	threads []*Thread
	insects []*Insect

	// These find things by the key of their name. A dead insect keeps its name, as nil.
	playerIDs    map[string]PlayerID
	tectonIDs    map[string]TectonID
	insectsNamed map[string]*Insect

	bridges map[Gap]int      // how many threads span each gap
	touches map[fungusAt]int // how many of a fungus's threads touch a tecton
	fed     set[fungusAt]

	liveThreads, liveInsects, spores int
}

// Rules returns the level's numbers.
func (s *State) Rules() Rules { return *s.rules }

// Round returns the number of the round, from 1.
func (s *State) Round() int { return s.round }

// Current returns the player whose turn it is, or nil once the game is over.
func (s *State) Current() *Player {
	if s.over {
		return nil
	}
	return s.players[s.order[s.turn]]
}

// Points returns what the current grower has left to spend. In a keeper's turn it is 0.
func (s *State) Points() int { return s.points }

// Players returns the players, in the order in which they were set up.
func (s *State) Players() []*Player { return s.players }

// Tectons returns the tectons, oldest first.
func (s *State) Tectons() []*Tecton { return s.tectons }

// Threads yields the threads, oldest first.
func (s *State) Threads() iter.Seq[*Thread] {
	return where(s.threads, func(t *Thread) bool { return !t.dead })
}

// Insects yields the insects, oldest first.
func (s *State) Insects() iter.Seq[*Insect] {
	return where(s.insects, func(i *Insect) bool { return !i.dead })
}

func where[T any](all []T, keep func(T) bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, v := range all {
			if keep(v) && !yield(v) {
				return
			}
		}
	}
}

// Player returns the player with a name, or nil.
func (s *State) Player(named string) *Player {
	if id, ok := s.playerIDs[name.Key(named)]; ok {
		return s.players[id]
	}
	return nil
}

// Tecton returns the tecton with a name, or nil.
func (s *State) Tecton(named string) *Tecton {
	if id, ok := s.tectonIDs[name.Key(named)]; ok {
		return s.tectons[id]
	}
	return nil
}

// Insect returns the living insect with a name, or nil.
func (s *State) Insect(named string) *Insect { return s.insectsNamed[name.Key(named)] }

// Thread returns a fungus's thread between two tectons, in either order, or nil.
func (s *State) Thread(grower, a, b string) *Thread {
	owner, from, to := s.Player(grower), s.Tecton(a), s.Tecton(b)
	if owner == nil || from == nil || to == nil {
		return nil
	}
	return owner.threads[Between(from.ID, to.ID)]
}

// GapName returns "A-B", which is how facts name a thread.
func (s *State) GapName(g Gap) string { return s.tectons[g[0]].Name + "-" + s.tectons[g[1]].Name }

// Steps returns how many steps an insect has left in this round.
func (s *State) Steps(i *Insect) int {
	speed := s.rules.Speed
	switch i.Effect {
	case Stun:
		speed = 0
	case Fast:
		speed = s.rules.FastSpeed
	case Slow:
		speed = s.rules.SlowSpeed
	}
	if s.isStuck(i) {
		speed = min(speed, s.rules.SlowSpeed)
	}
	return max(0, speed-i.walked)
}

// isStuck reports whether an insect has been on a sticky tecton in this turn.
func (s *State) isStuck(i *Insect) bool { return i.stuck || s.tectons[i.At].Kind == Sticky }

// Range returns how many tectons far a body can shoot.
func (s *State) Range(b *Body) int {
	if b.Age >= s.rules.MatureAge {
		return 2
	}
	return 1
}

// Winners returns those with the highest score in a role, once the game is over.
func (s *State) Winners(role Role) (winners []*Player) {
	best := 0
	for p := range where(s.players, func(p *Player) bool { return s.over && p.Role == role }) {
		if p.Score > best {
			best, winners = p.Score, nil
		}
		if p.Score == best {
			winners = append(winners, p)
		}
	}
	return winners
}

// Outcome implements [engine.State]: over or unfinished. Both are successes.
func (s *State) Outcome() engine.Outcome {
	if s.over {
		return engine.Outcome{Name: "over", Success: true}
	}
	return engine.Outcome{Name: "unfinished", Success: true}
}

// Clone implements [engine.State].
func (s *State) Clone() engine.State { return s.clone() }

// clone copies the players, tectons, threads and insects, and builds the indexes anew for the copies.
func (s *State) clone() *State {
	c := *s
	c.players, c.tectons, c.threads, c.insects = copies(s.players), copies(s.tectons), nil, nil
	c.tectonIDs, c.insectsNamed, c.fed = maps.Clone(s.tectonIDs), maps.Clone(s.insectsNamed), maps.Clone(s.fed)
	c.bridges, c.touches = make(map[Gap]int, len(s.bridges)), make(map[fungusAt]int, len(s.touches))
	c.liveThreads, c.liveInsects = 0, 0
	for _, p := range c.players {
		p.bodies, p.threads, p.insects = maps.Clone(p.bodies), nil, nil
	}
	for _, t := range c.tectons {
		t.Neighbours, t.Spores, t.threads, t.insects = slices.Clone(t.Neighbours), slices.Clone(t.Spores), nil, nil
		if t.Body != nil {
			t.Body = new(*t.Body)
		}
	}
	for t := range s.Threads() {
		c.indexThread(new(*t))
	}
	for i := range s.Insects() {
		c.indexInsect(new(*i))
	}
	return &c
}

func copies[T any](all []*T) []*T {
	values, pointers := make([]T, len(all)), make([]*T, len(all))
	for i, v := range all {
		values[i], pointers[i] = *v, &values[i]
	}
	return pointers
}

func (s *State) indexThread(t *Thread) {
	owner := s.players[t.Owner]
	if owner.threads == nil {
		owner.threads = map[Gap]*Thread{}
	}
	s.threads, owner.threads[t.Gap] = append(s.threads, t), t
	s.liveThreads++
	s.bridges[t.Gap]++
	for _, end := range t.Gap {
		s.tectons[end].threads = append(s.tectons[end].threads, t)
		s.touches[fungusAt{t.Owner, end}]++
	}
}

func (s *State) indexInsect(i *Insect) {
	s.insects, s.insectsNamed[name.Key(i.Name)] = append(s.insects, i), i
	s.liveInsects++
	s.players[i.Keeper].insects.add(i)
	s.tectons[i.At].insects.add(i)
}

// A childCount says how many of the names X.2, X.3 and so on have been tried for the children of X.
type childCount int

// childName returns the first name X.n that has never been used.
func childName[T any](parent string, l *childCount, used map[string]T) string {
	for {
		*l++
		child := parent + "." + strconv.Itoa(int(*l)+1)
		if _, taken := used[name.Key(child)]; !taken {
			return child
		}
	}
}

func adjacent(a, b *Tecton) bool {
	_, found := slices.BinarySearch(a.Neighbours, b.ID)
	return found
}

// rival returns the fungus, other than this one, that holds a single tecton, or nil.
func (s *State) rival(grower *Player, t *Tecton) *Player {
	holder := grower.ID
	switch {
	case t.Kind != Single:
	case t.Body != nil:
		holder = t.Body.Owner
	case len(t.threads) > 0:
		holder = t.threads[0].Owner
	}
	if holder == grower.ID {
		return nil
	}
	return s.players[holder]
}
