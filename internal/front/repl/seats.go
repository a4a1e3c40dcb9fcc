package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// A seating says which turns are played without a person. Those moves go into the
// history like typed ones, so back, save and the rest need not know who made them.
type seating struct {
	bots   map[string]bool // by the key of the player's name
	skips  bool            // a turn in which only end is left is ended
	asked  bool            // the line in hand has asked for automatic play
	nudged bool            // skip has been suggested
}

func (r *repl) seats() (game.Seats, error) {
	if r.game().Seats == nil {
		return nil, fmt.Errorf("the %s game has no players who take turns", r.game().Name)
	}
	return r.game().Seats, nil
}

func (r *repl) isBot(player string) bool { return r.seating.bots[name.Key(player)] }

// hasPerson reports whether any seat is left to a person.
func (r *repl) hasPerson() bool {
	return slices.ContainsFunc(r.game().Seats.Players(r.state()), func(player string) bool { return !r.isBot(player) })
}

// isAutomatic reports whether the next move is made without a person.
func (r *repl) isAutomatic() bool {
	seats := r.game().Seats
	if _, err := r.Session(); err != nil || seats == nil || seats.Turn(r.state()) == "" {
		return false
	}
	return r.isBot(seats.Turn(r.state())) || r.seating.skips && seats.Forced(r.state()) != nil
}

func (r *repl) bot(_ context.Context, who string) error {
	seats, err := r.seats()
	if err != nil {
		return err
	}
	players := seats.Players(r.state())
	if err := r.seating.handOver(who, players); err != nil {
		return err
	}
	var computer, people []string
	for _, player := range players {
		if r.isBot(player) {
			computer = append(computer, name.Quote(player))
		} else {
			people = append(people, name.Quote(player))
		}
	}
	switch {
	case len(computer) == 0:
		r.printf("The computer plays for nobody. To hand a seat over: bot %s\n", people[len(people)-1])
	case len(people) == 0:
		r.printf("The computer plays for everyone.\n")
	default:
		r.printf("The computer plays for %s. You play for %s.\n", prose.And(computer), prose.And(people))
	}
	r.seating.asked = true
	return nil
}

// handOver reads what follows the word bot: some players, "all", "all but" some players, or "none".
func (s *seating) handOver(who string, players []string) error {
	named, err := findPlayers(who, players)
	first, rest := splitWord(who)
	second, kept := splitWord(rest)
	switch {
	case err == nil: // a player may be called All
	case first == "none" && rest == "":
		s.bots = nil
	case first == "all" && (rest == "" || second == "but" && kept != ""):
		people, err := findPlayers(kept, players)
		if err != nil {
			return err
		}
		s.bots = nil
		named = slices.DeleteFunc(slices.Clone(players), func(player string) bool { return slices.Contains(people, player) })
	default:
		return err
	}
	if s.bots == nil {
		s.bots = map[string]bool{}
	}
	for _, player := range named {
		s.bots[name.Key(player)] = true
	}
	return nil
}

// findPlayers reads one player's name, which may have spaces, or several names.
func findPlayers(text string, players []string) (found []string, err error) {
	find := func(word string) int {
		return slices.IndexFunc(players, func(player string) bool { return name.Key(player) == name.Key(unquote(word)) })
	}
	if i := find(text); i >= 0 {
		return players[i : i+1], nil
	}
	for _, word := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		i := find(word)
		if i < 0 {
			advice := cmp.Or(name.Suggest(word, slices.Values(players)), "; they are "+prose.Clip(prose.And(players), 200))
			return nil, fmt.Errorf("there is no player %s%s", prose.Clip(word, 40), advice)
		}
		found = append(found, players[i])
	}
	return found, nil
}

// seatChoices returns what may follow the word bot, for completion.
func (r *repl) seatChoices() []string {
	if _, err := r.Session(); err != nil || r.game().Seats == nil {
		return nil
	}
	return append(r.game().Seats.Players(r.state()), "all", "none")
}

func (r *repl) skip(_ context.Context, setting string) error {
	if _, err := r.seats(); err != nil {
		return err
	}
	switch name.Key(setting) {
	case "", "on":
		r.seating.skips = true
		r.printf("From now on a turn ends by itself when only end is left. To stop that: skip off\n")
	case "off":
		r.seating.skips = false
		r.printf("Your turns end only when you type end.\n")
	default:
		return errors.New("skip takes on or off")
	}
	r.seating.asked = true
	return nil
}

// afterLine lets the computer reply to a line that began at so many steps.
// It waits if the line went back, or if no person has a seat: it would only run off again.
func (r *repl) afterLine(ctx context.Context, steps int) error {
	asked := r.seating.asked
	r.seating.asked = false
	switch {
	case r.Steps() == steps && !asked, ctx.Err() != nil, r.game().Seats == nil:
	case !r.isAutomatic():
		r.suggestSkipping()
	case asked, r.Steps() > steps && r.hasPerson():
		return r.playAutomatic(ctx)
	default:
		r.printf("It is %s's turn. To let the computer go on: bot\n", name.Quote(r.game().Seats.Turn(r.state())))
	}
	return nil
}

// playAutomatic plays until a person has a choice, a breakpoint holds or the game ends.
func (r *repl) playAutomatic(ctx context.Context) (err error) {
	seats, w := r.game().Seats, r.newWalk(ctx)
	for announced := ""; err == nil && w.stopped == "" && r.isAutomatic(); {
		player := seats.Turn(r.state())
		move, heading := seats.Forced(r.state()), " can only end the turn:"
		if r.isBot(player) {
			move, _ = seats.Suggest(r.state())
			heading = " (computer):"
		}
		if player != announced && w.rows < mostRows {
			r.printf("%s%s\n", name.Quote(player), heading)
		}
		announced, r.unsaved = player, true
		err = r.Exec(ctx, move.String(), &w.Observer, nil)
	}
	if err := w.finish(err); err != nil {
		return err
	}
	if seats.Turn(r.state()) == "" {
		r.printf("%s", r.game().View.Look(r.state()))
	}
	r.suggestSkipping()
	return nil
}

func (r *repl) suggestSkipping() {
	if _, err := r.Session(); err != nil || r.seating.nudged || r.seating.skips || len(r.seating.bots) == 0 {
		return
	}
	if r.game().Seats.Forced(r.state()) != nil && !r.isAutomatic() {
		r.seating.nudged = true
		r.printf("Only end is left. To have such turns end by themselves: skip\n")
	}
}

// backToPerson takes back automatic moves until a person has a choice, and returns how many there were.
func (r *repl) backToPerson() (beats int, err error) {
	for r.isAutomatic() && r.hasPerson() {
		n, err := r.Back(1)
		if n == 0 || err != nil {
			return beats, err
		}
		beats++
	}
	return beats, nil
}

// suggest is the hint in a game with computer players.
func (r *repl) suggest(seats game.Seats) {
	if move, why := seats.Suggest(r.state()); move != nil {
		r.printf("Try: %s (%s)\n", move, why)
	} else {
		r.printf("The game is over.\n")
	}
}

// pricedMoves returns the moves, each with its cost if the game has costs. That is a comment, so a line can be pasted as it is.
func pricedMoves(view game.View, state engine.State) string {
	moves := view.Moves(state)
	guide, hasCosts := view.(game.Guide)
	if !hasCosts {
		return strings.Join(moves, "\n")
	}
	var rows [][]string
	for i, cost := range guide.Costs(state) {
		if cost != "" {
			cost = "# " + cost
		}
		rows = append(rows, []string{moves[i], cost})
	}
	return strings.TrimSuffix(prose.Table(rows), "\n")
}

// terms returns the game's terms for a topic of help: all for "rules", or else those that explain that word.
func (r *repl) terms(topic string) []game.Term {
	guide, ok := r.game().View.(game.Guide)
	if _, err := r.Session(); err != nil || !ok {
		return nil
	}
	return slices.DeleteFunc(guide.Terms(r.state()), func(t game.Term) bool {
		return topic != "rules" && strings.TrimSuffix(topic, "s") != strings.TrimSuffix(t.Word, "s") && !slices.Contains(t.Also, topic)
	})
}

func (r *repl) printTerms(title string, terms []game.Term) {
	const column, width = 6, 80
	if title != "" && len(terms) > 0 {
		fmt.Fprintln(r.out, r.style.Bold(title))
	}
	for _, term := range terms {
		word := term.Word
		for _, line := range prose.Wrap(strings.Fields(term.Meaning), width-column-4) {
			r.printf("  %s  %s\n", prose.Pad(word, column), line)
			word = ""
		}
	}
}
