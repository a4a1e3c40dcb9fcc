package fungorium

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// Command resolves one of the game's commands.
func (b *binding) Command(site *game.Site, cmd grammar.Cmd) engine.Command {
	switch cmd := cmd.(type) {
	case *grammar.GrowCmd:
		if n, ok := arguments(site, cmd.More, arg{cmd.From, b.tecton}, arg{cmd.To, b.tecton}); ok {
			return rules.Grow{From: n[0], To: n[1]}
		}
	case *grammar.ShootCmd:
		if n, ok := arguments(site, cmd.More, arg{cmd.From, b.tecton}, arg{cmd.To, b.tecton}); ok {
			return rules.Shoot{From: n[0], To: n[1]}
		}
	case *grammar.SproutCmd:
		if n, ok := arguments(site, cmd.More, arg{cmd.Tecton, b.tecton}); ok {
			return rules.Sprout{Tecton: n[0]}
		}
	case *grammar.DevourCmd:
		return b.devour(site, cmd)
	case *grammar.MoveCmd:
		if n, ok := arguments(site, cmd.More, arg{cmd.Insect, b.insect}, arg{cmd.To, b.tecton}); ok {
			return rules.Move{Insect: n[0], To: n[1]}
		}
	case *grammar.CutCmd:
		n, ok := arguments(site, cmd.More, arg{cmd.Insect, b.insect}, arg{cmd.Grower, b.growers.Word}, arg{cmd.To, b.tecton})
		if ok {
			return rules.Cut{Insect: n[0], Grower: n[1], To: n[2]}
		}
	case *grammar.EndCmd:
		return rules.End{}
	case *grammar.WaitCmd:
		return wait(site, cmd)
	case *grammar.SplitCmd:
		if n, ok := arguments(site, cmd.More, arg{cmd.Tecton, b.tecton}); ok {
			return rules.Split{Tecton: n[0]}
		}
	}
	return nil
}

// An arg is a word of a command, and how to resolve the name that belongs in its place.
type arg struct {
	word    grammar.Token
	resolve resolver
}

// arguments resolves a command's names. If there are more words, some name was
// typed without its quotes, and the words must group into known names in just one way.
func arguments(site *game.Site, more []grammar.Token, args ...arg) ([]string, bool) {
	var words []grammar.Token
	var resolvers []resolver
	for _, a := range args {
		words, resolvers = append(words, a.word), append(resolvers, a.resolve)
	}
	if len(more) == 0 {
		return resolveAll(site, words, resolvers...)
	}
	words = append(words, more...)
	isName := func(t grammar.Token, _ bool) bool {
		return t.Kind == grammar.Param || slices.ContainsFunc(resolvers, func(resolve resolver) bool {
			_, ok := resolve(&game.Site{Log: &game.Log{Quiet: true}}, t)
			return ok
		})
	}
	const maxWords = 64
	if len(words) <= maxWords {
		if names, ways := game.Split(words, len(args), isName); ways == 1 {
			return resolveAll(site, names, resolvers...)
		}
	}
	form, _ := grammar.Fungorium.FormOf(site.Words[0])
	site.WrongCount(words, len(args), form.Usages[0])
	return nil, false
}

func (b *binding) devour(site *game.Site, cmd *grammar.DevourCmd) engine.Command {
	if last := len(cmd.More) - 1; last >= 0 && !cmd.Sprout && cmd.More[last].Kind == grammar.Param {
		// The parameter may turn out to be "sprout", so only the insect can be checked now.
		arguments(site, cmd.More[:last], arg{cmd.Insect, b.insect})
		return nil
	}
	if n, ok := arguments(site, cmd.More, arg{cmd.Insect, b.insect}); ok {
		return rules.Devour{Insect: n[0], Sprout: cmd.Sprout}
	}
	return nil
}

func wait(site *game.Site, cmd *grammar.WaitCmd) engine.Command {
	if cmd.N == nil {
		return rules.Wait{Rounds: 1}
	}
	if n, ok := site.Number(*cmd.N, "the rounds to wait", 0, rules.MaxNumber); ok {
		return rules.Wait{Rounds: n}
	}
	return nil
}
