package levels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The levels in this file are too large for brute force. They are for measuring the solver, and some cannot be won.

// Classic returns a corridor level whose last key comes from a tree of at most 11 recipes, beside two that lead nowhere.
// The keys to the rooms are among the tree's items, so that using one up shuts a room.
func Classic(seed uint64, recipes, capacity int) string {
	random := rand.New(rand.NewPCG(seed, 3))
	letters := strings.Split("ABCDEFGHIKLMNOPQRSTUVWXYZ", "")
	random.Shuffle(len(letters), func(i, j int) { letters[i], letters[j] = letters[j], letters[i] })
	leaves, lines := []string{"J"}, []string{}
	for range recipes {
		i := random.IntN(len(leaves))
		lines = append(lines, fmt.Sprintf("recipe %s + %s -> %s", letters[0], letters[1], leaves[i]))
		leaves, letters = append(slices.Delete(leaves, i, i+1), letters[:2]...), letters[2:]
	}
	pairs := random.Perm(len(leaves))
	for i := range random.IntN(3) {
		lines = append(lines, fmt.Sprintf("recipe %s + %s -> %s", leaves[pairs[i]], letters[i], letters[(i+1)%2]))
	}
	leaves = append(leaves, letters[:random.IntN(2)]...)
	// A room is used only once its key has been put in another.
	open, stock := []int{0}, make([][]string, 9)
	random.Shuffle(len(leaves), func(i, j int) { leaves[i], leaves[j] = leaves[j], leaves[i] })
	for _, item := range leaves {
		room := open[len(open)-1-random.IntN(min(len(open), 1+random.IntN(4)))]
		stock[room] = append(stock[room], item)
		if item > "A" && item < "J" {
			open = append(open, int(item[0]-'A'))
		}
	}
	text := fmt.Sprintln("capacity", capacity)
	for room, items := range stock {
		if len(items) > 0 {
			text += fmt.Sprintf("room %d: %s\n", room, strings.Join(items, " "))
		}
	}
	return text + strings.Join(lines, "\n") + "\n"
}

// A mapMaker builds a long, branching map from its start to its goal.
type mapMaker struct {
	*rand.Rand
	stock          [][]string // by room
	items          int
	recipes, doors []string
}

// Map returns a map with locked doors, crafted keys, tolls and one-way doors.
func Map(seed uint64, rooms, capacity int) string {
	g := &mapMaker{Rand: rand.New(rand.NewPCG(seed, 4)), stock: make([][]string, rooms)}
	for room := 1; room < rooms; room++ {
		door := fmt.Sprintf("door r%d <-> r%d", max(0, room-1-g.IntN(3)), room)
		switch kind := g.IntN(100); {
		case kind < 30 || room == rooms-1:
			door += " if has " + g.provide(room, 2)
		case kind < 40:
			door += " spends " + g.hide("coin", room)
		case kind < 45:
			door = strings.Replace(door, "<->", "->", 1)
		}
		g.doors = append(g.doors, door)
	}
	for from := 7; from < rooms; from += 1 + g.IntN(12) {
		g.doors = append(g.doors, fmt.Sprintf("door r%d -> r%d", from, from-4-g.IntN(4)))
	}
	for range rooms / 5 {
		g.hide(g.newItem(), 1+g.IntN(rooms-1))
	}
	lines := []string{fmt.Sprint("capacity ", capacity), "stack coin"}
	for room, items := range g.stock {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("room r%d: %s", room, strings.Join(items, " ")), ": "))
	}
	return strings.Join(slices.Concat(lines, g.recipes, g.doors), "\n") + fmt.Sprintf("\nstart r0\ngoal at r%d\n", rooms-1)
}

func (g *mapMaker) newItem() string {
	g.items++
	return fmt.Sprint("i", g.items)
}

// hide puts an item in one of the few rooms before another.
func (g *mapMaker) hide(item string, before int) string {
	room := before - 1 - g.IntN(min(before, 6))
	g.stock[room] = append(g.stock[room], item)
	return item
}

// provide returns a new item that can be found or made before a room, by recipes that are nested at most so deep.
func (g *mapMaker) provide(before, depth int) string {
	item := g.newItem()
	if g.IntN(4) >= depth {
		return g.hide(item, before)
	}
	recipe := fmt.Sprintf("recipe %s + %s -> %s", g.provide(before, depth-1), g.provide(before, depth-1), item)
	if g.IntN(3) == 0 {
		recipe += " if has " + g.provide(before, 0)
	}
	g.recipes = append(g.recipes, recipe)
	return item
}
