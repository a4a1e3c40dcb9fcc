// Package gen makes adventure levels to order. Start with [Generate].
//
// It starts from a plain level and changes one thing at a time, keeping each
// change that brings the shortest win no further from the length asked for.
// The solver measures every candidate, so what is returned has been proved.
// A level with one-way doors or small keys is made in chapters: see chapters.go.
package gen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// A Request says what level is wanted. The same request always gives the same level.
type Request struct {
	Seed   uint64
	Rooms  int // of a classic level, how many of its ten may be entered
	Length int // of the shortest win
	// Capacity may be [adventure.Unlimited], which leaves a classic level's open.
	Capacity int
	Classic  bool // numbered rooms on a corridor, letters for items, and recipes with two inputs
	Safe     bool // no traps
	// OneWay is how many doors lead one way only, and SmallKeys how many use up a key that fits other doors too.
	OneWay, SmallKeys int
}

// The limits on a request.
const (
	MaxRooms  = 1000
	MaxLength = 1000
)

// ErrImpossible is wrapped by the error for a request that no level can meet.
var ErrImpossible = errors.New("no level can meet this request")

// effort bounds the solver on one candidate. It is memory and not time, so that the machine's speed makes no difference.
var effort = budget.Limits{Timeout: 24 * time.Hour, MaxMemory: 12 << 20}

// Generate returns a level and a shortest win of it. It tries until the context
// ends, or until so many changes have failed that it gives up with [engine.ErrBudget].
func Generate(ctx context.Context, r Request) (*adventure.Level, []*adventure.Command, error) {
	if err := r.check(); err != nil {
		return nil, nil, err
	}
	random := rand.New(rand.NewPCG(r.Seed, 0))
	if r.InChapters() {
		return generateChapters(ctx, r, random)
	}
	made, err := climb(ctx, r, random, false)
	return made.level, made.win, err
}

// A candidate is a plan that the solver has measured.
type candidate struct {
	*plan
	level *adventure.Level
	win   []*adventure.Command
}

const (
	attempts = 40  // fresh starts
	patience = 300 // changes in a row that may bring no gain, before the next start
)

// climb changes a plan until it meets the request, which is for a whole level or for one chapter.
func climb(ctx context.Context, r Request, random *rand.Rand, isChapter bool) (candidate, error) {
	distance := func(length int) int { return max(length-r.Length, r.Length-length) }
	nearest := 0
	for attempt := range attempts {
		best, gap := newPlan(r, random), math.MaxInt
		if isChapter {
			best.makeChapter()
		}
		if r.Classic && r.Capacity == adventure.Unlimited && (attempt+r.Length)%2 == 1 {
			best.Capacity = 2 + attempt/2%3 // drops make lengths that nothing else can
		}
		for next, stale := best, 0; stale < patience; next, stale = best.changed(), stale+1 {
			c, ok := next.measure(ctx)
			if err := context.Cause(ctx); err != nil {
				return candidate{}, err
			}
			off := distance(len(c.win))
			if !ok || off > gap {
				continue
			}
			// Only on the corridor can a change make a trap, and there a proof costs too much for one that gains nothing.
			needsProof := r.Safe && (r.Classic || off == 0)
			if needsProof && (off == gap || !isSafe(ctx, c.level)) {
				continue
			}
			if off == 0 {
				return c, nil
			}
			if off < gap {
				stale = 0
			}
			if off < distance(nearest) {
				nearest = len(c.win)
			}
			best, gap = next, off
		}
	}
	if isChapter {
		return candidate{}, engine.OverBudget("no such level was found; try other settings")
	}
	const message = "no such level was found: the nearest had a shortest win of %d; try other settings"
	return candidate{}, engine.OverBudget(fmt.Sprintf(message, nearest))
}

func (r Request) check() error {
	impossible := func(why string) error { return fmt.Errorf("%w: %s", ErrImpossible, why) }
	switch {
	case r.Rooms < 2 || r.Rooms > MaxRooms || r.Classic && r.Rooms > 10:
		return fmt.Errorf("the rooms must be from 2 to %d, or to 10 in a classic level", MaxRooms)
	case r.Length < 1 || r.Length > MaxLength:
		return fmt.Errorf("the length must be from 1 to %d", MaxLength)
	case r.Capacity < 0:
		return errors.New("the capacity cannot be negative")
	case r.Classic && r.InChapters():
		return errors.New("a classic level has no doors, so it cannot have one-way doors or small keys")
	case r.OneWay < 0 || r.OneWay > (r.Rooms-1)/3:
		return fmt.Errorf("with %d rooms, the one-way doors must be from 0 to %d", r.Rooms, (r.Rooms-1)/3)
	case r.SmallKeys < 0 || r.SmallKeys > r.Rooms/2:
		return fmt.Errorf("with %d rooms, the small keys must be from 0 to %d", r.Rooms, r.Rooms/2)
	case r.Capacity == 0 && r.SmallKeys > 0:
		return impossible("with capacity 0 no key can be carried")
	case r.Classic && (r.Capacity == 0 || r.Length == 1):
		return impossible("a classic level is won only by taking J and going to room 9")
	case r.Capacity == 0 && r.Length >= r.Rooms:
		return impossible("with capacity 0 a win is a walk, which is shorter than the number of rooms")
	}
	return nil
}

// measure reports false if a plan makes no level, or none that is known to be winnable.
func (p *plan) measure(ctx context.Context) (candidate, bool) {
	design, ok := p.design()
	if !ok {
		return candidate{}, false
	}
	level, err := adventure.NewLevel(design)
	if err != nil {
		return candidate{}, false
	}
	b := budget.New(ctx, effort)
	if p.inChapters {
		b = b.Within(chapterEffort)
	}
	result, err := solver.New(level.Start()).Shortest(b)
	return candidate{p, level, result.Commands}, err == nil && result.Winnable
}

func isSafe(ctx context.Context, level *adventure.Level) bool {
	safety, _ := solver.New(level.Start()).Traps(budget.New(ctx, effort), solver.TrapOptions{Most: 1}) // unknown counts as no
	return safety.Safe()
}
