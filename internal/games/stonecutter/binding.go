// Package stonecutter binds the syntax of the game of self-rewriting programs,
// which is in grammar/stonecutter.go, to its rules, which are in engine/stonecutter.
//
// Start with [Game]. declare.go builds an entry from the declarations, this file
// resolves commands and facts, and view.go and paint.go show the states.
package stonecutter

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/stonecutter"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// Game returns the stonecutter's row in the table of games.
func Game() *game.Game {
	return &game.Game{
		Name:     "stonecutter",
		Reasons:  []engine.Reason{rules.Failed, rules.Timeout, rules.TooLong, rules.BadSegments, rules.Unchanged},
		New:      newBinding,
		View:     view{},
		Default:  &grammar.VerifyCmd{},
		Executes: true,
		Verbatim: true,
		Beat:     "wish",
		Ending:   ending,
		SavedAs:  savedAs,
		Summary:  func(s engine.State) string { return s.(*rules.State).Score() },
	}
}

// savedAs allows for the outcomes of format 1 in which "verify" stands for ten laps.
func savedAs(command string) string {
	if command == "verify 10" {
		return "verify"
	}
	return command
}

func ending(state engine.State) string {
	switch s := state.(*rules.State); {
	case isBroken(s):
		return "broken"
	case s.Proved():
		return "proved"
	case s.Laps() > 0:
		return "laps > 0 and not proved and not broken"
	}
	return "laps = 0 and not broken"
}

func isBroken(s *rules.State) bool { return refusal(s) != nil }

type binding struct {
	entry                rules.Entry
	hasProgram, hasCycle bool
	cycleAt              []grammar.Span // where the cycle names each language
	flavourAt            grammar.Span

	names     game.Names
	languages []rules.Language // by the index of their names

	// first is cloned for each scenario, so that all of them share what has been run.
	first    *rules.State
	starting sync.Mutex
}

func newBinding(game.Options) game.Binding {
	return &binding{entry: rules.Entry{Flavour: rules.DefaultFlavour}, names: game.Names{Kind: "language"}}
}

func (b *binding) Finish(site *game.Site) {
	b.addBuiltins(site)
	if !b.hasProgram {
		site.Lacks("this entry needs its first program, such as `program from \"entry.pl\"`")
	}
	if !b.hasCycle {
		site.Lacks("this entry needs its languages, such as `cycle perl -> ruby`")
	}
}

// Start reports a missing interpreter where the cycle names its language.
func (b *binding) Start(ctx context.Context) (engine.State, error) {
	b.starting.Lock()
	defer b.starting.Unlock()
	if b.first == nil {
		first, err := b.entry.Start(ctx)
		if err != nil {
			return nil, b.withSpans(err)
		}
		b.first = first
	}
	return b.first.Clone(), nil
}

// withSpans gives an error about the cycle's languages their places in the script.
func (b *binding) withSpans(err error) error {
	if breach, ok := errors.AsType[*rules.CycleError](err); ok && breach.At >= 0 {
		return grammar.Errors{{Span: b.cycleAt[breach.At], Code: game.CodeInvalid, Message: breach.Error()}}
	}
	missing, ok := errors.AsType[rules.MissingError](err)
	if !ok {
		return err
	}
	var errs grammar.Errors
	for _, m := range missing[:min(len(missing), grammar.MaxErrors)] {
		at := b.flavourAt
		if m.At >= 0 {
			at = b.cycleAt[m.At]
		}
		errs = append(errs, &grammar.Error{Span: at, Code: game.CodeInvalid, Message: m.Message})
	}
	return errs
}

// Command resolves wish or verify.
func (b *binding) Command(site *game.Site, cmd grammar.Cmd) engine.Command {
	switch cmd := cmd.(type) {
	case *grammar.WishCmd:
		if n, ok := site.Count(cmd.N, "the number of wishes", math.MaxInt32, 1); ok {
			return rules.Wish(n)
		}
	case *grammar.VerifyCmd:
		if n, ok := site.Count(cmd.Laps, "the number of laps", math.MaxInt32, int(rules.DefaultLaps)); ok {
			return rules.Verify(n)
		}
	}
	return nil
}

func (b *binding) Facts() []game.FactForm {
	verdict := func(state engine.State, _ *engine.Step, _ engine.Value) string { return state.(*rules.State).Verdict() }
	broken := game.FactForm{
		Name:  "broken",
		Help:  "Whether the outcome is broken.",
		Later: true,
		Bind: func(*game.Site, []grammar.Token) *game.Fact {
			read := func(s *rules.State) engine.Value { return engine.Bool(isBroken(s)) }
			return &game.Fact{Kind: engine.KindBool, Read: game.Reader(read), Evidence: verdict}
		},
	}
	return []game.FactForm{
		fact("program", "The present program, exactly.", game.Fact{Kind: engine.KindWord, Word: text}),
		fact("language", "The language in which the present program is to run.", game.Fact{Kind: engine.KindWord, Word: b.languageWord}),
		fact("output", "What the last granted wish printed, or none.", game.Fact{Kind: engine.KindWord, Word: text}),
		fact("wishes", "How many wishes have been granted.", game.Fact{Kind: engine.KindNumber}),
		fact("laps", "How many times the entry has gone round its cycle.", game.Fact{Kind: engine.KindNumber}),
		fact("proved", "Whether a program has come back in the same language.", game.Fact{Kind: engine.KindBool, Evidence: verdict}),
		broken,
		fact("period", "How many languages the cycle has: the score.", game.Fact{Kind: engine.KindNumber}),
		fact("size", "How many characters the first program has.", game.Fact{Kind: engine.KindNumber}),
	}
}

// fact makes the row for one of the engine's facts. If an expectation on it
// fails while the entry is broken, the evidence says why it is broken.
func fact(name, help string, f game.Fact) game.FactForm {
	f.Read = game.Reader(func(s *rules.State) engine.Value {
		facts := s.Facts()
		return facts[slices.IndexFunc(facts, func(f engine.Fact) bool { return f.Name == name })].Value
	})
	if f.Evidence == nil {
		f.Evidence = func(state engine.State, _ *engine.Step, _ engine.Value) string {
			if s := state.(*rules.State); refusal(s) != nil {
				return s.Verdict()
			}
			return ""
		}
	}
	return game.FactForm{Name: name, Help: help, Bind: game.Always(&f)}
}

// refusal returns why the last wish was refused, or nil.
func refusal(s *rules.State) *rules.Refusal {
	if last := s.Last(); last != nil {
		return last.Refusal
	}
	return nil
}

// text reads a program or an output, which unlike a name is taken exactly as written.
func text(site *game.Site, t grammar.Token) (string, bool) {
	if t.Kind == grammar.Cell || t.Kind == grammar.Param {
		site.Expected(t, "text in backquotes")
		return "", false
	}
	return t.Text, true
}

func (b *binding) languageWord(site *game.Site, t grammar.Token) (string, bool) {
	language, ok := b.language(site, t)
	return language.Name, ok
}
