package levels

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Reversible returns a small level in which most moves can be undone: it has levers, a lamp that can be
// filled and a fare that can be earned. Now and then one of them has a catch, so that some levels have a trap.
func Reversible(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 11))
	var text strings.Builder
	line := func(words ...string) { text.WriteString(strings.Join(words, " ") + "\n") }
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	sometimes := func(words string) string { return one(words, "", "", "", "") }
	rooms := 3 + random.IntN(3)
	room := func() string { return fmt.Sprint("r", random.IntN(rooms)) }
	hasLever, hasLamp, hasFare := random.IntN(3) > 0, random.IntN(2) == 0, random.IntN(3) == 0

	tests := []string{"has key", "open", "has key or open"}
	if hasLever {
		tests = append(tests, "on", "on", "not on", "not on", "on or has key")
	}
	if hasLamp {
		tests = append(tests, "has lamp and count oil > 0", "has lamp", "count oil > 0", "not has lamp", "count oil < 2", "count oil = 1")
	}
	also := func() string { return sometimes("and (" + one(tests...) + ")") }
	door := func(from, arrow, to string) {
		fare := ""
		if hasFare {
			fare = one("costs coin", "costs 2 coin", "", "", "", "")
		}
		line("door", from, arrow, to, one("if "+one(tests...), "", ""), fare)
	}
	for i := range rooms {
		line(fmt.Sprint("room r", i))
	}
	for i := 1; i < rooms; i++ {
		here, before := fmt.Sprint("r", i), fmt.Sprint("r", random.IntN(i))
		if random.IntN(3) > 0 {
			door(before, "<->", here)
			continue
		}
		door(before, "->", here)
		door(here, "->", fmt.Sprint("r", random.IntN(i)))
	}
	line(sometimes("capacity 1"))
	line("room", room()+": key")
	line("action unbar if at", room(), also(), one("", "once", "spends key"), "sets open")
	line(sometimes("guard " + one("drop key", "key") + ": " + one(append(tests, "not at "+room())...)))
	if hasLever {
		if random.IntN(2) == 0 {
			line("action pull if at", room(), also(), "toggles on", sometimes("goes "+room()))
		} else {
			line("action raise if at", room(), also(), sometimes("spends key"), "sets on")
			line("action lower if at", room(), also(), "clears on")
		}
		line(sometimes("every go if at " + room() + " " + one("toggles", "clears", "sets") + " on"))
	}
	if hasLamp {
		dark := room()
		line("counter oil:", one("0", "1", "2"), "max 2")
		line("room", room()+": lamp")
		line("action fill if at", room(), "and has lamp", also(), "gives", one("1", "2"), "oil")
		line("every go if at", dark, one("and has lamp", "and has lamp", ""), "spends", one("oil", "oil", "oil", "2 oil", "oil sets open"))
		line(one("guard drop lamp: not at "+dark, ""))
		line(sometimes("lose at " + dark + " and count oil = 0"))
	}
	if hasFare {
		line(one("counter coin: 0 max 2", "counter coin: 2 max 2", "counter coin: 1 max 3"))
		line("action work if at", one("r0", room()), also(), "gives coin")
	}
	line("goal at", room(), "and open", also())
	return text.String()
}
