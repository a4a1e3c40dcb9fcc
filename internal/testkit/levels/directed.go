package levels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A builder makes a level from its goal backwards: whatever a condition asks for
// is provided, most often by fresh things with no other use. Such levels are
// mostly winnable and often safe, and they meet the solver's shortcuts, which
// random ones seldom do. Then it adds a few twists of the sort that make a shortcut wrong.
type builder struct {
	levelMaker
	left    int // how many more things it may make up
	actions int
	joined  map[[2]int]bool
}

// directed returns a small level that has been built towards its goal.
func directed(seed uint64, isRich bool) string {
	g := &builder{joined: map[[2]int]bool{}}
	g.Rand, g.isRich, g.wild = rand.New(rand.NewPCG(seed, 3)), isRich, map[string]bool{}
	size, isBare := 1+g.IntN(5), g.IntN(3) == 0
	g.left = 2 + g.IntN(5)
	if isBare { // with nothing to drop, brute force can take a larger level
		size, g.left = 3+g.IntN(7), 4+g.IntN(7)
		g.line("guard drop: false")
	}
	for i := range size {
		g.rooms = append(g.rooms, fmt.Sprint("r", i))
		g.line("room", g.rooms[i])
	}
	if g.IntN(3) > 0 != isBare || g.IntN(8) == 0 {
		g.line("capacity", g.one("1", "2", "2", "2", "3", "3", "4"))
	}
	goal := g.goal()
	if g.IntN(6) == 0 {
		g.corridor()
	} else {
		g.doors()
	}
	g.twist()
	g.richRules(g.known)
	if len(g.items) > 0 {
		g.line("stack", strings.Join(g.items, " "))
	}
	g.line("start r0", list("with", g.holding))
	g.line("goal", goal)
	return g.text.String()
}

func list(keyword string, words []string) string {
	if len(words) == 0 {
		return ""
	}
	return keyword + " " + strings.Join(words, " ")
}

func (g *builder) goal() string {
	last := len(g.rooms) - 1
	switch g.IntN(6) {
	case 0:
		return g.provide(last)
	case 1:
		return g.provide(last) + " and " + g.provide(last)
	case 2:
		return "at " + g.room() + " and " + g.provide(last)
	}
	return "at " + g.rooms[last]
}

// roomUpTo picks a room that comes no later than one, which the player has most likely been able to reach by then.
func (g *builder) roomUpTo(last int) string { return g.rooms[max(0, last-g.IntN(3)*g.IntN(last+1)/2)] }

// provide returns a condition that can be met in the rooms up to one.
func (g *builder) provide(last int) string {
	if g.isRich {
		if condition := g.provideRich(last); condition != "" {
			return condition
		}
	}
	switch {
	case g.may("or", 4):
		return "(" + g.provide(last) + " or " + g.provide(last) + ")"
	case g.IntN(9) == 0:
		return "(" + g.provide(last) + " and " + g.provide(last) + ")"
	case g.may("not", 4) && len(g.flags) > 0:
		return "not " + g.one(g.flags...)
	case g.may("without", 4) && len(g.items) > 0:
		return "not has " + g.item()
	case g.may("deliveries", 3):
		return g.one("here", "room "+g.roomUpTo(last), "room "+g.roomUpTo(last)) + " has " + g.provideItem(last)
	case g.may("counts", 3):
		item := g.provideItem(last)
		g.line("room", g.room()+":", item)
		return "count " + item + " >= 2"
	case g.may("lists", 6):
		return "inventory = " + g.provideItem(last)
	case g.IntN(3) == 0:
		return g.provideFlag(last)
	}
	return "has " + g.provideItem(last)
}

func (g *builder) provideItem(last int) string {
	if len(g.items) > 0 && (g.left <= 0 || g.may("sharing", 2)) {
		item := g.item()
		if g.IntN(2) == 0 {
			g.line("room", g.roomUpTo(last)+":", item)
		}
		return item
	}
	item := fmt.Sprint("i", len(g.items))
	g.items, g.left = append(g.items, item), g.left-1
	switch choice := g.IntN(8); {
	case g.mayUse("puts", 3):
		g.action(last, g.spends(last, 3), "once puts "+item+" in "+g.roomUpTo(last))
	case choice < 2 && g.left > 1:
		g.line("recipe", g.provideItem(last), "+", g.provideItem(last), "->", item)
	case choice == 2 && g.left > 1 && g.may("tools", 1):
		tool := g.provideItem(last)
		g.line("recipe", tool, "+", g.provideItem(last), "->", tool, "+", item)
	case choice == 3 && g.left > 0:
		g.action(last, g.spends(last, 1), "gives "+item)
	case choice == 4 && g.may("gifts", 1):
		flag := g.newFlag()
		somewhere := func() string { return g.roomUpTo(last) }
		g.line("action", g.newAction(), "if not", flag, g.tail(2, "and at", somewhere), "gives", item, "sets", flag)
	case choice == 5 && len(g.holding) == 0:
		g.holding = append(g.holding, item)
	default:
		g.line("room", g.roomUpTo(last)+":", item)
	}
	return item
}

func (g *builder) newFlag() string {
	g.flags, g.left = append(g.flags, fmt.Sprint("f", len(g.flags))), g.left-1
	return g.flags[len(g.flags)-1]
}

func (g *builder) provideFlag(last int) string {
	if len(g.flags) > 0 && (g.left <= 0 || g.may("sharing", 3)) {
		return g.one(g.flags...)
	}
	flag := g.newFlag()
	effects := "sets " + flag
	switch {
	case g.mayUse("visits", 2):
		g.line("every go if at", g.roomUpTo(last), g.tail(4, "and", g.known), effects)
		return flag
	case g.mayUse("switches", 2):
		effects = "toggles " + flag + g.one("", "", ", "+g.flag())
	}
	if g.may("clears", 2) {
		effects += " clears " + g.one(g.flags...)
	}
	if g.may("goes", 3) {
		effects += " goes " + g.room()
	}
	g.action(last, g.spends(last, 3), effects)
	return flag
}

func (g *builder) spends(last, oneIn int) string {
	return g.tail(oneIn, "spends", func() string { return g.provideItem(last) })
}

func (g *builder) newAction() string {
	if g.actions > 0 && g.may("rivals", 2) {
		return fmt.Sprint("a", g.IntN(g.actions))
	}
	g.actions++
	return fmt.Sprint("a", g.actions-1)
}

func (g *builder) action(last int, spends, effects string) {
	var conditions []string
	if g.IntN(3) > 0 {
		conditions = append(conditions, "at "+g.roomUpTo(last))
	}
	if g.left > 0 && g.IntN(3) == 0 {
		conditions = append(conditions, g.provide(last))
	}
	condition := ""
	if len(conditions) > 0 {
		condition = "if " + strings.Join(conditions, " and ")
	}
	g.line("action", g.newAction(), condition, spends, effects)
}

func (g *builder) corridor() {
	for i, room := range g.rooms[1:] {
		if g.IntN(3) > 0 {
			g.line("lock", room+":", g.provide(i))
		}
	}
}

func (g *builder) door(from, to int, arrow string, tails ...string) {
	if from == to || g.joined[[2]int{from, to}] || arrow == "<->" && g.joined[[2]int{to, from}] {
		return
	}
	g.joined[[2]int{from, to}] = true
	g.joined[[2]int{to, from}] = g.joined[[2]int{to, from}] || arrow == "<->"
	g.line(append([]string{"door", g.rooms[from], arrow, g.rooms[to]}, tails...)...)
}

func (g *builder) doors() {
	var coins []string
	for to := 1; to < len(g.rooms); to++ {
		from, arrow, condition, toll := max(0, to-1-g.IntN(3)*g.IntN(2)), "<->", "", ""
		if g.may("one way", 3) || g.may("chapters", 3) {
			arrow = "->"
		}
		if g.left > 0 && g.IntN(5) < 2 {
			condition = "if " + g.provide(to-1)
		}
		if g.may("tolls", 2) || g.may("dungeons", 1) {
			coins, toll = g.toll(coins, to)
		}
		g.door(from, to, arrow, condition, toll, g.doorEffects())
		if arrow == "->" && g.IntN(3) > 0 {
			g.door(to, g.IntN(to), "->", g.tail(2, "if", func() string { return g.provide(min(to+1, len(g.rooms)-1)) }))
		}
	}
	for g.IntN(3) == 0 {
		g.door(g.IntN(len(g.rooms)), g.IntN(len(g.rooms)), g.one("->", "<->"), g.tail(2, "if", g.known))
	}
	if g.isRich {
		g.sideDoor(g.known)
	}
}

// toll picks one of up to three kinds of coin, and most often places one more of it before the door or behind it.
func (g *builder) toll(coins []string, to int) ([]string, string) {
	if len(coins) == 0 || len(coins) < 3 && g.IntN(3) == 0 {
		coin := g.provideItem(to - 1)
		return append(coins, coin), "spends " + coin
	}
	coin := g.one(coins...)
	if g.IntN(5) > 0 {
		g.line("room", g.one(g.rooms[to], g.roomUpTo(to-1))+":", coin)
	}
	return coins, "spends " + coin
}

// known returns a test of things that have been made up already.
func (g *builder) known() string {
	if test := g.richTest(); test != "" {
		return test
	}
	tests := []string{"at " + g.room()}
	if g.may("won", 2) {
		tests = append(tests, "won")
	}
	for _, flag := range g.flags {
		tests = append(tests, flag, flag)
	}
	for _, item := range g.items {
		tests = append(tests, "has "+item, "has "+item)
	}
	return g.one("", "", "", "not ") + g.one(tests...)
}

// twist adds rules that reuse what there is.
func (g *builder) twist() {
	if g.may("lose", 1) {
		g.line("lose", g.one("at "+g.room(), g.known()), "and", g.known())
	}
	if g.may("warps", 1) {
		g.line("action", g.newAction(), g.tail(2, "if", g.known), "goes", g.one("r0", g.room()))
	}
	if len(g.flags) > 0 && g.may("toggles", 1) {
		flag, where := g.one(g.flags...), g.tail(2, "and at", g.room)
		g.line("action toggle if", flag, where, "clears", flag)
		g.line("action toggle if not", flag, where, "sets", flag)
	}
	if g.may("junk", 1) {
		g.line("room", g.room()+": junk")
		g.items = append(g.items, "junk")
	}
	if len(g.items) == 0 {
		return
	}
	for g.may("guards", 1) && g.IntN(3) > 0 {
		g.line("guard", g.one("", "", "drop"), g.item()+":", g.one("false", g.known(), g.known()))
	}
	for g.may("contests", 1) && g.IntN(3) > 0 {
		inputs := slices.Compact([]string{g.item(), g.item()})
		g.line("recipe", strings.Join(inputs, " + "), "->", g.one(g.item(), g.item(), g.item()+" + "+g.item()), g.tail(4, "if", g.known))
	}
	if g.may("waste", 1) {
		g.line("action", g.newAction(), g.tail(2, "if", g.known), "spends", g.item(), g.tail(3, "gives", g.item))
	}
}
