package gen

// The time to prove a shortest win grows steeply with its length. So a level with one-way
// doors or small keys is a series of short chapters, each made and proved on its own. The
// goal of one is the start of the next, and each has its own keys, small keys too.
//
// What is proved of the chapters holds for the whole, because of three rules:
//
//   - A door uses up its key, and stays open. A shortest win of a chapter therefore ends with an
//     empty bag, and nothing from one chapter helps in another. So the lengths add up.
//   - A one-way door either ends a chapter, or leads back to a room on the way from the
//     chapter's start. So going back into a finished chapter cannot strand the player or an item.
//   - In a safe level, each small key lies on the way to a door that takes one. So there
//     is a key for every such door that the player can reach, whichever is opened first.

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/plan/budget"
	"github.com/latch/latch/internal/plan/solver"
)

// What a chapter should have at most, if the request leaves room for enough of them.
const (
	chapterLength    = 30
	chapterSmallKeys = 3
)

// chapterEffort is the solver's work on one candidate for a chapter. One that needs more is passed over.
const chapterEffort = 10 * budget.Millisecond

// InChapters reports whether the level is made, and proved, one chapter at a time.
func (r Request) InChapters() bool { return r.OneWay != 0 || r.SmallKeys != 0 }

// chapters shares a request out. It also returns how many chapters end in a one-way door.
func (r Request) chapters() (chapters []Request, endings int) {
	wanted := max((r.Length+chapterLength-1)/chapterLength, (r.SmallKeys+chapterSmallKeys-1)/chapterSmallKeys)
	n := max(1, min(wanted, (r.Rooms-1)/4, r.Length/4))
	endings = min(r.OneWay, n-1)
	for i := range n {
		share := func(total int) int { return (total + i) / n }
		c := r
		c.Rooms, c.Length = 1+share(r.Rooms-1), share(r.Length)
		c.OneWay, c.SmallKeys = share(r.OneWay-endings), share(r.SmallKeys)
		chapters = append(chapters, c)
	}
	return chapters, endings
}

func generateChapters(ctx context.Context, r Request, random *rand.Rand) (*adventure.Level, []*adventure.Command, error) {
	whole := &plan{Request: r, rooms: make([]room, 1), names: random.Uint64(), inChapters: true}
	requests, endings := r.chapters()
	noReturn := random.Perm(len(requests) - 1)[:endings]
	var chapters []candidate
	for i, request := range requests {
		chapter, err := climb(ctx, request, random, true)
		if err != nil {
			return nil, nil, err
		}
		whole.append(chapter.plan, slices.Contains(noReturn, i))
		chapters = append(chapters, chapter)
	}
	design, _ := whole.design() // each chapter has kept the rules
	level, err := adventure.NewLevel(design)
	if err != nil {
		return nil, nil, err
	}
	win := joinWins(level, chapters)
	if end, done := solver.Play(level.Start(), win); !end.Won() || done < len(win) {
		return nil, nil, errors.New("the chapters' wins do not win the whole level, which is a fault in Latch")
	}
	return level, win, nil
}

// append adds a chapter, which starts in the plan's last room.
func (p *plan) append(chapter *plan, noReturn bool) {
	first := len(p.rooms) - 1
	for _, r := range chapter.rooms[1:] {
		r.parent, r.parts = r.parent+first, slices.Clone(r.parts)
		for i := range r.parts {
			r.parts[i] += first
		}
		p.rooms = append(p.rooms, r)
	}
	goal := &p.rooms[len(p.rooms)-1]
	goal.opens, goal.noReturn = true, noReturn
}

// joinWins returns the chapters' wins as commands of the whole level, which has their rooms and items in the same order.
func joinWins(level *adventure.Level, chapters []candidate) (win []*adventure.Command) {
	var firstRoom adventure.Room
	var firstItem adventure.Item
	for _, chapter := range chapters {
		for _, cmd := range chapter.win {
			items := slices.Clone(cmd.Items)
			for i := range items {
				items[i] += firstItem
			}
			switch cmd.Verb {
			case adventure.Go:
				win = append(win, level.Go(firstRoom+cmd.Room))
			case adventure.Take:
				win = append(win, level.Take(items[0]))
			case adventure.Drop:
				win = append(win, level.Drop(items[0]))
			default:
				win = append(win, level.Combine(items...))
			}
		}
		firstRoom += adventure.Room(len(chapter.level.Rooms) - 1)
		firstItem += adventure.Item(len(chapter.level.Items))
	}
	return win
}

// makeChapter gives a new plan its shortcuts and small keys.
func (p *plan) makeChapter() {
	p.inChapters = true
	// A shortcut starts at least two doors from the start, and not at the goal.
	for _, i := range p.random.Perm(max(0, len(p.rooms)-3))[:p.OneWay] {
		r := &p.rooms[i+2]
		r.shortcut = 2 + p.random.IntN(3)
		if r.parent == 0 {
			r.parent = i + 1
		}
	}
	for placed := 0; placed < p.SmallKeys; {
		i := p.pick()
		if !p.rooms[i].small {
			p.rooms[i].small, p.rooms[i].parts = true, []int{p.smallKeyPlace(i)}
			placed++
		}
	}
}

// wayTo returns the rooms between a room and its chapter's start, nearest first, and that start.
func (p *plan) wayTo(i int) (way []int) {
	for {
		i = p.rooms[i].parent
		way = append(way, i)
		if i == 0 || p.rooms[i].opens {
			return way
		}
	}
}

func (p *plan) smallKeyPlace(i int) int {
	if !p.Safe {
		return p.hidingPlace(i)
	}
	way := p.wayTo(i)
	return way[p.random.IntN(len(way))]
}

// keepsChapterRules reports whether the shortcuts and small keys are still where they may be, as a change can move a room.
func (p *plan) keepsChapterRules() bool {
	for i, r := range p.rooms {
		if r.shortcut > 0 && len(p.wayTo(i)) < 2 || r.small && p.Safe && !slices.Contains(p.wayTo(i), r.parts[0]) {
			return false
		}
	}
	return true
}

// addChapterDoors adds the door into one of a plan's rooms, its key, and any shortcut out of it.
func (b *builder) addChapterDoors(p *plan, i int) {
	r := p.rooms[i]
	door := adventure.Door{From: adventure.Room(r.parent), To: adventure.Room(i), BothWays: !r.noReturn}
	switch {
	case r.small:
		if b.smallKey == nil {
			b.smallKey = []adventure.Item{b.item(smallKeyName(b.chapters))}
		}
		door.Toll = b.smallKey
		b.Rooms[r.parts[0]].Items = append(b.Rooms[r.parts[0]].Items, b.smallKey...)
	case len(r.parts) > 0:
		door.Toll = []adventure.Item{b.key(r, b.names.keys[i])}
	}
	b.Doors = append(b.Doors, door)
	if r.shortcut > 0 {
		way := p.wayTo(i)
		b.Doors = append(b.Doors, adventure.Door{From: door.To, To: adventure.Room(way[min(r.shortcut, len(way))-1])})
	}
	if r.opens {
		b.chapters, b.smallKey = b.chapters+1, nil
	}
}

func smallKeyName(chapter int) string {
	if chapter == 0 {
		return "small_key"
	}
	return fmt.Sprint("small_key", chapter+1)
}
