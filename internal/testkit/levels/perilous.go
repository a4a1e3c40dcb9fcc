package levels

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Perilous returns a short chain of rooms on which things matter in indirect ways: only a command that loses reads them,
// only a rival action wants them dropped, or only an action gets them out of a full bag.
func Perilous(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 7))
	rooms := 2 + random.IntN(3)
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	item := func() string { return fmt.Sprint("i", random.IntN(3)) }
	flag := func() string { return one("f", "g") }
	room := func() string { return fmt.Sprint("r", random.IntN(rooms)) }
	oneIn := func(n int, text string) string {
		if random.IntN(n) > 0 {
			return ""
		}
		return text
	}
	test := func() string {
		return oneIn(4, "not ") + one("has "+item(), "has "+item(), "here has "+item(), "room "+room()+" has "+item(), flag(), flag())
	}
	guard := func() string { return one("false", "false", "at "+room(), "not "+flag(), test()) }
	effect := func() string {
		return one("sets "+flag(), "sets f, g", "toggles "+flag(), "spends "+item(), "spends "+item()+" gives "+item(),
			"spends "+item()+" sets "+flag(), "once puts "+item()+" in "+room(), "once gives "+item())
	}

	lines := []string{
		"stack i0 i1 i2",
		"start r0" + oneIn(2, " with "+item()),
		"room pit",
		"lose at pit",
		"action idle if false sets f, g",
		oneIn(2, fmt.Sprint("capacity ", 1+random.IntN(2))),
		oneIn(4, "guard "+item()+": "+guard()),
		oneIn(2, "guard drop "+one(item(), item(), "")+": "+guard()),
		oneIn(4, "lose "+test()+oneIn(2, " and "+one(test(), "at "+room()))),
		oneIn(2, "door "+room()+" -> pit if "+test()+oneIn(2, " and "+test())),
	}
	for r := range rooms {
		lines = append(lines, fmt.Sprint("room r", r))
	}
	for r := 1; r < rooms; r++ {
		lines = append(lines, fmt.Sprintf("door r%d -> r%d", r-1, r)+oneIn(3, " if "+test()))
		lines = append(lines, oneIn(2, fmt.Sprintf("door r%d -> r%d", r, r-1)+oneIn(3, " if "+test())))
	}
	for i := range 1 + random.IntN(3) {
		lines = append(lines, fmt.Sprintf("room %s: i%d", one("r0", room()), i))
	}
	for range random.IntN(4) {
		lines = append(lines, "action "+one("a", "b", "c")+one("", " if at "+room(), " if "+test(), " if at "+room()+" or not f")+" "+effect())
	}
	goal := fmt.Sprint("at r", rooms-1) + oneIn(2, " and "+test()) + oneIn(4, " and "+test())
	return strings.Join(append(lines, "goal "+goal+"\n"), "\n")
}
