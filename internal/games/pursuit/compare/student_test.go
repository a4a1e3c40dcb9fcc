package compare_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// A student is a second program for the assignment, which shares no rule with the engine. Bugs are planted in it by name.
type student struct {
	*assignment.Config
	bugs   []string
	movers []*mover
	left   pursuit.Cell // by the criminal
}

type mover struct {
	at              pursuit.Cell
	kind, rule      string // the kind is a name, or a robot's type
	hp, exp, letter int
	bag             []item
	prize           item
}

type item struct{ name, label string }

func (s *student) has(bug string) bool { return slices.Contains(s.bugs, bug) }

// pick returns what is right, unless the student has the bug.
func pick[T any](s *student, right T, bug string, wrong T) T {
	if s.has(bug) {
		return wrong
	}
	return right
}

func studentTrace(c *assignment.Config, bugs ...string) string {
	s := &student{Config: c, bugs: bugs}
	detective := func(name string, d pursuit.Detective) *mover {
		return &mover{at: d.At, kind: name, rule: d.Rule, hp: min(d.HP, 500), exp: min(d.EXP, pick(s, 900, "no EXP limit", 9999))}
	}
	criminal, sherlock, watson := &mover{at: c.Criminal}, detective("Sherlock", c.Sherlock), detective("Watson", c.Watson)
	s.movers = []*mover{criminal, sherlock, watson}
	over := func() bool {
		caught := criminal.at == sherlock.at || criminal.at == watson.at && !s.has("only Sherlock catches")
		return caught || sherlock.hp+watson.hp == 0 && !s.has("no stop rule") || min(sherlock.exp, watson.exp) == 0 && s.has("stops without EXP")
	}
	var out strings.Builder
	for round, moves := 0, 0; round < c.Rounds+pick(s, 0, "<= NUM_STEPS", 1); round++ {
		for turn := 0; turn < len(s.movers) && !over(); turn++ {
			m := s.movers[turn]
			if s.has("Watson first") && m.rule != "" {
				m = s.movers[3-turn]
			}
			from := m.at
			s.move(m)
			if m != criminal {
				s.meetings(m)
			} else if m.at != from {
				if s.left, moves = from, moves+1; moves%3 == 0 && !over() && len(s.movers) < c.Movers {
					s.addRobot()
				}
			}
			if !over() || !s.has("break before print") {
				s.print(&out, round+pick(s, 0, "rounds from 1", 1), turn)
			}
		}
	}
	return out.String()
}

func (s *student) move(m *mover) {
	ways := map[rune][2]int{'U': {-1, 0}, 'D': {1, 0}, 'L': {0, -1}, 'R': {0, 1}}
	open := func(path string) (to pursuit.Cell, ok bool) {
		to = m.at
		for _, way := range path {
			to.Row, to.Column = to.Row+ways[way][0], to.Column+ways[way][1]
		}
		return to, to.Row >= 0 && to.Column >= 0 && to.Row < s.Rows+pick(s, 0, "<= rows", 1) && to.Column < s.Columns && !slices.Contains(s.Walls, to)
	}
	best := func(paths string, fromSherlock, fromWatson int) {
		at, least := m.at, 9999
		for path := range strings.FieldsSeq(paths) {
			to, ok := open(path)
			if cost := fromSherlock*to.Distance(s.movers[1].at) + fromWatson*to.Distance(s.movers[2].at); ok && cost < least {
				at, least = to, cost
			}
		}
		m.at = at
	}
	switch m.kind {
	case "":
		sign := pick(s, -1, "criminal comes nearer", 1)
		best(pick(s, pick(s, "U L D R", "criminal URDL", "U R D L"), "criminal UDLR", "U D L R"), sign, sign)
	case "C":
		m.at = s.left
	case "S":
		best("U R D L", 1, 0)
	case "W":
		best("U R D L", pick(s, 0, "W hunts both", 1), 1)
	case "SW":
		best(pick(s, "UU UR RR DR DD DL LL UL", "SW straight", "UU RR DD LL"), 1, 1)
	default:
		if m.hp == 0 || m.exp == 0 && !s.has(m.kind+" moves without EXP") {
			return
		}
		to, ok := open(string(m.rule[m.letter%len(m.rule)]))
		needed := (257*to.Row+139*to.Column+89)%900 + pick(s, 1, "threshold from 0", 0)
		if ok = ok && !(m.kind == "Watson" && slices.Contains(s.FakeWalls, to) && m.exp <= needed); ok {
			m.at = to
		}
		if ok || !s.has("letter kept") {
			m.letter++
		}
	}
}

func (s *student) addRobot() {
	r := &mover{at: s.left, kind: "SW"}
	switch nearer := r.at.Distance(s.movers[1].at) - r.at.Distance(s.movers[2].at); {
	case len(s.movers) == 3:
		r.kind = "C"
	case nearer < pick(s, 0, "no SW", 1):
		r.kind = "S"
	case nearer > 0:
		r.kind = "W"
	}
	root := r.at.Row * r.at.Column
	if s.has("root mod 10") {
		root %= 10
	}
	for root > 9 {
		root = root/10 + root%10
	}
	r.prize = item{
		[]string{"MagicBook", "EnergyDrink", "FirstAid", "ExcemptionCard", "PassingCard"}[root/2],
		[]string{"S", "C", "SW", "all"}[(11*r.at.Row+r.at.Column)%4],
	}
	s.movers = append(s.movers, r)
}

func (s *student) meetings(m *mover) {
	criminal, sherlock, watson := s.movers[0], s.movers[1], s.movers[2]
	holds := func(d *mover, name string) bool {
		return slices.ContainsFunc(d.bag, func(i item) bool { return i.name == name })
	}
	hand := func(name string, from, to *mover) {
		for holds(from, name) {
			s.give(to, take(from, func(n string) bool { return n == name }))
		}
	}
	if m.rule != "" && m.at != criminal.at && sherlock.at == watson.at &&
		holds(sherlock, "PassingCard") && holds(watson, "ExcemptionCard") && !s.has("no swap") {
		hand("PassingCard", sherlock, watson)
		hand("ExcemptionCard", watson, sherlock)
	}
	for _, r := range slices.Clone(s.movers[3:]) {
		for _, d := range []*mover{sherlock, watson} {
			if (m == r && !s.has("robots never attack") || m == d) && d.at == r.at && sherlock.at != criminal.at && watson.at != criminal.at {
				s.fight(d, r)
				s.movers = slices.DeleteFunc(s.movers, func(m *mover) bool { return m == r && s.has("robot removed") })
			}
		}
	}
}

func take(d *mover, wanted func(name string) bool) (found item) {
	if i := slices.IndexFunc(d.bag, func(i item) bool { return wanted(i.name) }); i >= 0 {
		found, d.bag[i] = d.bag[i], d.bag[0]
		d.bag = d.bag[1:]
	}
	return found
}

func (s *student) give(d *mover, prize item) {
	if len(d.bag) < map[string]int{"Sherlock": pick(s, 13, "bags of 15", 15), "Watson": 15}[d.kind] {
		d.bag = slices.Insert(d.bag, pick(s, 0, "append", len(d.bag)), prize)
	}
}

func (s *student) fight(d, r *mover) {
	scale := func(hp, exp int) {
		up := pick(s, 99, "floor", 0)
		if s.has("loss rounded up") && min(hp, exp) < 100 {
			up = 0
		}
		d.hp, d.exp = min((d.hp*hp+up)/100, 500), min((d.exp*exp+up)/100, 900)
	}
	card := take(d, func(name string) bool {
		return d.kind == "Sherlock" && name == "ExcemptionCard" && d.hp%2 == 1 || d.kind == "Watson" && name == "PassingCard" && d.hp%2 == 0
	})
	if card.name == "PassingCard" && pick(s, card.label != "all", "all is a kind", true) && card.label != r.kind {
		d.exp = max(0, d.exp-pick(s, pick(s, 50, "dear pass", 100), "free pass", 0))
	}
	wins, hp, exp := true, 85, 85
	switch d.kind + " " + r.kind {
	case "Sherlock S":
		wins, hp, exp = d.exp > pick(s, 400, ">= 400", 399), 100, pick(s, 90, "S takes a fifth", 80)
	case "Sherlock SW":
		wins = pick(s, d.exp > 300 && d.hp > 335, "or", d.exp > 300 || d.hp > 335)
	case "Watson W":
		wins, hp, exp = d.hp > 350, 95, 100
	case "Watson SW":
		wins = d.exp > 600 && d.hp > pick(s, 165, ">= 165", 164)
	}
	switch {
	case d.kind == "Watson" && r.kind == "S":
	case d.kind == "Sherlock" && r.kind == "C" && d.exp > 500:
		d.at = s.movers[0].at
		r.at = pick(s, r.at, "C comes along", d.at)
	case wins || card.name == "PassingCard":
		s.give(d, r.prize)
	case card.name == "":
		scale(hp, exp)
	}
	lowHP, lowEXP := d.hp <= pick(s, 100, "< 100", 99), d.exp <= 350
	usable := map[string]bool{"MagicBook": pick(s, lowEXP, "book < 350", d.exp < 350), "EnergyDrink": lowHP, "FirstAid": lowHP || lowEXP}
	switch take(d, func(name string) bool { return usable[name] && !s.has("no items") }).name {
	case "MagicBook":
		scale(100, pick(s, 125, "weak book", 120))
	case "EnergyDrink":
		scale(120, 100)
	case "FirstAid":
		scale(150, 100)
	}
}

func (s *student) print(out *strings.Builder, round, turn int) {
	sherlock, watson := s.movers[1], s.movers[2]
	fmt.Fprintf(out, "%s*************AFTER MOVE*************\nROUND : %d - TURN : %d\n", pick(s, "\n", "no blank line", ""), round, turn)
	fmt.Fprintf(out, "ArrayMovingObject[count=%d;capacity=%d;]%s", len(s.movers), s.Movers, pick(s, "\n", "no line break", ""))
	for i, m := range s.movers {
		toSherlock, toWatson := m.at.Distance(sherlock.at), m.at.Distance(watson.at)
		switch out.WriteString(pick(s, "\t", "spaces", "    ")); i {
		case 0:
			fmt.Fprintf(out, "Criminal[index=0;pos=%s]\n", m.at)
		case 1, 2:
			fmt.Fprintf(out, "%s[index=%d;pos=%s;moving_rule=%s]\n", m.kind, i, m.at, m.rule)
		default:
			both := pick(s, toSherlock+toWatson, "dist is the least", min(toSherlock, toWatson))
			dist := map[string]string{"C": pick(s, "", "C has dist 0", "0"), "S": fmt.Sprint(toSherlock), "W": fmt.Sprint(toWatson), "SW": fmt.Sprint(both)}[m.kind]
			fmt.Fprintf(out, "Robot[pos=%s;type=%s;dist=%s]\n", m.at, m.kind, dist)
		}
	}
	out.WriteString(pick(s, "", "debug", "checking 3 of 4\n"))
	for _, d := range s.movers[1:3] {
		fmt.Fprintf(out, pick(s, "%s HP_%d EXP_%d\n", "colons", "%s hp: %d, exp: %d\n"), d.kind, d.hp, d.exp)
	}
	for _, d := range s.movers[1:3] {
		var names []string
		for _, i := range d.bag {
			names = append(names, strings.Replace(i.name, "Excem", pick(s, "Excem", "Exemption", "Exem"), 1))
		}
		if s.has("bag printed backwards") {
			slices.Reverse(names)
		}
		fmt.Fprintf(out, "%sBag : Bag[count=%d;%s]\n", d.kind, len(names), strings.Join(names, ","))
	}
}
