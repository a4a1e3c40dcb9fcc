package levels

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Crowded returns a small map with a tiny bag, on which tolls, door conditions and room locks meet at the same doors.
// So a door may open from one side alone, and what it asks for may not fit the bag.
func Crowded(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 5))
	rooms := 2 + random.IntN(3)
	item := func() string { return fmt.Sprint("i", random.IntN(3)) }
	room := func() string { return fmt.Sprint("r", random.IntN(rooms)) }
	oneIn := func(n int, text string) string {
		if random.IntN(n) > 0 {
			return ""
		}
		return text
	}
	lines := []string{"stack i0 i1 i2", fmt.Sprint("capacity ", 1+random.IntN(2))}
	for r := range rooms {
		lines = append(lines, fmt.Sprint("room r", r), oneIn(3, fmt.Sprintf("lock r%d: has %s%s", r, item(), oneIn(4, ", "+item()))))
	}
	for r := 1; r < rooms; r++ {
		door := fmt.Sprintf("door r%d <-> r%d", random.IntN(r), r)
		lines = append(lines, door+oneIn(4, " if has "+item())+oneIn(2, " spends "+item()+oneIn(6, " "+item())))
	}
	for i := range 3 + random.IntN(2) {
		lines = append(lines, fmt.Sprintf("room r%d: i%d", random.IntN(1+random.IntN(rooms)), i%3))
	}
	return strings.Join(append(lines,
		oneIn(4, fmt.Sprintf("action trade if at %s spends %s gives %s", room(), item(), item())),
		oneIn(4, fmt.Sprintf("action jump if at r%d goes r0", rooms-1)),
		fmt.Sprintf("goal at %s and has %s%s\n", room(), item(), oneIn(4, fmt.Sprintf(" and room %s has %s", room(), item()))),
	), "\n")
}
