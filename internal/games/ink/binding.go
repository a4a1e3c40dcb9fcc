// Package ink binds the scripts for ink stories, whose syntax is in grammar/ink.go, to the runtime in engine/ink.
//
// Start with [Game]. declare.go reads the story and what the script says about it, this file resolves
// commands, facts.go and cond.go resolve facts, future.go asks the solver, and view.go shows the states.
package ink

import (
	"context"
	"math"
	"path/filepath"
	"strings"
	"sync"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/ink"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/plan/story"
)

// Game returns ink's row in the table of games.
func Game() *game.Game {
	return &game.Game{
		Name:     "ink",
		Reasons:  []engine.Reason{rules.NoChoice, rules.GameOver, rules.BadRoll},
		New:      newBinding,
		View:     view{},
		Verbatim: true,
		Ending:   ending,
		Adopt:    adopt,
	}
}

// adopt takes a story in place of a script. No script starts with a brace and a quote.
func adopt(file *grammar.Source) (script string, ok bool) {
	const space = " \t\r\n\uFEFF"
	rest, isObject := strings.CutPrefix(strings.TrimLeft(file.Text, space), "{")
	if !(isObject && strings.HasPrefix(strings.TrimLeft(rest, space), `"`)) && !hasSuffix(file.Name, ".ink") && !hasSuffix(file.Name, ".json") {
		return "", false
	}
	return "game ink\nstory " + name.String(filepath.Base(file.Name)) + "\n", true
}

func hasSuffix(path, suffix string) bool { return strings.EqualFold(filepath.Ext(path), suffix) }

func ending(state engine.State) string {
	switch s := state.(*rules.State); {
	case s.Ended():
		return "ended"
	case s.Fault() != "":
		return "error"
	}
	return "not ended and not error"
}

type binding struct {
	options  game.Options
	setup    rules.Setup
	hasStory bool
	storyAt  grammar.Span
	json     string
	source   sourceIndex
	goal     rules.Goal
	goalText string
	// externals has what each declaration of one says.
	externals []game.Declaration
	start     func() (*rules.State, error)
	memo      memo
}

func newBinding(options game.Options) game.Binding {
	b := &binding{options: options, goal: story.Ended()}
	b.start = sync.OnceValues(b.setup.Start)
	return b
}

func (b *binding) Start(context.Context) (engine.State, error) {
	s, err := b.start()
	if err != nil {
		return nil, err
	}
	return s.Clone(), nil
}

// Goal returns what the proofs take for a win.
func (b *binding) Goal() rules.Goal { return b.goal }

// Command resolves choose or roll.
func (b *binding) Command(site *game.Site, cmd grammar.Cmd) engine.Command {
	switch cmd := cmd.(type) {
	case *grammar.ChooseCmd:
		return choice(site, cmd.Choice)
	case *grammar.RollCmd:
		roll, allOK := make(rules.Roll, len(cmd.Results)), true
		for i, t := range cmd.Results {
			n, ok := site.Number(t, "a roll", math.MinInt32, math.MaxInt32)
			roll[i], allOK = n, allOK && ok
		}
		if allOK {
			return roll
		}
	}
	return nil
}

func choice(site *game.Site, t grammar.Token) engine.Command {
	if t.Kind == grammar.String || t.Kind == grammar.Raw || t.Kind == grammar.Word && !name.IsDigits(strings.TrimPrefix(t.Text, "-")) {
		return rules.ChooseText(t.Text)
	}
	if n, ok := site.Number(t, "a choice", 1, math.MaxInt32); ok {
		return rules.Choose(n)
	}
	return nil
}

// Shorthand lets a number alone stand for that choice.
func (b *binding) Shorthand(site *game.Site, words []grammar.Token) engine.Command {
	if t := words[0]; len(words) == 1 && t.Kind == grammar.Word && name.IsDigits(t.Text) && len(t.Text) < 9 && t.Text[0] != '0' {
		return choice(site, t)
	}
	return nil
}

// A story has no commands or short forms of its own.

func (*binding) Action(*game.Site, []grammar.Token) engine.Command { return nil }
func (*binding) ShortForm(grammar.Token) grammar.Cmd               { return nil }
func (*binding) Spell(cmd engine.Command) string                   { return cmd.String() }
func (*binding) Expand(t grammar.Test) grammar.Test                { return t }
