package inkjs

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// RandomStory returns the source of a small story, which may use any construct of ink. Its knots are k0 to k4.
// Unless it may loop, each knot diverts only to later ones, and every play of it comes to a stop.
// No story runs on without a choice.
func RandomStory(seed uint64, mayLoop bool) string {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 29)), mayLoop: mayLoop}
	w.WriteString(`LIST Colours = (red), green, blue
LIST Sizes = small, (big)
VAR bag = ()
VAR a = 0
VAR b = 1
VAR flag = false
VAR word = "x"
VAR next = -> k4
EXTERNAL host(n)
`)
	w.statements("", 1)
	w.WriteString("-> k0(1)\n")
	for w.knot = range knots {
		w.writeKnot()
	}
	w.knot = knots
	fmt.Fprintf(w, "=== tunnel(-> out) ===\n%s\n* [in] %s\n* {%s} [away] ->-> out\n%s- %s\n", w.text(), w.text(), w.condition(),
		w.pick("+ ->\n", "+ ->\n", "+ ->\n", ""), w.pick("->->", "->->", "->->", "->->", "->->", "{flag: ->->}"))
	fmt.Fprintf(w, "=== side(-> back) ===\n* {%s} [aside]\n", w.condition())
	w.statements("  ", 2)
	fmt.Fprintf(w, "  -> back\n%s", w.pick("", "", "- -> DONE\n"))
	w.WriteString(`=== function bump(ref n) ===
~ n++
=== function nudge(ref n) ===
~ bump(n)
=== function twice(n) ===
~ return n * 2
=== function down(n) ===
{n > 0: {down(n - 1)}|zero}
=== function just(-> place) ===
~ return TURNS_SINCE(place) == 0
=== function host(n) ===
~ return n + 1
=== function speak ===
  said {&this|that}
  {a}
`)
	return w.String()
}

// SeededStory is like [RandomStory], but the story rolls more, and calls SEED_RANDOM before all else, and here and there.
func SeededStory(seed uint64, mayLoop bool) string {
	source := strings.NewReplacer(
		"~ b--", "~ SEED_RANDOM(b)",
		"~ a = 0", "~ SEED_RANDOM(7)",
		"~ bag = ()", "~ SEED_RANDOM(RANDOM(0, 2))",
		"~ Colours++", "~ Colours = LIST_RANDOM(LIST_INVERT(Colours) + Colours)",
		"~ flag = not flag", "~ flag = RANDOM(0, 1)",
		"plain", "{RANDOM(1, 3)}",
	).Replace(RandomStory(seed, mayLoop))
	return fmt.Sprintf("~ SEED_RANDOM(%d)\n%s", int32(seed*0x9E3779B1), source)
}

const knots = 5

type writer struct {
	strings.Builder
	*rand.Rand
	mayLoop bool
	knot    int
	hasTemp bool
}

func (w *writer) pick(all ...string) string { return all[w.IntN(len(all))] }

// place names something that has a read count.
func (w *writer) place() string {
	return fmt.Sprint("k", w.IntN(knots), w.pick("", "", ".hub", ".first", ".part"))
}

func (w *writer) number() string {
	all := []string{
		"a", "a", "b", w.place(), w.place(), "TURNS_SINCE(-> " + w.place() + ")", "TURNS()", "a + b", "b - a", "twice(a)", "host(b)", "LIST_COUNT(bag)",
		w.place() + " % 2", w.place() + " + " + w.place(), "READ_COUNT(-> " + w.place() + ")", "MIN(a, 2)", "CHOICE_COUNT()", "LIST_VALUE(Colours)", "a / 2",
		"FLOOR(b * 1.5)", "LIST_COUNT(LIST_ALL(bag))",
	}
	if w.hasTemp {
		all = append(all, "t", "t")
	}
	return w.pick(all...)
}

func (w *writer) condition() string {
	switch w.IntN(10) {
	case 0:
		return w.pick("flag", "not flag", w.place(), "not "+w.place(), "just(-> "+w.place()+")")
	case 1:
		return w.pick("bag ? red", "bag !? big", "Colours == green", "LIST_MIN(bag) == small", "LIST_MAX(bag) == green", "Colours > red", `word == "y"`, `word ? "1"`, "bag ^ Colours")
	case 2:
		return w.comparison() + w.pick(" && ", " or ") + w.pick("flag", w.place(), w.comparison())
	case 3:
		return fmt.Sprint(w.IntN(3), " ", w.pick("<", ">=", "!="), " ", w.number())
	}
	return w.comparison()
}

func (w *writer) comparison() string {
	return fmt.Sprint(w.number(), " ", w.pick("<", "<=", ">", ">=", "==", "!="), " ", w.IntN(4))
}

func (w *writer) text() string {
	return w.pick("plain", "glued <>", "<> on", "{a} and {bag}", "{one|two|three}", "{~p|q}", "{!once}", "{&tick|tock} # tag", "{speak()}", "{down(2)}",
		"{"+w.condition()+": yes|no}", "{"+w.number()+"}", "{word} {LIST_INVERT(bag)}", "{LIST_RANGE(LIST_ALL(Colours), 2, 3)} {Colours(b)}")
}

func (w *writer) statement() string {
	if w.hasTemp && w.IntN(8) == 0 {
		return w.pick("~ t++", "~ bump(t)", "~ t = a", "~ b = t")
	}
	return w.pick(w.text(), w.text(), w.text(), "~ a++", "~ a++", "~ a = 0", "~ b--", "~ b = "+w.number(), "~ flag = not flag", "~ flag = "+w.condition(),
		"~ nudge(b)", "~ b = RANDOM(0, 2)", "~ flag = RANDOM(0, 1) + RANDOM(1, 2) > a", "{~p|q} {RANDOM(0, 1): {~r|s}} {RANDOM(1, 2) > b: up}",
		"~ bag += "+w.pick("red", "green", "small", "big"), "~ bag -= "+w.pick("red", "small", "Colours"), "~ bag = ()",
		"~ Colours++", "~ bag += LIST_RANDOM(LIST_ALL(Sizes))", `~ word = "`+w.pick("y", "{a}", "{x|y}", "{~x|y}", "{"+w.place()+"}")+`"`,
		"~ next = -> "+w.pick("k4", "k4.part"), "{"+w.pick("cycle", "stopping", "shuffle", "once", "shuffle once")+":\n- ~ a++\n- ~ flag = true\n}",
		"{a:\n- 0: none\n- 1: ~ b++\n- else: many\n}")
}

func (w *writer) statements(indent string, most int) {
	for range w.IntN(most + 1) {
		w.WriteString(indent + w.statement() + "\n")
	}
}

// later names a place after this knot, or if loops are allowed and a choice has just been made, any.
func (w *writer) later(isAfterChoice bool) string {
	knot := w.knot + 1 + w.IntN(2)
	if w.mayLoop && isAfterChoice && w.IntN(3) == 0 {
		knot = w.IntN(knots)
	}
	switch {
	case knot >= knots:
		return w.pick("END", "END", "DONE")
	case w.knot < knots-1 && w.IntN(8) == 0:
		return "next"
	case w.IntN(4) == 0:
		return fmt.Sprint("k", knot, ".part")
	case knot == 0:
		return "k0(a)"
	}
	return fmt.Sprint("k", knot)
}

func (w *writer) writeKnot() {
	if w.hasTemp = true; w.knot == 0 {
		w.WriteString("=== k0(t) ===\n")
	} else {
		fmt.Fprintf(w, "=== k%d ===\n~ temp t = %s\n", w.knot, w.pick("0", "a", "b"))
	}
	w.statements("", 2)
	if w.knot < knots-1 && w.IntN(4) == 0 {
		fmt.Fprintf(w, "-> tunnel(-> k%d) ->\n", w.knot+1)
	}
	w.WriteString("- (hub)\n")
	if w.IntN(4) == 0 {
		w.WriteString("<- side(-> hub)\n")
	}
	for i := range 1 + w.IntN(3) {
		bullet, label, condition := w.pick("*", "*", "+"), "", ""
		if i == 0 {
			label = "(first) "
		}
		if w.IntN(3) == 0 {
			condition = "{" + w.condition() + "} "
		}
		fmt.Fprintf(w, "%s %s%s%s\n", bullet, label, condition, w.pick("go", "[look]", "say[.] it", "[try {a} {x|y}]", "ask # why"))
		w.statements("  ", 2)
		if w.IntN(6) == 0 {
			fmt.Fprintf(w, "  * * [deeper]\n    %s\n  + + {%s} [other]\n  - -\n", w.statement(), w.condition())
		}
		if (bullet == "*" || w.mayLoop) && w.IntN(3) == 0 {
			w.WriteString("  -> hub\n")
		} else if w.IntN(2) == 0 {
			fmt.Fprintf(w, "  -> %s\n", w.later(true))
		}
	}
	w.WriteString(w.pick("+ ->\n", "+ [leave]\n", "+ [leave]\n", "* ->\n", ""))
	fmt.Fprintf(w, "- {%s: -> %s}\n-> part\n= part\n", w.condition(), w.later(false))
	w.hasTemp = false
	w.statements("", 1)
	fmt.Fprintf(w, "-> %s\n", w.later(false))
}
