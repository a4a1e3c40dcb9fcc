package levels

import (
	"math/rand/v2"
	"strings"
)

// A levelMaker draws small levels. Each uses a random few of the language's
// features, so that some have all and many have only those that the search has shortcuts for.
type levelMaker struct {
	*rand.Rand
	rooms, items, flags, counters []string
	holding                       []string // at the start
	defined                       int
	isRich                        bool
	wild                          map[string]bool
	text                          strings.Builder
}

func (g *levelMaker) one(choices ...string) string { return choices[g.IntN(len(choices))] }
func (g *levelMaker) room() string                 { return g.one(g.rooms...) }
func (g *levelMaker) item() string                 { return g.one(g.items...) }
func (g *levelMaker) flag() string                 { return g.one(g.flags...) }

// may reports, one time in n, that a feature is to be used, if this level has it.
func (g *levelMaker) may(feature string, n int) bool {
	if _, known := g.wild[feature]; !known {
		g.wild[feature] = g.IntN(4) == 0
	}
	return g.wild[feature] && g.IntN(n) == 0
}

func (g *levelMaker) line(words ...string) { g.text.WriteString(strings.Join(words, " ") + "\n") }

func (g *levelMaker) cond() string {
	if test := g.richTest(); test != "" {
		return test
	}
	switch {
	case g.mayUse("quorums", 8):
		return g.twoOf(g.cond)
	case g.may("not", 4):
		return "not " + g.cond()
	case g.may("or", 4):
		return "(" + g.cond() + " or " + g.cond() + ")"
	case g.IntN(7) == 0:
		return "(" + g.cond() + " and " + g.cond() + ")"
	case g.may("actions", 3):
		return g.flag()
	case g.may("at", 3):
		return "at " + g.room()
	case g.may("rooms", 3):
		return g.one("here", "room "+g.room(), "room "+g.room()) + " has " + g.item()
	case g.may("counts", 4):
		return "count " + g.item() + g.one(" >= 2", " >= 2", " = 1", " < 2")
	case g.may("lists", 8):
		return g.one("inventory", "here", "room "+g.room()) + " = " + g.one("none", g.item())
	}
	return "has " + g.item()
}

func (g *levelMaker) tail(n int, keyword string, value func() string) string {
	if g.IntN(n) > 0 {
		return ""
	}
	return keyword + " " + value()
}

// Random returns a small plain level.
func Random(seed uint64) string { return random(seed, false) }

func random(seed uint64, isRich bool) string {
	g := &levelMaker{Rand: rand.New(rand.NewPCG(seed, 1)), flags: []string{"f", "g"}, isRich: isRich, wild: map[string]bool{}}
	g.rooms = strings.Fields("a b c d e f")[:2+g.IntN(5)]
	g.items = strings.Fields("p q r s t u v")[:3+g.IntN(5)]
	g.line("stack", strings.Join(g.items, " "))
	g.line("action never if false sets f g")
	if g.IntN(6) > 0 {
		g.line("capacity", g.one("1", "2", "2", "2", "3", "3"))
	}
	if g.IntN(6) == 0 {
		g.holding = []string{g.item()}
	}
	g.line("start a", list("with", g.holding), g.tail(6, "sets", g.flag))
	for _, room := range g.rooms {
		g.line("room", room)
	}
	placed := min(len(g.items), 2+g.IntN(4))
	for i, item := range g.items[:placed] {
		g.line("room", g.rooms[g.IntN(min(i+1, len(g.rooms)))]+":", item)
		if g.may("stacks", 3) {
			g.line("room", g.room()+":", item)
		}
	}
	for i, made := range g.items[placed:] {
		inputs := g.items[g.IntN(placed+i)] + " + " + g.items[g.IntN(placed+i)]
		g.line("recipe", inputs, "->", made, g.tail(4, "if", g.cond))
		if g.may("rivals", 2) {
			g.line("recipe", inputs, "->", g.item())
		}
	}
	if g.may("recipes", 1) {
		tool := g.item()
		keeps, splits := tool+" + "+g.item()+" -> "+tool+" + ", tool+" -> "+g.item()+" + "
		g.line("recipe", g.one(keeps, tool+" -> ", splits, tool+" + "+g.item()+" + "+g.item()+" -> ")+g.item())
	}
	g.ways()
	for g.may("actions", 1) && g.IntN(4) > 0 {
		goes := ""
		if g.may("goes", 2) {
			goes = "goes " + g.room()
		}
		g.line("action", g.one("x", "y", "z", "w"), g.tail(1, "if", g.cond), g.tail(3, "spends", g.item), g.tail(5, "gives", g.item),
			g.tail(1, "sets", g.flag), g.tail(5, "clears", g.flag), goes)
	}
	for g.may("guards", 2) {
		g.line("guard", g.one("", "", "drop"), g.item()+":", g.cond())
	}
	if g.may("lose", 1) {
		g.line("lose at", g.room(), "and", g.cond())
	}
	g.richRules(g.cond)
	g.line("goal", g.one("at "+g.rooms[len(g.rooms)-1]+" and ", "at "+g.room()+" and ", "")+g.one("has "+g.items[len(g.items)-1], g.cond()))
	return g.text.String()
}

func (g *levelMaker) ways() {
	if g.mayUse("no corridor", 2) {
		for i, room := range g.rooms {
			g.line("action", "on-"+room, "if at", room, g.tail(3, "and", g.cond), "goes", g.rooms[(i+1)%len(g.rooms)])
			g.line(g.tail(2, "action off-"+room+" if at "+room+" goes", g.room))
		}
		return
	}
	if g.IntN(3) == 0 {
		for _, room := range g.rooms {
			if g.IntN(4) > 0 {
				g.line("lock", room+":", g.cond())
			}
		}
		return
	}
	joined := map[[2]int]bool{}
	door := func(from, to int, arrow string) {
		if joined[[2]int{from, to}] || joined[[2]int{to, from}] {
			return
		}
		joined[[2]int{from, to}] = true
		toll := ""
		if g.may("tolls", 3) {
			toll = "spends " + g.item()
		}
		g.line("door", g.rooms[from], arrow, g.rooms[to], g.tail(2, "if", g.cond), toll, g.doorEffects())
	}
	for to := 1; to < len(g.rooms); to++ {
		if g.may("one way", 3) {
			door(max(0, to-1-g.IntN(2)), to, "->")
		}
		door(max(0, to-1-g.IntN(2)), to, "<->")
	}
	for g.IntN(2) == 0 {
		door(g.IntN(len(g.rooms)), g.IntN(len(g.rooms)), g.one("->", "<->"))
	}
	if g.isRich {
		g.sideDoor(g.cond)
	}
	if g.may("locks", 1) {
		g.line("lock", g.room()+":", g.cond())
	}
}
