package adventure

import (
	rules "github.com/latch/latch/engine/adventure"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/games/game"
)

// origins says where each part of the design was declared, so that a message can
// point there. What was not declared has the zero Origin.
type origins struct {
	doors, recipes, actions, everyGo, loses []game.Origin // in the order of the design's lists
	characters, containers, switches        []game.Origin
	capacity, start, goal                   game.Origin

	locks               map[rules.Room][]game.Origin // every lock line on the room, "none" included
	takes, drops, gives map[rules.Item][]game.Origin // in the order of the item's guards
	placements          map[rules.Item][]placement
	counters            map[rules.Item]game.Origin
	descriptions        map[*game.Symbol]game.Origin
}

// A placement is one mention of an item in a room's list or in the start line.
type placement struct {
	game.Origin
	item  grammar.Span
	place rules.Room // or a holder, or rules.Inventory
}

func newOrigins() origins {
	return origins{
		locks:        map[rules.Room][]game.Origin{},
		takes:        map[rules.Item][]game.Origin{},
		gives:        map[rules.Item][]game.Origin{},
		drops:        map[rules.Item][]game.Origin{},
		descriptions: map[*game.Symbol]game.Origin{},
		counters:     map[rules.Item]game.Origin{},
		placements:   map[rules.Item][]placement{},
	}
}

// firstPlaced returns where an item is first placed, if it is.
func (o *origins) firstPlaced(item rules.Item) (grammar.Span, bool) {
	if all := o.placements[item]; len(all) > 0 {
		return all[0].item, true
	}
	return grammar.Span{}, false
}
