package fungorium

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

const (
	devourUsage = "devour INSECT [ sprout ]"
	waitUsage   = "wait [ N ]"
)

func (b *binding) verbTable() []game.Verb {
	return []game.Verb{
		verb("grow TECTON TECTON", "A grower spins a thread from a fed tecton to a neighbour.",
			func(n []string) engine.Command { return rules.Grow{From: n[0], To: n[1]} }, b.tecton, b.tecton),
		verb("shoot TECTON TECTON", "A grower's body on the first tecton throws spores onto the second.",
			func(n []string) engine.Command { return rules.Shoot{From: n[0], To: n[1]} }, b.tecton, b.tecton),
		verb("sprout TECTON", "A grower makes a body from the spores on a tecton that its thread touches.",
			func(n []string) engine.Command { return rules.Sprout{Tecton: n[0]} }, b.tecton),
		{Form: game.Form{Usage: devourUsage, Help: "A grower's thread eats a stunned insect. With sprout, a body grows there."}, Bind: b.devour},
		verb("move INSECT TECTON", "A keeper's insect walks along a thread to a neighbouring tecton.",
			func(n []string) engine.Command { return rules.Move{Insect: n[0], To: n[1]} }, b.insect, b.tecton),
		verb("cut INSECT GROWER TECTON", "A keeper's insect cuts a grower's thread that leads from where it is to a tecton.",
			func(n []string) engine.Command { return rules.Cut{Insect: n[0], Grower: n[1], To: n[2]} }, b.insect, b.growers.Word, b.tecton),
		verb("end", "Ends the turn, and after the last player's the round.",
			func([]string) engine.Command { return rules.End{} }),
		{Form: game.Form{Usage: waitUsage, Help: "Ends turns until N rounds have ended, or one."}, Bind: wait},
		verb("split TECTON", "Breaks a tecton in two at once, whoever's turn it is.",
			func(n []string) engine.Command { return rules.Split{Tecton: n[0]} }, b.tecton),
	}
}

// verb makes a verb that takes one name for each resolver.
func verb(usage, help string, command func(names []string) engine.Command, resolvers ...resolver) game.Verb {
	return game.Verb{Form: game.Form{Usage: usage, Help: help}, Bind: func(site *game.Site, args []grammar.Token) engine.Command {
		if names, ok := arguments(site, args, usage, resolvers...); ok {
			return command(names)
		}
		return nil
	}}
}

// arguments reads one name for each resolver. Commas may stand between them, and quotes may be left out.
func arguments(site *game.Site, args []grammar.Token, usage string, resolvers ...resolver) ([]string, bool) {
	want := len(resolvers)
	args = slices.DeleteFunc(slices.Clone(args), func(t grammar.Token) bool { return t.Is(",") })
	if len(args) > want && want > 0 && len(args) <= 64 {
		isName := func(t grammar.Token, _ bool) bool {
			return t.Kind == grammar.Param || slices.ContainsFunc(resolvers, func(resolve resolver) bool {
				_, ok := resolve(&game.Site{Log: &game.Log{Quiet: true}}, t)
				return ok
			})
		}
		if names, ways := game.Split(args, want, isName); ways == 1 {
			args = names
		}
	}
	if !site.Arity(args, want, want, usage) {
		return nil, false
	}
	return resolveAll(site, args, resolvers...)
}

func (b *binding) devour(site *game.Site, args []grammar.Token) engine.Command {
	last := len(args) - 1
	sprout := last > 0 && args[last].Is("sprout")
	open := last > 0 && args[last].Kind == grammar.Param // it may yet be sprout
	if sprout || open {
		args = args[:last]
	}
	if names, ok := arguments(site, args, devourUsage, b.insect); ok && !open {
		return rules.Devour{Insect: names[0], Sprout: sprout}
	}
	return nil
}

func wait(site *game.Site, args []grammar.Token) engine.Command {
	if len(args) == 0 {
		return rules.Wait{Rounds: 1}
	}
	if n, ok := site.Number(args[0], "the rounds to wait", 0, rules.MaxNumber); site.Arity(args, 1, 1, waitUsage) && ok {
		return rules.Wait{Rounds: n}
	}
	return nil
}
