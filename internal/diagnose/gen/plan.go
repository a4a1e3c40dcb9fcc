package gen

import (
	"math/rand/v2"
	"slices"

	"github.com/latch/latch/engine/adventure"
)

// A plan is a level in outline. Its rooms are in an order in which they can be
// opened: each hangs off an earlier one, and the parts of its key lie in earlier ones.
// The last is the goal.
type plan struct {
	Request
	random *rand.Rand
	rooms  []room
	names  uint64 // seeds the choice of names
	// inChapters says that doors use up their keys, and then stay open.
	inChapters bool
}

type room struct {
	parent int
	parts  []int // where each lies; with none a door is open, and a classic room is shut
	split  int   // if above 0, the parts before this one are combined apart from the rest
	honed  bool  // the key takes one more recipe, with one input

	// These are for a level in chapters.
	small    bool // its door takes a small key, and its one part is where one lies
	shortcut int  // if above 0, a one-way door leads back to the room so many doors nearer the chapter's start
	opens    bool // it is the goal of one chapter, and the start of the next
	noReturn bool // its door is one-way
}

func newPlan(r Request, random *rand.Rand) *plan {
	p := &plan{Request: r, random: random, rooms: make([]room, r.Rooms), names: random.Uint64()}
	depth := make([]int, r.Rooms)
	for i := 1; i < r.Rooms; i++ {
		parent := max(0, i-1-random.IntN(3))
		for depth[parent] > r.Length/3 {
			parent = random.IntN(parent)
		}
		p.rooms[i].parent, depth[i] = parent, depth[parent]+1
	}
	if r.Classic {
		p.rooms[r.Rooms-1].parts = []int{0}
	}
	// With a third room in play, a key can nearly always be left behind; so a safe classic level starts from two.
	if parts := r.Length / 2; r.Classic && r.Safe && r.Rooms > 2 && parts > 1 && r.Capacity > 1 {
		middle, first := 1+random.IntN(r.Rooms-2), 1+random.IntN(parts-1)
		p.rooms[middle].parts, p.rooms[r.Rooms-1].parts = make([]int, first), slices.Repeat([]int{middle}, parts-first)
	}
	return p
}

// changed returns a copy with one random change.
func (p *plan) changed() *plan {
	next := *p
	next.rooms = slices.Clone(p.rooms)
	i := p.pick()
	r := &next.rooms[i]
	r.parts = slices.Clone(r.parts)
	switch choice := p.random.IntN(10); {
	case p.Capacity == 0 || choice == 0 && !p.Classic:
		r.parent = p.random.IntN(i)
		if p.random.IntN(2) == 0 {
			r.parent = i - 1
		}
	case r.small:
		r.parts[0] = next.smallKeyPlace(i)
	case choice == 1:
		r.honed = !r.honed && !p.Classic
	case choice == 2 && p.Capacity > 2:
		r.split = p.random.IntN(len(r.parts) + 1)
	case choice < 6 && len(r.parts) > 0:
		r.parts[p.random.IntN(len(r.parts))] = next.hidingPlace(i)
	case choice == 6 && len(r.parts) > 0:
		r.parts = r.parts[:len(r.parts)-1]
	case len(r.parts) == 0 || p.Capacity > 1 && p.parts() < p.Length:
		r.parts = append(r.parts, next.hidingPlace(i))
	}
	return &next
}

func (p *plan) parts() (n int) {
	for _, r := range p.rooms {
		n += len(r.parts)
	}
	return n
}

// pick returns a room other than the first, most often one that the goal depends on.
func (p *plan) pick() int {
	i := len(p.rooms) - 1
	if p.random.IntN(8) == 0 {
		return 1 + p.random.IntN(i)
	}
	var trail []int
	for i > 0 {
		trail = append(trail, i)
		switch r := p.rooms[i]; {
		case len(r.parts) > 0 && (p.Classic || p.random.IntN(4) == 0):
			i = r.parts[p.random.IntN(len(r.parts))]
		case p.Classic:
			i = 0 // on the corridor, no room is on the way to another
		default:
			i = r.parent
		}
	}
	return trail[p.random.IntN(len(trail))]
}

// hidingPlace returns a room for a part of a room's key. A classic room that is shut gets a key of its own.
func (p *plan) hidingPlace(i int) int {
	if p.inChapters {
		return i - 1 - p.random.IntN(min(i, 8)) // a chapter has few rooms, and what follows would fill its first
	}
	place := max(0, i-1-p.random.IntN(8))
	if p.random.IntN(3) == 0 {
		place = p.random.IntN(i)
	}
	if p.Classic && p.Safe && len(p.rooms[i].parts) > 0 && p.random.IntN(4) > 0 {
		return p.rooms[i].parts[0] // what is fetched from two rooms can be left in the wrong one
	}
	if p.Classic && place > 0 && len(p.rooms[place].parts) == 0 {
		p.rooms[place].parts = []int{p.hidingPlace(place)}
	}
	return place
}

// design spells the plan out. It reports false if a classic level would run out of letters, or a chapter breaks its rules.
func (p *plan) design() (adventure.Design, bool) {
	if !p.keepsChapterRules() {
		return adventure.Design{}, false
	}
	b := builder{Design: adventure.Design{Capacity: p.Capacity}, names: newNames(p)}
	for _, title := range b.names.rooms {
		b.Rooms = append(b.Rooms, adventure.RoomDesign{Name: title})
	}
	for i, r := range p.rooms[1:] {
		if p.inChapters {
			b.addChapterDoors(p, i+1)
			continue
		}
		to := b.names.place[i+1]
		var lock []adventure.Check
		if len(r.parts) > 0 {
			key := b.key(r, b.names.keys[i+1])
			lock = []adventure.Check{{Cond: adventure.Cond{Op: adventure.Has, Place: adventure.Inventory, Item: key, N: 1}}}
		}
		if p.Classic {
			b.Rooms[to].Locks = lock
		} else {
			b.Doors = append(b.Doors, adventure.Door{From: b.names.place[r.parent], To: to, BothWays: true, If: lock})
		}
	}
	for i := range b.Rooms {
		if p.Classic && b.Rooms[i].Locks == nil {
			b.Rooms[i].Locks = []adventure.Check{{}}
		}
	}
	b.Goal = adventure.Cond{Op: adventure.At, Place: b.names.place[len(p.rooms)-1]}
	return b.Design, !b.names.spent
}

type builder struct {
	adventure.Design
	names *names

	chapters int              // how many have been finished
	smallKey []adventure.Item // that of the present chapter, once it has one
}

// item adds an item with this name, or with "" any.
func (b *builder) item(title string) adventure.Item {
	if title == "" {
		title = b.names.next()
	}
	b.Items = append(b.Items, adventure.ItemDesign{Name: title})
	return adventure.Item(len(b.Items) - 1)
}

func (b *builder) recipe(title string, inputs ...adventure.Item) adventure.Item {
	made := b.item(title)
	b.Recipes = append(b.Recipes, adventure.Recipe{Inputs: inputs, Outputs: []adventure.Item{made}})
	return made
}

func (b *builder) key(r room, title string) adventure.Item {
	last := len(r.parts) - 1
	switch {
	case r.honed:
		return b.recipe(title, b.key(room{parts: r.parts, split: r.split}, ""))
	case last == 0:
		item, place := b.item(title), &b.Rooms[b.names.place[r.parts[0]]]
		place.Items = append(place.Items, item)
		return item
	case r.split > 0 && r.split < last:
		last = r.split
	}
	return b.recipe(title, b.key(room{parts: r.parts[:last]}, ""), b.key(room{parts: r.parts[last:]}, ""))
}
