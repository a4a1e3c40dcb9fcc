package levels

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Endless returns a level of two rooms and few rules, whose counts can mostly grow without end and be spent again.
func Endless(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 17))
	for {
		text := endless(random)
		if _, err := load(source(text)); err == nil {
			return text
		}
	}
}

func endless(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	rarely := func(odds int, text string) string {
		if random.IntN(odds) > 0 {
			return ""
		}
		return text
	}
	names, stride := []string{"x", "x", "y"}[:2+random.IntN(2)], 1+random.IntN(5)/3
	number := func() string { return fmt.Sprint(stride * []int{1, 1, 1, 2, 2, 3, 5, 12}[random.IntN(8)]) }
	amount := func() string { return number() + " " + pick(names...) }
	holders := rarely(5, pick("container box at a\n", "container box at a, b capacity 3\n", "character p\ncharacter q at b\n", "character p\ncharacter q capacity 2\n"))
	test := func() string {
		if random.IntN(2) == 0 {
			return fmt.Sprint("count ", pick(names...), pick(" >= ", " >= ", " >= ", " < ", " = "), random.IntN(7))
		}
		return pick("", "", "not ") + pick("f", "g", "at a", "at b", "here has x", "room a has x", "has x", "carrying > "+number())
	}
	condition := func() string { return test() + rarely(3, pick(" and ", " or ")+test()) }
	effects := func() string {
		return rarely(2, " spends "+amount()) + rarely(3, " gives "+amount()) + rarely(12, " puts "+number()+" x in "+pick("a", "b")) +
			rarely(2, pick(" sets f", " sets g", " toggles f", " clears g"))
	}
	lines := []string{"room a\nroom b\naction idle if false sets f g", holders}
	for _, name := range names[1:] {
		if random.IntN(2) == 0 {
			lines = append(lines, fmt.Sprint("counter ", name, ": ", random.IntN(4), rarely(3, pick(" max 300", " max 5000"))))
			continue
		}
		lines = append(lines, "stack "+name, rarely(3, "room a: "+number()+" "+name), rarely(4, "weight "+name+": "+pick("0", "2")),
			rarely(2, "guard drop "+name+": "+pick("false", "false", "at a")), rarely(6, "guard "+name+": "+pick("false", test())))
	}
	lines = append(lines, rarely(8, "capacity "+number()),
		"door a "+pick("<->", "->")+" b"+rarely(3, " if "+condition())+rarely(3, " costs "+amount())+rarely(6, " gives "+amount()),
		"action earn"+rarely(2, " if "+pick("at a", "not f", condition()))+" gives "+amount())
	lines = append(lines, "action buy"+rarely(2, " if "+condition())+" spends "+amount()+" sets g")
	for range random.IntN(3) {
		lines = append(lines, "action "+pick("buy", "use", "try")+rarely(2, " if "+condition())+rarely(5, " once")+effects())
	}
	return strings.Join(append(lines,
		rarely(8, "recipe x + "+pick("x", "x + x", "y")+" -> "+pick("x", "y", "y + y")),
		rarely(3, "every "+pick("go", "go", "turn", "take", "drop")+rarely(2, " if "+condition())+pick(" spends x", " spends "+amount(), effects())),
		rarely(4, "lose ("+condition()+")"+rarely(3, " fair")),
		"goal "+pick("at b", "g", "at b and g")+rarely(2, " and ("+condition()+")")), "\n") + "\n"
}
