package adventure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/game"
)

func (b *binding) verbTable() []game.Verb {
	return []game.Verb{
		{
			Form: game.Form{Usage: "take ITEM", Help: "Picks up an item that lies in this room."},
			Also: []string{"pick up ITEM", "pick ITEM", "pickup ITEM", "get ITEM"},
			Bind: onOne("take ITEM", b.item, func(item rules.Item) *rules.Command { return b.level.Take(item) }),
		},
		{
			Form: game.Form{Usage: "drop ITEM", Help: "Leaves a held item in this room."},
			Bind: onOne("drop ITEM", b.item, func(item rules.Item) *rules.Command { return b.level.Drop(item) }),
		},
		{
			Form: game.Form{Usage: "combine ITEM + ITEM", Help: "Uses a recipe on held items."},
			Also: []string{"use ITEM on ITEM"},
			Bind: b.combine,
		},
		{
			Form: game.Form{Usage: "go ROOM", Help: "Goes to a room."},
			Also: []string{"go to ROOM", "go to room ROOM", "go room ROOM", "goto ROOM"},
			Bind: onOne("go ROOM", b.room, func(room rules.Room) *rules.Command { return b.level.Go(room) }),
		},
	}
}

// onOne binds a verb that takes one name, with or without its quotes.
func onOne[T any](usage string, find func(*game.Site, grammar.Token) (T, bool), command func(T) *rules.Command) func(*game.Site, []grammar.Token) engine.Command {
	return func(site *game.Site, args []grammar.Token) engine.Command {
		t, ok := game.Join(args)
		if !ok {
			site.Arity(args, 1, 1, usage)
			return nil
		}
		if thing, ok := find(site, t); ok {
			return command(thing)
		}
		return nil
	}
}

func (b *binding) combine(site *game.Site, args []grammar.Token) engine.Command {
	var items []rules.Item
	ok := site.Arity(args, 1, math.MaxInt, "combine ITEM + ITEM")
	for start, i := 0, 0; ok && i <= len(args); i++ {
		if i < len(args) && !args[i].Is("+") && !args[i].Is(",") {
			continue
		}
		if i == start {
			site.Errorf(args[min(i, len(args)-1)], "an item is missing here; the form is `combine ITEM + ITEM`")
			return nil
		}
		names := b.split(site, args[start:i])
		found := each(site, names, b.item)
		items, start = append(items, found...), i+1
		ok = len(found) == len(names) && len(names) > 0 || game.HasParam(names)
	}
	if !ok || game.HasParam(args) {
		return nil
	}
	return b.level.Combine(items...)
}

// split reads words as items' names, which may lack their quotes and have "with", "and" or "on" between them.
func (b *binding) split(site *game.Site, words []grammar.Token) []grammar.Token {
	if len(words) == 1 {
		return words
	}
	joins := func(t grammar.Token) bool {
		between := t.Offset > words[0].Offset && t.End < words[len(words)-1].End
		return between && (t.Is("with") || t.Is("and") || t.Is("on"))
	}
	names, ways := game.Split(words, 0, func(t grammar.Token, _ bool) bool {
		return t.Kind == grammar.Param || joins(t) || b.items.Find(t.Text) != nil
	})
	switch ways {
	case 0:
		names = slices.Clone(words) // each unknown word is reported on its own
	case 2:
		site.Errorf(game.Through(words), "these words can be read as items in more than one way; put the names in quotes, with + between them")
		return nil
	}
	return slices.DeleteFunc(names, joins)
}

// Command resolves an action.
func (b *binding) Command(site *game.Site, words []grammar.Token) engine.Command {
	if len(b.actions.Symbols) == 0 {
		return nil
	}
	t, ok := game.Join(words)
	sym := b.actions.Find(t.Text)
	if !ok || sym == nil || t.Kind == grammar.Param {
		return nil
	}
	site.Refer(t, sym)
	return b.level.Act(sym.Name)
}

// Short spells out the classic level's PX, DX, CXY and G9.
func (b *binding) Short(word grammar.Token) []grammar.Token {
	if b.named || word.Kind != grammar.Word || len(word.Text) < 2 {
		return nil
	}
	long := []grammar.Token{letter(word, 0), letter(word, 1)}
	switch first, size := word.Text[0], len(word.Text); {
	case first == 'G' && name.IsDigits(word.Text[1:]):
		long[0].Text = "go"
		long[1].Text, long[1].End = cmp.Or(strings.TrimLeft(word.Text[1:], "0"), "0"), word.End
	case !isRun(word):
		return nil
	case first == 'P' && size == 2:
		long[0].Text = "take"
	case first == 'D' && size == 2:
		long[0].Text = "drop"
	case first == 'C' && size == 3:
		long[0].Text = "combine"
		long = append(long, letter(word, 2))
	default:
		return nil
	}
	return long
}
