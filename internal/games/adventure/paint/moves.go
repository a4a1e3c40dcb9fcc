package paint

import (
	"slices"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/games/adventure/source"
	"github.com/latch/latch/internal/games/picture"
)

// Moves returns the accepted commands. It also offers those that a player would try and be refused,
// at a shut door or a guarded item, so that a click says why. A click on a far room walks there.
func (p *painter) Moves(state engine.State) []picture.Move {
	s := state.(*rules.State)
	commands := s.Moves()
	accepted := len(commands)
	commands = append(commands, p.refusedHere(s)...)
	var moves []picture.Move
	for i, text := range source.Spell(p.level, commands...) {
		cmd := commands[i]
		staysPut := cmd.Verb == rules.Go && cmd.Room == s.At()
		moves = append(moves, picture.Move{Command: text, Targets: p.targets(s, cmd), Unlisted: i >= accepted || staysPut})
	}
	for _, r := range p.farRooms(s) {
		walk := "walk to " + name.Quote(p.level.Rooms[r].Name)
		moves = append(moves, picture.Move{Command: walk, Targets: []string{roomTarget(r)}, Unlisted: true})
	}
	return moves
}

func (p *painter) refusedHere(s *rules.State) (commands []*rules.Command) {
	for _, way := range p.level.Ways(s.At()) {
		commands = append(commands, way.Command)
	}
	commands = slices.Compact(commands)
	for item := range s.Items(rules.Here) {
		commands = append(commands, p.level.Take(item))
	}
	for who := range rules.Character(len(p.level.Characters)) {
		commands = append(commands, p.level.Switch(who))
	}
	for _, action := range p.actionsIn(s.At()) {
		commands = append(commands, p.level.Act(action))
	}
	return slices.DeleteFunc(commands, s.Accepts)
}

// targets returns the shapes that stand for a command.
func (p *painter) targets(s *rules.State, cmd *rules.Command) (targets []string) {
	at := s.At()
	switch cmd.Verb {
	case rules.Take:
		return []string{itemTarget(at, cmd.Items[0]), restTarget(at)}
	case rules.TakeFrom:
		return []string{itemTarget(cmd.Room, cmd.Items[0]), holderTarget(cmd.Room)}
	case rules.PutIn, rules.Give:
		return []string{itemTarget(rules.Inventory, cmd.Items[0]), holderTarget(cmd.Room)}
	case rules.Switch:
		return []string{holderTarget(cmd.Room)}
	case rules.Drop, rules.Combine:
		for _, item := range cmd.Items {
			targets = append(targets, itemTarget(rules.Inventory, item))
		}
	case rules.Go:
		if cmd.Room != at {
			targets = []string{roomTarget(cmd.Room), doorTarget(at, cmd.Room), doorTarget(rules.NoRoom, cmd.Room)}
		}
	case rules.Act:
		if slices.ContainsFunc(p.actionsIn(at), func(action string) bool { return p.level.Act(action) == cmd }) {
			targets = []string{actionTarget(at), restTarget(at)}
		}
		if rule := s.RuleFor(cmd); rule != nil && rule.Goes != rules.NoRoom && rule.Goes != at && p.isExplored(rule.Goes) {
			targets = append(targets, roomTarget(rule.Goes), doorTarget(at, rule.Goes))
		}
	}
	return targets
}

// farRooms returns the rooms beyond the next that doors lead to which are open and take nothing. In the fog, all on the way are known.
func (p *painter) farRooms(s *rules.State) []rules.Room {
	if p.level.HasCorridor() {
		return nil
	}
	open := make([][]rules.Room, len(p.rooms))
	for _, k := range p.links {
		for _, passage := range k.passages {
			g := p.gateAsSeen(s, &passage)
			isFree := passage.action == "" && len(passage.cost) == 0 && (len(passage.toll) == 0 || g.isPaid)
			if g.isOpen && isFree && !g.isUnseen {
				open[passage.from] = append(open[passage.from], passage.to)
			}
		}
	}
	reached, seen := []rules.Room{s.At()}, map[rules.Room]bool{s.At(): true}
	for i := 0; i < len(reached); i++ {
		for _, next := range open[reached[i]] {
			if !seen[next] {
				seen[next], reached = true, append(reached, next)
			}
		}
	}
	return slices.DeleteFunc(reached[1:], func(r rules.Room) bool { return slices.Contains(open[s.At()], r) })
}
