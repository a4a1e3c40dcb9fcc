package fungorium

import (
	"math/bits"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// A subject is what a family of facts is about: the kind of each name that follows, and how it is resolved.
type subject struct {
	kinds     []string
	resolvers []resolver
}

// A shape is what a family's values are, and the kind of name that is in them, if any.
type shape struct {
	game.Fact
	names string
}

func word(names string, r resolver) shape {
	return shape{game.Fact{Kind: engine.KindWord, Word: r}, names}
}

func list(names string, r resolver) shape {
	return shape{game.Fact{Kind: engine.KindList, Word: r}, names}
}

func (b *binding) factTable() []game.FactForm {
	var (
		all    = subject{}
		tecton = subject{[]string{"tecton"}, []resolver{b.tecton}}
		grower = subject{[]string{"grower"}, []resolver{b.growers.Word}}
		keeper = subject{[]string{"keeper"}, []resolver{b.keepers.Word}}
		player = subject{[]string{"player"}, []resolver{b.player}}
		insect = subject{[]string{"insect"}, []resolver{b.insect}}
		thread = subject{[]string{"grower", "tecton-tecton"}, []resolver{b.growers.Word, b.thread}}

		truth   = shape{Fact: game.Fact{Kind: engine.KindBool}}
		number  = shape{Fact: game.Fact{Kind: engine.KindNumber}}
		tectons = list("tecton", b.tecton)
		kinds   = word("kind", game.Choice("kind of tecton", words(rules.Open, rules.Sticky)))
		effects = word("effect", game.Choice("effect", words(rules.Fast, rules.NoCut)))
		spores  = list("spore", game.Choice("kind of spore", words(rules.Plain, rules.Divide)))
		threads = list("", b.thread)
	)
	spores.Ordered, threads.Respell = true, olderFirst
	return []game.FactForm{
		family(rules.FactRound, all, number, "The number of the round, from 1."),
		family(rules.FactTurn, all, word("player", b.player), "The player whose turn it is, or none once the game is over."),
		family(rules.FactPoints, all, number, "What the current grower has left to spend; 0 in a keeper's turn."),
		family(rules.FactOver, all, truth, "Whether the last round has ended."),
		family(rules.FactTectons, all, tectons, "All the tectons."),
		family(rules.FactKind, tecton, kinds, "A tecton's kind."),
		family(rules.FactNeighbours, tecton, tectons, "A tecton's neighbours."),
		family(rules.FactSpores, tecton, spores, "The spores on a tecton, oldest first."),
		family(rules.FactBodies, grower, tectons, "The tectons on which a grower's bodies stand."),
		family(rules.FactThreads, grower, threads, "A grower's threads, each as A-B."),
		family(rules.FactInsects, keeper, list("insect", b.insect), "A keeper's insects."),
		family(rules.FactAt, insect, word("tecton", b.tecton), "The tecton on which an insect is."),
		family(rules.FactEffect, insect, effects, "An insect's effect: fast, slow, stun, nocut or none."),
		family(rules.FactScore, player, number,
			"All the bodies that a grower has had, or the nutrient that a keeper's insects have eaten."),
		family(rules.FactWinners, all, list("player", b.player), "The winners of both roles, or none until the game is over."),
		family(rules.FactAge, tecton, number, "The age of the body on a tecton."),
		family(rules.FactCooldown, tecton, number, "How many rounds the body on a tecton must wait before it can shoot."),
		family(rules.FactShots, tecton, number, "The shots that the body on a tecton has left."),
		family(rules.FactFresh, tecton, number, "For how many more rounds a tecton's spores make growing cheaper."),
		family(rules.FactHunger, thread, number, "How many rounds in a row have ended with a thread unfed."),
		family(rules.FactDying, thread, number, "How many rounds a cut thread has left, or none if it is not cut."),
		family(rules.FactLasts, insect, number, "How many rounds an insect's effect has left."),
	}
}

// family makes a row of the table.
func family(topic rules.Topic, of subject, values shape, help string) game.FactForm {
	return game.FactForm{
		Name:   topic.String(),
		Args:   of.kinds,
		Values: values.names,
		Help:   help,
		Bind: func(site *game.Site, args []grammar.Token) *game.Fact {
			names, ok := resolveAll(site, args, of.resolvers...)
			if !ok {
				return nil
			}
			fact := values.Fact
			fact.Read = func(s engine.State, step *engine.Step) (engine.Value, error) {
				state := s.(*rules.State)
				value := state.Fact(topic, names...)
				return value, step.Work(cost(state, topic, value))
			}
			fact.Has = membership(topic, names)
			return &fact
		},
	}
}

// cost is the work of reading a fact, beyond its length: a long list takes
// sorting, and the winners may be few among many players.
func cost(s *rules.State, topic rules.Topic, value engine.Value) int {
	n := len(value.List())
	switch topic {
	case rules.FactSpores:
		return 0
	case rules.FactWinners:
		n = len(s.Players())
	}
	return n * bits.Len(uint(n)) / 16
}

// membership returns a [game.Fact.Has] for the lists that grow with the level, or nil.
func membership(topic rules.Topic, of []string) func(string) func(engine.State) bool {
	var has func(s *rules.State, word string) bool
	switch topic {
	case rules.FactTectons:
		has = func(s *rules.State, word string) bool { return s.Tecton(word) != nil }
	case rules.FactBodies:
		has = func(s *rules.State, word string) bool {
			t := s.Tecton(word)
			return t != nil && t.Body != nil && t.Body.Owner == s.Player(of[0]).ID
		}
	case rules.FactThreads:
		has = func(s *rules.State, word string) bool {
			a, b, _ := strings.Cut(word, "-")
			return s.Thread(of[0], a, b) != nil
		}
	case rules.FactInsects:
		has = func(s *rules.State, word string) bool {
			i := s.Insect(word)
			return i != nil && i.Keeper == s.Player(of[0]).ID
		}
	default:
		return nil
	}
	return func(word string) func(engine.State) bool {
		return func(s engine.State) bool { return has(s.(*rules.State), word) }
	}
}

// olderFirst spells a thread as a state does. Which of two born tectons is older depends on play.
func olderFirst(state engine.State, thread string) string {
	s := state.(*rules.State)
	a, b, _ := strings.Cut(thread, "-")
	if from, to := s.Tecton(a), s.Tecton(b); from != nil && to != nil {
		return s.GapName(rules.Between(from.ID, to.ID))
	}
	return thread
}
