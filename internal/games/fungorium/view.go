package fungorium

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// view shows games to people.
type view struct{}

// How much of a large level is shown.
const (
	mostTectons = 60
	mostRows    = 20 // of a player's bodies or insects
	mostInCell  = 8
	mostMoves   = 10_000
)

func (view) Status(state engine.State) string {
	s := state.(*rules.State)
	player := s.Current()
	if player == nil {
		return "game over"
	}
	return fmt.Sprintf("round %d/%d, %s, %s", s.Round(), s.Rules().Rounds, prose.Clip(player.Name, 20), budget(s))
}

// budget says what the current player has left to act with.
func budget(s *rules.State) string {
	if s.Current().Role == rules.Grower {
		return prose.Count(s.Points(), "point")
	}
	steps := 0
	for i := range s.Insects() {
		if i.Keeper == s.Current().ID {
			steps += s.Steps(i)
		}
	}
	return prose.Count(steps, "step")
}

func (v view) Look(state engine.State) string {
	s := state.(*rules.State)
	if s.Current() == nil {
		return headline(s) + ".\n" + scores(s)
	}
	text := headline(s) + ".\n" + v.Inventory(s) + scores(s)
	if every := s.Rules().SplitEvery; every > 0 {
		if next := (s.Round() + every - 1) / every * every; next <= s.Rules().Rounds {
			text += fmt.Sprintf("A tecton splits when round %d ends.\n", next)
		}
	}
	return text
}

func headline(s *rules.State) string {
	if player := s.Current(); player != nil {
		return fmt.Sprintf("Round %d of %d: %s %s to play, with %s", s.Round(), s.Rules().Rounds, player.Role, player, budget(s))
	}
	var winners []string
	for _, p := range slices.Concat(s.Winners(rules.Grower), s.Winners(rules.Keeper)) {
		winners = append(winners, p.Role.String()+" "+p.String())
	}
	return fmt.Sprintf("Game over after %s: won by %s", prose.Count(s.Round(), "round"), prose.And(winners))
}

// scores has a line for each role.
func scores(s *rules.State) (text string) {
	var byRole [2][]string
	for _, p := range s.Players() {
		byRole[p.Role] = append(byRole[p.Role], fmt.Sprintf("%s %d", p, p.Score))
	}
	for role, title := range []string{rules.Grower: "Growers", rules.Keeper: "Keepers"} {
		if len(byRole[role]) > 0 {
			text += title + "' scores: " + few(byRole[role], mostRows, ", ") + ".\n"
		}
	}
	return text
}

// few joins the first of a list, and counts the rest.
func few(list []string, most int, between string) string {
	if len(list) > most {
		list = append(list[:most-1:most-1], prose.Number(len(list)-most+1)+" more")
	}
	return strings.Join(list, between)
}

func (view) Inventory(state engine.State) string {
	s := state.(*rules.State)
	player := s.Current()
	if player == nil {
		return scores(s)
	}
	var rows [][]string
	var threads []string
	for _, t := range s.Tectons() {
		if t.Body != nil && t.Body.Owner == player.ID {
			shots := prose.Count(t.Body.Shots, "shot") + " left"
			rows = append(rows, []string{"  body on " + t.String(), readiness(s, t.Body), fmt.Sprint("range ", s.Range(t.Body)), shots})
		}
	}
	for t := range s.Threads() {
		if t.Owner == player.ID {
			threads = append(threads, remark(name.Quote(s.GapName(t.Gap)), fate(s, t)))
		}
	}
	for i := range s.Insects() {
		if i.Keeper == player.ID {
			where := fmt.Sprintf("  %s on %s", i, s.Tectons()[i.At])
			rows = append(rows, []string{where, prose.Count(s.Steps(i), "step") + " left", effect(s, i)})
		}
	}
	text := prose.Table(rows[:min(len(rows), mostRows)])
	if len(rows) > mostRows {
		text += "  … and " + prose.Number(len(rows)-mostRows) + " more\n"
	}
	if len(threads) > 0 {
		const label = "  threads "
		lines := wrap(few(threads, 2*mostRows, ", "), screenWidth-len(label))
		text += label + strings.Join(lines, "\n"+strings.Repeat(" ", len(label))) + "\n"
	}
	return cmp.Or(text, "  "+player.String()+" has nothing left, and can only end the turn.\n")
}

// remark puts a note in brackets after a text, if there is one.
func remark(text, note string) string {
	if note == "" {
		return text
	}
	return text + " (" + note + ")"
}

func readiness(s *rules.State, b *rules.Body) string {
	if b.Cooldown == 0 {
		return "ready"
	}
	return fmt.Sprint("ready in round ", s.Round()+b.Cooldown)
}

func effect(s *rules.State, i *rules.Insect) string {
	if i.Effect == rules.Plain {
		return ""
	}
	return fmt.Sprintf("%s until round %d", i.Effect, s.Round()+i.Lasts)
}

// fate says what will kill a thread first if nothing changes, and after how many round ends, or "".
func fate(s *rules.State, t *rules.Thread) string {
	cause, left := "", 0
	threat := func(applies bool, what string, ends int) {
		if applies && (cause == "" || ends < left) {
			cause, left = what, ends
		}
	}
	absorbs := func(end rules.TectonID) bool { return s.Tectons()[end].Kind == rules.Absorbing }
	threat(t.Cut, "cut", t.Dying)
	threat(absorbs(t.Gap[0]) || absorbs(t.Gap[1]), "fades", s.Rules().AbsorbAge-t.Age)
	threat(s.Starving(t), "unfed", s.Rules().StarveRounds-t.Hunger)
	if cause == "" {
		return ""
	}
	return fmt.Sprint(cause, " ", left)
}

func (view) Moves(state engine.State) []string {
	return spellMoves(state.(*rules.State), engine.Command.String)
}

// spellMoves returns a text for each of the moves that are shown.
func spellMoves(s *rules.State, spell func(engine.Command) string) (texts []string) {
	for move := range s.Moves() {
		if len(texts) == mostMoves {
			break
		}
		texts = append(texts, spell(move))
	}
	return texts
}

// A scene is what a map or a picture shows of a state: its oldest tectons, and what is on them.
type scene struct {
	*rules.State
	tectons []*rules.Tecton
	threads map[rules.Gap][]*rules.Thread
	insects map[rules.TectonID][]*rules.Insect
}

func newScene(state engine.State) scene {
	s := state.(*rules.State)
	c := scene{
		State:   s,
		tectons: s.Tectons()[:min(len(s.Tectons()), mostTectons)],
		threads: map[rules.Gap][]*rules.Thread{},
		insects: map[rules.TectonID][]*rules.Insect{},
	}
	for t := range s.Threads() {
		if t.Gap[0] < mostTectons {
			c.threads[t.Gap] = append(c.threads[t.Gap], t)
		}
	}
	for i := range s.Insects() {
		if i.At < mostTectons {
			c.insects[i.At] = append(c.insects[i.At], i)
		}
	}
	return c
}

// hidden says how many tectons are left out, or is "".
func (c scene) hidden() string {
	if n := len(c.Tectons()) - len(c.tectons); n > 0 {
		return "… and " + prose.Count(n, "more tecton")
	}
	return ""
}

func (c scene) body(t *rules.Tecton) string {
	if t.Body == nil {
		return ""
	}
	note := prose.Count(t.Body.Shots, "shot")
	if t.Body.Cooldown > 0 {
		note += fmt.Sprint(", wait ", t.Body.Cooldown)
	}
	return remark(c.Players()[t.Body.Owner].String(), note)
}

func spores(t *rules.Tecton) string {
	var kinds []string
	for _, spore := range t.Spores {
		kinds = append(kinds, spore.String())
	}
	if t.Boosted() {
		return remark(few(kinds, mostInCell, " "), "fresh")
	}
	return few(kinds, mostInCell, " ")
}

func (c scene) guests(t *rules.Tecton) string {
	var insects []string
	for _, i := range c.insects[t.ID] {
		note := c.Players()[i.Keeper].String()
		if i.Effect != rules.Plain {
			note += fmt.Sprintf(", %s %d", i.Effect, i.Lasts)
		}
		insects = append(insects, remark(i.String(), note))
	}
	return few(insects, mostInCell, " ")
}

// ways lists a tecton's neighbours, each with the owners of the threads that lead to it.
func (c scene) ways(t *rules.Tecton) string {
	var ways []string
	for _, id := range t.Neighbours {
		way := c.Tectons()[id].String()
		var owners []string
		for _, thread := range c.threads[rules.Between(t.ID, id)] {
			owners = append(owners, strings.TrimSpace(c.Players()[thread.Owner].String()+" "+fate(c.State, thread)))
		}
		if len(owners) > 0 {
			way += "[" + few(owners, mostInCell, ", ") + "]"
		}
		ways = append(ways, way)
	}
	return few(ways, mostRows, " ")
}
