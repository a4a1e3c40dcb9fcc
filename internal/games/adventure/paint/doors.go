package paint

import (
	"cmp"
	"math"
	"slices"
	"strings"

	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// A link is all the ways between two rooms, or between a room and the corridor.
type link struct {
	passages []passage
	// isShared says that it has two passages, which take the same in both directions and so are one line.
	isShared bool
	drawn    *picture.Group
}

// A passage is one direction of a door, or an action that takes the player from one room to another.
type passage struct {
	from, to   rules.Room // from is NoRoom for the corridor
	directions []string
	action     string
	checks     []rules.Check
	toll, cost []rules.Item
	paid       rules.Flag // set once the toll is

	terms []rules.Cond // all that the checks ask for, taken apart at each "and"
	needs string       // the same, in words
	sign  string       // what its line does not tell: a direction, or the action
	state gate         // as last drawn
}

// gate is how a passage stands.
type gate struct {
	isOpen, isPaid bool
	unmet          uint64 // has a bit for each of the first terms that does not hold
	// In the fog a passage may be unseen, or be seen while what it takes is obscure.
	isUnseen, isObscure bool
}

func linksOf(l *rules.Level) []link {
	var links []link
	index := map[[2]rules.Room]int{}
	add := func(p passage) {
		for _, check := range p.checks {
			p.terms = appendTerms(p.terms, check.Cond)
		}
		p.needs = describe(l, p.terms)
		ends := [2]rules.Room{min(p.from, p.to), max(p.from, p.to)}
		i, known := index[ends]
		if !known {
			i = len(links)
			index[ends], links = i, append(links, link{})
		}
		links[i].add(p)
	}
	if l.HasCorridor() {
		for r, room := range l.Rooms {
			add(passage{from: rules.NoRoom, to: rules.Room(r), checks: room.Locks})
		}
		return links
	}
	paid := rules.Flag(len(l.Flags)) // the tolls' flags follow the design's, in the order of the doors
	for _, door := range l.Doors {
		side := func(from, to rules.Room, direction string) {
			p := passage{from: from, to: to, checks: slices.Concat(door.If, l.Rooms[to].Locks), cost: door.Each.Spends}
			if direction != "" {
				p.directions = []string{direction}
			}
			if len(door.Toll) > 0 {
				p.toll, p.paid = door.Toll, paid
			}
			if from != to {
				add(p)
			}
		}
		side(door.From, door.To, door.Direction)
		if door.BothWays {
			side(door.To, door.From, door.Back)
		}
		if len(door.Toll) > 0 {
			paid++
		}
	}
	for _, action := range l.Actions {
		if from := action.Rooms(); action.Goes != rules.NoRoom && len(from) == 1 && from[0] != action.Goes {
			add(passage{from: from[0], to: action.Goes, action: action.Name})
		}
	}
	return links
}

// add joins a passage to the link. One that differs from another only in its direction is drawn with that.
func (k *link) add(p passage) {
	i := slices.IndexFunc(k.passages, func(q passage) bool { return q.from == p.from && q.takesSameAs(p) })
	if i < 0 {
		k.passages = append(k.passages, p)
	} else {
		k.passages[i].directions = append(k.passages[i].directions, p.directions...)
	}
}

func (p *passage) takesSameAs(q passage) bool {
	return p.needs == q.needs && p.action == q.action && p.paid == q.paid && slices.Equal(p.toll, q.toll) && slices.Equal(p.cost, q.cost)
}

func appendTerms(terms []rules.Cond, c rules.Cond) []rules.Cond {
	if c.Op != rules.All || c.Name != "" || len(c.Args) == 0 {
		return append(terms, c)
	}
	for _, arg := range c.Args {
		terms = appendTerms(terms, arg)
	}
	return terms
}

func describe(l *rules.Level, terms []rules.Cond) string {
	switch len(terms) {
	case 0:
		return ""
	case 1:
		return l.Describe(terms[0])
	}
	return l.Describe(rules.Cond{Op: rules.All, Args: terms})
}

// lacks says in words which of a passage's terms do not hold.
func (p *painter) lacks(passage *passage, state gate) string {
	var terms []rules.Cond
	for i, term := range passage.terms {
		if state.unmet>>i&1 == 1 {
			terms = append(terms, term)
		}
	}
	return describe(p.level, terms)
}

// compass has the way on the map for each direction that has one.
var compass = map[string]picture.Point{
	"north": {Y: -1}, "south": {Y: 1}, "east": {X: 1}, "west": {X: -1},
	"northeast": {X: 1, Y: -1}, "northwest": {X: -1, Y: -1}, "southeast": {X: 1, Y: 1}, "southwest": {X: -1, Y: 1},
	"n": {Y: -1}, "s": {Y: 1}, "e": {X: 1}, "w": {X: -1},
	"ne": {X: 1, Y: -1}, "nw": {X: -1, Y: -1}, "se": {X: 1, Y: 1}, "sw": {X: -1, Y: 1},
}

func wayOf(direction string) picture.Point {
	return compass[strings.ReplaceAll(name.Key(direction), "-", "")]
}

// Graph returns a level's rooms and the ways between them. A level with a corridor has no edges.
func Graph(l *rules.Level) picture.Graph {
	if l.HasCorridor() {
		return graphOf(l, nil)
	}
	return graphOf(l, linksOf(l))
}

// graphOf returns the rooms and links to lay out. A link whose passages disagree lies between their directions.
func graphOf(l *rules.Level, links []link) picture.Graph {
	var g picture.Graph
	for _, room := range l.Rooms {
		g.Names = append(g.Names, room.Name)
	}
	for _, k := range links {
		first := k.passages[0]
		var sum picture.Point
		for _, passage := range k.passages {
			for _, direction := range passage.directions {
				way := wayOf(direction)
				if passage.from != first.from {
					way = picture.Point{X: -way.X, Y: -way.Y}
				}
				sum = picture.Point{X: sum.X + way.X, Y: sum.Y + way.Y}
			}
		}
		g.Edges = append(g.Edges, picture.Edge{From: int(first.from), To: int(first.to), Way: sum.Heading()})
	}
	return g
}

// label gives each passage its sign, once the rooms have their cells. A direction that the map shows needs none.
func (k *link) label(cells []picture.Point) {
	for i := range k.passages {
		p := &k.passages[i]
		p.sign = p.action
		if len(p.directions) == 0 {
			continue
		}
		heading := picture.Point{X: cells[p.to].X - cells[p.from].X, Y: cells[p.to].Y - cells[p.from].Y}.Heading()
		if !slices.ContainsFunc(p.directions, func(d string) bool { return wayOf(d) == heading }) {
			p.sign = p.directions[0]
		}
	}
	ps := k.passages
	k.isShared = len(ps) == 2 && ps[0].from == ps[1].to && ps[0].takesSameAs(ps[1]) && ps[0].sign == ps[1].sign
}

// gapSize returns the space between cards: as much as the doors' badges need, within reason.
func (p *painter) gapSize() picture.Point {
	if p.level.HasCorridor() {
		return picture.Point{X: 16, Y: 112}
	}
	gap := picture.Point{X: 44, Y: 44}
	for _, k := range p.links {
		for _, passage := range k.passages {
			if text := p.badgeText(&passage, gate{isOpen: true}); text != "" {
				gap.X, gap.Y = max(gap.X, picture.TextWidth(text, picture.Chip)+46), max(gap.Y, 56)
				if len(k.passages) > 1 && !k.isShared {
					gap.Y = 72
				}
			}
		}
	}
	return picture.Point{X: min(gap.X, 136), Y: gap.Y}
}

func (p *passage) gate(s *rules.State) gate {
	g := gate{isOpen: true, isPaid: len(p.toll) > 0 && s.IsSet(p.paid)}
	for i := range p.terms {
		if !s.Meets(&p.terms[i]) {
			g.isOpen, g.unmet = false, g.unmet|1<<i
		}
	}
	due := p.cost
	if len(p.toll) > 0 && !g.isPaid {
		due = slices.Concat(p.toll, p.cost)
	}
	if len(due) > 0 {
		counts := map[rules.Item]int{}
		for _, item := range due {
			counts[item]++
			g.isOpen = g.isOpen && s.Count(rules.Inventory, item) >= counts[item]
		}
	}
	return g
}

func (p *painter) paintLink(s *rules.State, k *link) *picture.Group {
	for i := range k.passages {
		passage := &k.passages[i]
		if now := p.gateAsSeen(s, passage); now != passage.state {
			passage.state, k.drawn = now, nil
		}
	}
	if k.drawn == nil {
		k.drawn = p.drawLink(k)
	}
	return k.drawn
}

// drawLink draws a door that is the same both ways as one line, and otherwise each way as an arrow that keeps to the right.
func (p *painter) drawLink(k *link) *picture.Group {
	const lane = 11
	g, passages := &picture.Group{}, k.seenPassages()
	if len(passages) == 0 {
		return g
	}
	switch first := &passages[0]; {
	case first.from == rules.NoRoom:
		p.drawPassage(g, first, p.stub(first.to), 0.5, nil)
	case k.isShared && len(passages) == 2:
		p.drawPassage(g, first, p.board.Line(int(first.from), int(first.to), 0), 0.5, &passages[1])
	default:
		lanes := map[rules.Room]int32{}
		for i := range passages {
			passage, right := &passages[i], int32(0)
			if len(passages) > 1 {
				right = lane * (1 + 2*min(lanes[passage.from], 1))
				lanes[passage.from]++
			}
			line := p.board.Line(int(passage.from), int(passage.to), right)
			line.Kind = picture.Arrow
			p.drawPassage(g, passage, line, p.badgePlace(line, len(passages)), nil)
		}
	}
	return g
}

// badgePlace says how far along an arrow its badge lies: near its start, and clear of the badge of the way back.
func (p *painter) badgePlace(line picture.Shape, lanes int) float64 {
	length := math.Hypot(float64(line.W), float64(line.H))
	if isLevel := line.H == 0 && line.Bend == 0; isLevel || lanes == 1 {
		return min(0.47, 0.6*float64(p.gap.X)/length)
	}
	return min(0.28, 0.6*float64(p.gap.X)/length)
}

// drawPassage draws a passage along a line. If that also stands for the way back, back is not nil.
func (p *painter) drawPassage(g *picture.Group, passage *passage, line picture.Shape, badgeAt float64, back *passage) {
	text, icon := p.badgeText(passage, passage.state), picture.NoIcon
	isFree := passage.needs == "" && len(passage.cost) == 0 && (len(passage.toll) == 0 || passage.state.isPaid)
	switch {
	case passage.action != "":
		line.Style, icon = actionStyle, picture.Action
	case isFree && passage.state.isOpen:
		line.Style = picture.Plain
	case passage.state.isOpen:
		line.Style, icon = picture.Good, picture.Unlocked
	default:
		line.Style, icon = picture.Bad, picture.Locked
	}
	line.Tip, line.Target = p.tip(passage, back), doorTarget(passage.from, passage.to)
	line.ExitOf = corridorName
	if passage.from != rules.NoRoom {
		line.ExitOf = p.level.RoomTitle(passage.from)
	}
	if back != nil || passage.from == rules.NoRoom {
		line.ExitOf += "\n" + p.level.RoomTitle(passage.to)
	}
	g.Add(line)
	if text == "" && icon == picture.NoIcon {
		return
	}
	width := p.gap.X - 16
	if passage.from == rules.NoRoom {
		width = p.card.X
	} else if line.W == 0 {
		width = max(width, p.card.X)
	}
	badge := picture.NewChip(line.Along(badgeAt), line.Style, icon, text, width)
	if line.Style == picture.Good && badge.Text != text && passage.cost == nil && passage.toll == nil {
		// Half of a condition that holds says nothing, and a dark maze would have it on every door.
		badge = picture.NewChip(line.Along(badgeAt), line.Style, icon, passage.sign, width)
	}
	badge.Tip, badge.Target = line.Tip, line.Target
	if line.Style == picture.Plain {
		badge.Style = picture.Muted
	}
	g.Add(badge)
}

// badgeText says in the fewest words what a passage takes. A badge is often cut, so that of a shut one has only what is missing.
func (p *painter) badgeText(passage *passage, state gate) string {
	needs := passage.needs
	if !state.isOpen {
		needs = p.lacks(passage, state)
	}
	parts := []string{passage.sign, strings.NewReplacer("has ", "", `"`, "").Replace(prose.Clip(needs, 80))}
	if state.isPaid {
		parts = append(parts, "paid")
	} else if len(passage.toll) > 0 {
		parts = append(parts, "pay "+p.amounts(passage.toll))
	}
	if len(passage.cost) > 0 {
		parts = append(parts, p.amounts(passage.cost)+" each time")
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// tip says all that there is to say of a passage.
func (p *painter) tip(passage, back *passage) string {
	const longest = 5000
	joint, by := " → ", cmp.Or(passage.action, strings.Join(passage.directions, ", "))
	if back != nil {
		joint = " ↔ "
		if by != "" && len(back.directions) > 0 {
			by += joint + strings.Join(back.directions, ", ")
		}
	}
	head := "into " + p.level.RoomTitle(passage.to)
	if passage.from != rules.NoRoom {
		head = p.level.RoomTitle(passage.from) + joint + p.level.RoomTitle(passage.to)
	}
	if by != "" {
		head += " (" + by + ")"
	}
	lines := []string{head}
	if passage.needs != "" {
		lines = append(lines, "if "+prose.Clip(passage.needs, longest))
	}
	if passage.state.isPaid {
		lines = append(lines, "paid with "+p.amounts(passage.toll))
	} else if len(passage.toll) > 0 {
		lines = append(lines, "spends "+p.amounts(passage.toll)+" the first time")
	}
	if len(passage.cost) > 0 {
		lines = append(lines, "costs "+p.amounts(passage.cost)+" each time")
	}
	if lacks := p.lacks(passage, passage.state); lacks != "" && lacks != passage.needs {
		lines = append(lines, "It is shut now, and waits for: "+prose.Clip(lacks, longest))
	} else if !passage.state.isOpen {
		lines = append(lines, "It is shut now.")
	}
	return strings.Join(lines, "\n")
}

// amounts lists items, with repeats counted.
func (p *painter) amounts(items []rules.Item) string {
	counts := map[rules.Item]int{}
	for _, item := range items {
		counts[item]++
	}
	var texts []string
	for _, item := range items {
		if count := counts[item]; count > 0 {
			texts, counts[item] = append(texts, p.itemText(item, count)), 0
		}
	}
	return strings.Join(texts, " + ")
}
