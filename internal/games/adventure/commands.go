package adventure

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/game"
)

// Command resolves a built-in command.
func (b *binding) Command(site *game.Site, cmd grammar.Cmd) engine.Command {
	switch cmd := cmd.(type) {
	case *grammar.TakeCmd:
		return b.take(site, cmd)
	case *grammar.PutCmd:
		return b.transfer(site, putForm, cmd.Item)
	case *grammar.GiveCmd:
		return b.transfer(site, giveForm, cmd.Item)
	case *grammar.SwitchCmd:
		return b.switchTo(site, cmd)
	case *grammar.DropCmd:
		if item, ok := b.item(site, cmd.Item.Token); ok {
			return b.level.Drop(item)
		}
	case *grammar.GoCmd:
		return b.goCommand(site, wholeName(site, &b.rooms, cmd.Room))
	case *grammar.WalkCmd:
		if room, ok := b.room(site, wholeName(site, &b.rooms, cmd.Room)); ok {
			return walk{b.level.LostWalk(room), b.sight}
		}
	case *grammar.CombineCmd:
		if items, ok := b.operands(site, cmd.Operands); ok {
			return b.level.Combine(items...)
		}
	}
	return nil
}

// goCommand resolves a go to a room, or else in a direction.
func (b *binding) goCommand(site *game.Site, t grammar.Token) engine.Command {
	if len(b.directions.Symbols) > 0 && t.Kind != grammar.Param && b.rooms.Find(t.Text) == nil {
		if cmd := b.Shorthand(site, []grammar.Token{t}); cmd != nil {
			return cmd
		}
		known := slices.AppendSeq(slices.Collect(b.rooms.All()), b.directions.All())
		site.Unknown(t, "room or direction", slices.Values(known))
		return nil
	}
	if room, ok := b.room(site, t); ok {
		return b.level.Go(room)
	}
	return nil
}

// A walk is a [game.Plan] to reach a room.
type walk struct {
	lost  *rules.Command // the refusal, if there is no way
	sight *rules.Sight   // or nil
}

func (w walk) String() string { return w.lost.String() }

// Commands returns the moves to the room, or else the one command that is refused.
func (w walk) Commands(state engine.State, step *engine.Step) ([]engine.Command, error) {
	s := state.(*rules.State)
	if err := step.Work(len(s.Level().Rules) / 4); err != nil {
		return nil, err
	}
	find := (*rules.State).Route
	if w.sight != nil {
		find = w.sight.Route
	}
	route, found := find(s, w.lost.Room)
	if !found {
		return []engine.Command{w.lost}, nil
	}
	commands := make([]engine.Command, len(route))
	for i, cmd := range route {
		commands[i] = cmd
	}
	return commands, nil
}

// Spell writes a command so that no action's name hides it.
func (b *binding) Spell(cmd engine.Command) string {
	if b.sight == nil && b.actions.Find(cmd.String()) == nil { // the fog may hide one
		return cmd.String()
	}
	return source.Spell(b.level, cmd.(*rules.Command))[0]
}

// wholeName returns the name that ends a command. The grammar reads "go to
// market" as naming "market", but if only "to market" is known, that is meant.
func wholeName(site *game.Site, names *game.Names, typed grammar.Name) grammar.Token {
	if names.Find(typed.Text) != nil {
		return typed.Token
	}
	for start := slices.IndexFunc(site.Words, func(w grammar.Token) bool { return w.Offset == typed.Offset }) - 1; start > 0; start-- {
		if longer, ok := grammar.Join(site.Words[start:]); ok && names.Find(longer.Text) != nil {
			return longer
		}
	}
	return typed.Token
}

// operands resolves the items of a combine.
func (b *binding) operands(site *game.Site, operands []grammar.Operand) (items []rules.Item, ok bool) {
	ok = true
	for _, operand := range operands {
		amounts := b.amounts(site, b.itemNames(site, operand.Words))
		if len(amounts) == 0 {
			return nil, false
		}
		for _, a := range amounts {
			item, isKnown := b.item(site, a.name)
			if isKnown {
				items = append(items, b.repeated(site, item, a)...)
			}
			ok = ok && isKnown
		}
	}
	return items, ok
}

// itemNames groups an operand's words into items' names, and leaves out "with", "and" and "on" between them.
func (b *binding) itemNames(site *game.Site, words []grammar.Token) []grammar.Token {
	if len(words) == 1 {
		return words
	}
	isJoiner := func(t grammar.Token) bool {
		between := t.Offset > words[0].Offset && t.End < words[len(words)-1].End
		return between && (t.Is("with") || t.Is("and") || t.Is("on"))
	}
	isKnown := func(t grammar.Token, _ bool) bool {
		return t.Kind == grammar.Param || isJoiner(t) || isBareNumber(t) || b.items.Find(t.Text) != nil
	}
	names, ways := game.Split(words, 0, isKnown)
	// A whole name wins over its parts, so of several readings the one with the fewest names is meant.
	const mostNames = 16
	for parts := 1; ways > 1 && parts <= min(len(words), mostNames); parts++ {
		if fewest, n := game.Split(words, parts, isKnown); n > 0 {
			names, ways = fewest, n
			break
		}
	}
	switch ways {
	case 0:
		names = slices.Clone(words) // each unknown word is reported on its own
	case 2:
		site.Errorf(game.Through(words),
			"these words can be read as items in more than one way; put the names in quotes, with + between them")
		return nil
	}
	return slices.DeleteFunc(names, isJoiner)
}

// Action resolves the name of an action.
func (b *binding) Action(site *game.Site, words []grammar.Token) engine.Command {
	if len(b.actions.Symbols) == 0 {
		return nil
	}
	t, ok := grammar.Join(words)
	sym := b.actions.Find(t.Text)
	if !ok || sym == nil || t.Kind == grammar.Param {
		return nil
	}
	site.Refer(t, sym)
	return b.level.Act(sym.Name)
}

// ShortForm reads PX, DX, CXY and G9, which only a classic level has.
func (b *binding) ShortForm(word grammar.Token) grammar.Cmd {
	if b.hasNamedRoom {
		return nil
	}
	return grammar.ShortForm(word)
}
