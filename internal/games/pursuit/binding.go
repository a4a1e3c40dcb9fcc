// Package pursuit binds the maze chase's syntax, which is in grammar/pursuit.go,
// to its rules, which are in engine/pursuit.
//
// Start with [Game]. declare.go builds a level from the declarations, commands.go
// and facts.go resolve a script against it, and view.go and paint.go show its states.
package pursuit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
)

// Game returns the pursuit's row in the table of games.
func Game() *game.Game {
	return &game.Game{
		Name:      "pursuit",
		Reasons:   []engine.Reason{rules.GameOver},
		New:       newBinding,
		View:      view{},
		Default:   &grammar.PlayCmd{},
		Beat:      "turn",
		Forecasts: []string{"next"},
		Ending:    ending,
	}
}

func ending(state engine.State) string {
	if s := state.(*rules.State); s.Over() {
		return s.Outcome().Name // caught and escaped are facts too
	}
	return "not caught and not escaped"
}

const defaultMovers, defaultRounds = 10, 100

var detectives = [...]rules.Who{rules.Sherlock, rules.Watson}

type binding struct {
	level rules.Level
	// The namespaces are all built in, and in the order of the engine's values.
	movers, detectives, items, kinds, directions, settings, values game.Names

	// Where things were declared. A span with no source stands for "nowhere yet".
	mapAt, firstRow grammar.Span
	starts          [rules.FirstRobot]grammar.Span
	robotAt         []grammar.Span
	rowsDrawn       int
}

func newBinding(game.Options) game.Binding {
	unhurt := rules.Detective{HP: rules.MaxHP, EXP: rules.MaxEXP}
	return &binding{
		level:      rules.Level{Sherlock: unhurt, Watson: unhurt, Movers: defaultMovers, Rounds: defaultRounds},
		movers:     game.Names{Kind: "mover"},
		items:      game.Names{Kind: "item"},
		detectives: game.Names{Kind: "detective"},
		kinds:      game.Names{Kind: "kind"},
		settings:   game.Names{Kind: "setting"},
		values:     game.Names{Kind: "value"},
		directions: game.Names{Kind: "direction"},
	}
}

func (b *binding) Start(context.Context) (engine.State, error) { return b.level.Start() }

// Finish reports what the level lacks, and robots for which it has no room.
func (b *binding) Finish(site *game.Site) {
	b.addNames(site)
	if b.mapAt.Source == nil && b.firstRow.Source == nil {
		site.Lacks("this level needs a maze, such as `map 10 x 10`, or rows such as `row \"S.#.W~C\"`")
	}
	for who := range rules.FirstRobot {
		if b.starts[who].Source == nil {
			site.Lacks("%s needs a cell to start on, as in `%s (0,0)`, or the letter %s in a row", who.Title(), who, initial(who))
		}
	}
	if room := max(0, b.level.Movers-int(rules.FirstRobot)); len(b.robotAt) > room {
		message := fmt.Sprintf("there is no room for this robot among %s, as the three characters count too; it takes `set movers %d`",
			prose.Count(b.level.Movers, "mover"), int(rules.FirstRobot)+len(b.robotAt))
		site.Report(&grammar.Error{Span: b.robotAt[room], Code: game.CodeInvalid, Message: message})
	}
}

// addNames fills the namespaces, unless that has been done.
func (b *binding) addNames(site *game.Site) {
	if len(b.movers.Symbols) > 0 {
		return
	}
	for who := range rules.FirstRobot {
		b.movers.Builtin(site, who.String())
	}
	for _, who := range detectives {
		b.detectives.Builtin(site, who.String())
	}
	for item := range rules.PassingCard + 1 {
		b.items.Builtin(site, item.String())
	}
	for kind := range rules.RobotSW + 1 {
		b.kinds.Builtin(site, kind.String())
	}
	for _, letter := range rules.Directions {
		b.directions.Builtin(site, string(letter))
	}
	for _, setting := range []string{"movers", "rounds", "stop"} {
		b.settings.Builtin(site, setting)
	}
	for _, rule := range rules.StopRules() {
		b.values.Builtin(site, rule)
	}
}

// initial returns the letter that stands for a character in a drawing.
func initial(who rules.Who) string { return strings.ToUpper(who.String()[:1]) }

// mover resolves a character's name, or a robot's, born or not.
func (b *binding) mover(site *game.Site, t grammar.Token) (rules.Who, bool) {
	if digits, ok := strings.CutPrefix(t.Key(), "robot"); ok && t.Kind != grammar.Param {
		n, err := strconv.ParseUint(digits, 10, 30)
		if err != nil || n == 0 {
			site.Errorf(t, "unknown mover %s; the robots are robot1, robot2 and so on, in order of birth", game.Show(t))
			return 0, false
		}
		return rules.FirstRobot + rules.Who(n-1), true
	}
	return resolve[rules.Who](site, &b.movers, t)
}

// detective resolves the name of Sherlock or Watson.
func (b *binding) detective(site *game.Site, t grammar.Token) (rules.Who, bool) {
	i, ok := resolve[int](site, &b.detectives, t)
	return detectives[i], ok
}

// direction resolves a direction's letter, or its word.
func (b *binding) direction(site *game.Site, t grammar.Token) (rules.Direction, bool) {
	if t.Is("up") || t.Is("down") || t.Is("left") || t.Is("right") {
		t.Text = t.Text[:1]
	}
	i, ok := resolve[int](site, &b.directions, t)
	return rules.Direction(rules.Directions[i]), ok
}

// resolve finds a name among a few built-in ones. Its error lists them all.
func resolve[T ~int | ~int8](site *game.Site, names *game.Names, t grammar.Token) (T, bool) {
	i, ok := site.OneOf(t, names.Kind, slices.Collect(names.All()))
	if ok {
		site.Refer(t, names.Symbols[i])
	}
	return T(i), ok
}
