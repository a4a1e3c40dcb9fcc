package story

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine/ink"
	"github.com/latch/latch/internal/plan/budget"
)

// A sampler has what random plays have found.
type sampler struct {
	games   uint64
	taken   map[ink.Point]int // how often each choice has been
	sampled map[Stop]sample   // the shortest play to each stop
}

// A sample is a play, with the choices that it has taken.
type sample struct {
	seed   uint64
	points []ink.Point
	way    Way
}

// The limits on one random play.
const (
	longestSample = 1000
	mostTurnWork  = 20 * budget.Millisecond
)

// sample plays at random until it is told that there is enough, or the budget ends. It leans to the choices that it has taken least.
func (x *Search) sample(b *budget.Budget, isEnough func() bool) {
	if x.taken == nil {
		x.taken, x.sampled = map[ink.Point]int{}, map[Stop]sample{}
	}
	for b.Err() == nil && !isEnough() {
		x.games++
		r := rand.New(rand.NewPCG(x.games, 0))
		stop, play := x.play(b, x.games, func(s *ink.State) int {
			i := r.IntN(s.Offered())
			if other := r.IntN(s.Offered()); x.games%2 == 0 && x.taken[s.ChoicePoint(other)] < x.taken[s.ChoicePoint(i)] {
				i = other
			}
			x.taken[s.ChoicePoint(i)]++
			return i
		})
		if best, ok := x.sampled[stop]; stop.Kind != Open && (!ok || len(play.way) < len(best.way)) {
			x.sampled[stop] = play
		}
	}
}

// play plays one game with the rolls of a seed. Pick returns the index of each choice, or -1 to stop.
func (x *Search) play(b *budget.Budget, seed uint64, pick func(*ink.State) int) (Stop, sample) {
	left := mostTurnWork
	spend := func(steps int) error {
		if left -= steps; left < 0 {
			return ink.ErrEndless
		}
		return spender(b)(steps)
	}
	s, err := x.space.Sample(seed, spend)
	play := sample{seed: seed, way: Way{{Rolls: slices.Clone(s.Drawn())}}}
	for err == nil && len(play.way) <= longestSample {
		if stop := stopOf(s, x.goal.Holds(s)); stop.Kind != Open {
			b.Spend(turnWork)
			return stop, play
		}
		i := pick(s)
		if i < 0 {
			break
		}
		play.points, left = append(play.points, s.ChoicePoint(i)), mostTurnWork
		err = s.Take(i, spend)
		play.way = append(play.way, Move{i + 1, slices.Clone(s.Drawn())})
	}
	if errors.Is(err, ink.ErrEndless) {
		x.noteStall(play.way, s.Endless())
	}
	return Stop{}, sample{}
}

// shorten leaves choices out of a random play, for as long as it still comes to the same stop.
func (x *Search) shorten(b *budget.Budget, stop Stop) Way {
	best := x.sampled[stop]
	for size := len(best.points) / 2; size > 0; size = min(size-1, size*3/4) {
		for from := 0; from+size <= len(best.points) && b.Err() == nil; from++ {
			rest := slices.Concat(best.points[:from], best.points[from+size:])
			got, play := x.play(b, best.seed, func(s *ink.State) int {
				for len(rest) > 0 { // one that is no longer offered is passed over
					point := rest[0]
					rest = rest[1:]
					for i := range s.Offered() {
						if s.ChoicePoint(i) == point {
							return i
						}
					}
				}
				return -1
			})
			if got == stop {
				best, from = play, from-1
			}
		}
	}
	x.sampled[stop] = best
	return best.way
}

// Ended is the goal of a story that has no other: any ending.
func Ended() ink.Goal { return ink.Goal{Holds: (*ink.State).Ended} }
