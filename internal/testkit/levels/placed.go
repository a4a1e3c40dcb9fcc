package levels

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Placed returns a small map on which it matters where things are: guards that name a room, `lose` lines that test the
// bag in one room, doors that limit the load, things that nothing reads, and goals that read what lies in a room.
func Placed(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 6))
	rooms := 2 + random.IntN(3)
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	item := func() string { return fmt.Sprint("i", random.IntN(3)) }
	room := func() string { return fmt.Sprint("r", random.IntN(rooms)) }
	oneIn := func(n int, text string) string {
		if random.IntN(n) > 0 {
			return ""
		}
		return text
	}
	// The guards and the `lose` line tend to meet in one room, and the guards and the goal in one test.
	special := room()
	lying := "room " + special + " has " + item()
	load := fmt.Sprint("carrying <= ", random.IntN(3))
	guard := func() string { return one("not at "+special, "not at "+special, "at "+room(), lying, "false") }

	lines := []string{
		"stack i0 i1 i2 junk",
		"start r0" + oneIn(2, " with "+one("junk", "2 junk", item())),
		oneIn(3, fmt.Sprint("capacity ", 2+random.IntN(2))),
		oneIn(5, "weight "+item()+": "+one("0", "1")),
		oneIn(3, "guard "+item()+": "+guard()),
		oneIn(3, "guard drop "+one(item(), item(), "junk", "")+": "+guard()),
		oneIn(2, "lose at "+special+" and "+one("has "+item(), "not has "+item(), "not "+load)),
	}
	for r := range rooms {
		lines = append(lines, fmt.Sprint("room r", r))
	}
	for r := 1; r < rooms; r++ {
		door := fmt.Sprintf("door r%d %s r%d", random.IntN(r), one("<->", "<->", "->"), r)
		lines = append(lines, door+oneIn(2, " if "+one("has "+item(), "has "+item(), load)))
	}
	for i := range 3 + random.IntN(2) {
		lines = append(lines, fmt.Sprintf("room %s: i%d", one("r0", special, room()), i%3))
	}
	goal := one(fmt.Sprint("at r", rooms-1), "has "+item()+", "+item(), "has "+item()+" and "+lying)
	return strings.Join(append(lines, "goal "+goal+"\n"), "\n")
}
