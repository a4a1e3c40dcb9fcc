package fungorium

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// Each tecton is a card, with its name, its spores and its insects in three
// rows, and its body as a badge on its corner. Only players have colours.
const (
	cardWidth, cardHeight = 120, 76
	cardGap               = 52
	sporeSize, bodySize   = 18, 28
	lineHeight            = 23
	mostPainted           = 1000 // tectons, the oldest
	mostLanes             = 5    // threads between two tectons
)

type painter struct {
	atlas   *picture.Atlas
	board   *picture.Board
	tectons int // on the board
	focus   picture.Point
	players []picture.Key
}

func (view) Painter(first engine.State, options picture.Options) picture.Painter {
	p := &painter{atlas: options.Atlas}
	if p.atlas == nil {
		p.atlas = &picture.Atlas{} // so that a split moves little
	}
	players := first.(*rules.State).Players()
	for _, player := range players[:min(len(players), 12)] {
		key := picture.NewKey(picture.Line, team(player.ID), picture.NoIcon, "", "a thread of "+player.Name)
		if player.Role == rules.Keeper {
			key = picture.NewKey(picture.Chip, team(player.ID), picture.NoIcon, "ant", "an insect of "+player.Name)
		}
		p.players = append(p.players, key)
	}
	return p
}

func team(player rules.PlayerID) picture.Style { return picture.Team(int(player)) }

func (p *painter) Paint(state engine.State, last engine.Command) picture.Scene {
	s := state.(*rules.State)
	c := canvas{State: s, Group: &picture.Group{}, tectons: s.Tectons()[:min(len(s.Tectons()), mostPainted)]}
	hasSplit := p.board != nil && len(c.tectons) > p.tectons
	if len(c.tectons) != p.tectons { // only a split changes the map, and each adds a tecton
		card, gap := picture.Point{X: cardWidth, Y: cardHeight}, picture.Point{X: cardGap + 20, Y: cardGap}
		p.board, p.tectons = picture.NewBoard(p.atlas.Place(graphOf(c.tectons)), card, gap), len(c.tectons)
	}
	c.board = p.board
	threads, insects := map[rules.Gap][]*rules.Thread{}, map[rules.TectonID][]*rules.Insect{}
	for t := range s.Threads() {
		threads[t.Gap] = append(threads[t.Gap], t)
	}
	for i := range s.Insects() {
		insects[i.At] = append(insects[i.At], i)
	}
	site, _ := siteOf(last)
	if hasSplit && site == "" { // at the end of a round
		site = c.tectons[len(c.tectons)-1].Name
	}
	for _, t := range c.tectons {
		for _, other := range t.Neighbours {
			if gap := rules.Between(t.ID, other); other > t.ID && int(other) < len(c.tectons) {
				c.gap(gap, threads[gap])
			}
		}
		c.card(t, insects[t.ID], t.Name == site)
		if t.Name == site || last == nil && t.ID == 0 {
			p.focus = c.board.Centre(int(t.ID))
		}
	}
	return picture.Scene{Groups: []*picture.Group{c.Group}, Focus: p.focus, Trays: c.trays()}
}

// siteOf returns the name of the tecton on which a command acts, and of the insect that it is about. Either may be "".
func siteOf(cmd engine.Command) (tecton, insect string) {
	switch cmd := cmd.(type) {
	case rules.Grow:
		return cmd.To, ""
	case rules.Shoot:
		return cmd.To, ""
	case rules.Sprout:
		return cmd.Tecton, ""
	case rules.Split:
		return cmd.Tecton, ""
	case rules.Move:
		return cmd.To, cmd.Insect
	case rules.Cut:
		return cmd.To, cmd.Insect
	case rules.Devour:
		return "", cmd.Insect
	}
	return "", ""
}

// A canvas is one picture being painted.
type canvas struct {
	*rules.State
	*picture.Group
	board   *picture.Board
	tectons []*rules.Tecton
}

func (view) Graph(state engine.State) picture.Graph { return graphOf(state.(*rules.State).Tectons()) }

// graphOf returns the graph of a board's first tectons.
func graphOf(tectons []*rules.Tecton) (g picture.Graph) {
	for _, t := range tectons {
		g.Names = append(g.Names, t.Name)
		for _, other := range t.Neighbours {
			if other > t.ID && int(other) < len(tectons) {
				g.Edges = append(g.Edges, picture.Edge{From: int(t.ID), To: int(other)})
			}
		}
	}
	return g
}

// gap draws the threads between two neighbours side by side, or else a faint line.
func (c canvas) gap(gap rules.Gap, threads []*rules.Thread) {
	threads = threads[:min(len(threads), mostLanes)]
	if len(threads) == 0 {
		line := c.board.Line(int(gap[0]), int(gap[1]), 0)
		line.Style = picture.Muted
		c.Add(line)
	}
	for i, t := range threads {
		line := c.board.Line(int(gap[0]), int(gap[1]), int32(12*i-6*(len(threads)-1)))
		doom := fate(c.State, t)
		line.Style, line.Tip = team(t.Owner), remark(c.Players()[t.Owner].Name+"'s thread "+c.GapName(gap), doom)
		c.Add(line)
		if doom != "" {
			part := (float64(i) + 0.5) / float64(len(threads))
			c.Add(picture.NewChip(line.Along(part), line.Style, picture.NoIcon, doom, cardWidth))
		}
	}
}

func (c canvas) card(t *rules.Tecton, insects []*rules.Insect, isSite bool) {
	middle, card := c.board.Centre(int(t.ID)), c.board.Card(int(t.ID), picture.Plain)
	if isSite {
		card.Style = picture.Accent
	} else if t.Kind == rules.Barren {
		card.Style = picture.Muted
	}
	card.Name, card.Target, card.Tip = t.Name, "tecton "+t.Name, t.Name+", "+t.Kind.String()
	if len(t.Spores) > 0 {
		card.Tip += "\nspores: " + spores(t)
	}
	title := picture.Fit(t.Name, picture.Label, cardWidth-bodySize)
	c.Add(card, picture.Shape{Kind: picture.Label, Style: picture.Plain, X: middle.X, Y: middle.Y - lineHeight, Text: title})
	if t.Kind != rules.Open {
		c.Add(picture.NewChip(picture.Point{X: middle.X, Y: card.Y + cardHeight + 4}, picture.Muted, picture.NoIcon, t.Kind.String(), cardWidth))
	}
	if body := t.Body; body != nil {
		c.Add(picture.Shape{
			Kind: picture.Disc, Style: team(body.Owner), X: card.X + 3, Y: card.Y + 3, W: bodySize, Text: strconv.Itoa(min(body.Shots, 99)),
			Tip: fmt.Sprintf("%s's body: %s left, %s", c.Players()[body.Owner].Name, prose.Count(body.Shots, "shot"), readiness(c.State, body)),
		})
	}
	c.sporeRow(t, middle.X, middle.Y-3)
	c.insectRow(insects, middle.X, middle.Y+lineHeight-4)
}

// sign is what stands for a spore, and for its effect on an insect.
func sign(spore rules.Spore) string {
	return [...]string{rules.Plain: "", rules.Fast: "»", rules.Slow: "‹", rules.Stun: "!", rules.NoCut: "×", rules.Divide: "÷"}[spore]
}

func (c canvas) sporeRow(t *rules.Tecton, x, y int32) {
	const most, pitch = 5, sporeSize + 3
	shown, style := t.Spores, picture.Plain
	if t.Boosted() {
		style = picture.Solid
	}
	x -= int32(min(len(shown), most)-1) * pitch / 2
	if len(shown) > most {
		shown = shown[:most-2]
		c.Add(picture.Shape{Kind: picture.Note, Style: picture.Plain, X: x + pitch*7/2, Y: y, Text: fmt.Sprint("+", len(t.Spores)-len(shown))})
	}
	for i, spore := range shown {
		c.Add(picture.Shape{Kind: picture.Disc, Style: style, X: x + int32(i)*pitch, Y: y, W: sporeSize, Text: sign(spore)})
	}
}

// insectRow draws a tag for each insect, with shorter names the more there are.
func (c canvas) insectRow(insects []*rules.Insect, x, y int32) {
	const most = 3
	slots := min(len(insects), most)
	for n, i := range insects[:slots] {
		pitch := int32(min(76, (cardWidth-6)/slots))
		tag := picture.Shape{
			Kind: picture.Chip, Style: team(i.Keeper), X: x - pitch*int32(slots)/2 + pitch*int32(n) + 1, Y: y - 9, W: pitch - 2, H: 18,
			Text: shorten(i.Name, int(pitch)/picture.CharWidth-len([]rune(sign(i.Effect)))) + sign(i.Effect),
			Name: i.Name, Tip: remark(c.Players()[i.Keeper].Name+"'s "+i.Name, effect(c.State, i)), Target: "insect " + i.Name,
		}
		if n == most-1 && len(insects) > most {
			var names []string
			for _, other := range insects[n:] {
				names = append(names, other.Name)
			}
			tag.Style, tag.Text, tag.Target = picture.Muted, fmt.Sprint("+", len(names)), ""
			tag.Name, tag.Tip = strings.Join(names, "\n"), few(names, mostRows, "\n")
		}
		c.Add(tag)
	}
}

// shorten cuts the middle out of a name, since its end tells an insect from its parent.
func shorten(text string, most int) string {
	letters := []rune(text)
	if len(letters) <= most {
		return text
	}
	return string(letters[:(most-1)/2]) + "…" + string(letters[len(letters)-most/2:])
}

// trays has the scores of each role, with a mark on whoever is to play.
func (c canvas) trays() []picture.Tray {
	trays := []picture.Tray{rules.Grower: {Title: "Growers", IsPinned: true}, rules.Keeper: {Title: "Keepers", IsPinned: true}}
	for _, p := range c.Players() {
		token := picture.Token{Text: fmt.Sprintf("%s · %d", p.Name, p.Score), Style: team(p.ID)}
		if p == c.Current() {
			token.Text = "▸ " + token.Text
		} else if c.Current() == nil && slices.Contains(c.Winners(p.Role), p) {
			token.Text += " · wins"
		}
		trays[p.Role].Tokens = append(trays[p.Role].Tokens, token)
	}
	if hidden := len(c.Tectons()) - len(c.tectons); hidden > 0 {
		trays = append(trays, picture.Tray{Title: "Not drawn", Meters: []picture.Meter{{Name: "tectons", Value: hidden}}})
	}
	return trays
}

// Moves lets a click on a tecton offer what can be done to it, and one on an insect what can be done with it.
func (*painter) Moves(state engine.State) (moves []picture.Move) {
	s := state.(*rules.State)
	if s.Current() != nil {
		moves = append(moves, picture.Move{Command: rules.End{}.String()}) // first, since every turn needs it
	}
	for cmd := range s.Moves() {
		if cmd == (rules.End{}) {
			continue
		}
		move := picture.Move{Command: cmd.String()}
		tecton, insect := siteOf(cmd)
		if tecton != "" {
			move.Targets = append(move.Targets, "tecton "+tecton)
		}
		if insect != "" {
			move.Targets = append(move.Targets, "insect "+insect)
		}
		moves = append(moves, move)
		if len(moves) == mostMoves {
			break
		}
	}
	return moves
}

func (p *painter) Legend() []picture.Key {
	keys := append(slices.Clone(p.players),
		picture.NewKey(picture.Line, picture.Muted, picture.NoIcon, "", "neighbours with no thread"),
		picture.NewKey(picture.Disc, team(0), picture.NoIcon, "3", "a body, and its shots"),
		picture.NewKey(picture.Disc, picture.Solid, picture.NoIcon, "", "a fresh spore"))
	for spore := rules.Plain; spore <= rules.Divide; spore++ {
		keys = append(keys, picture.NewKey(picture.Disc, picture.Plain, picture.NoIcon, sign(spore), spore.String()+" spore"))
	}
	return keys
}
