package puzzle

import (
	"encoding/binary"
	"strconv"

	"github.com/latch/latch/engine/adventure"
)

// A Position is a moment of play, as one search hands it to another.
type Position interface {
	At() adventure.Room
	IsSet(adventure.Flag) bool
	// Stock lists where everything is. An item may be listed more than once for a place.
	Stock() []Stock
}

// Stock is a number of one item in a room or in the inventory, where counters are too.
type Stock struct {
	Place adventure.Room
	Item  adventure.Item
	Count int
}

// PositionOf returns a state of the engine as a position.
func PositionOf(s *adventure.State) Position { return position{s} }

type position struct{ *adventure.State }

func (p position) Stock() (stock []Stock) {
	for place := range Places(p.Level()) {
		for item, n := range p.Items(place) {
			stock = append(stock, Stock{place, item, n})
		}
	}
	for counter := range Counters(p.Level()) {
		if n := p.Count(adventure.Inventory, counter); n > 0 {
			stock = append(stock, Stock{adventure.Inventory, counter, n})
		}
	}
	return stock
}

// Key returns a text that is the same just for equal states of one level.
func Key(s *adventure.State) string {
	key := strconv.AppendBool(binary.AppendVarint(nil, int64(s.At())), s.Won())
	var bits byte
	for flag := range adventure.Flag(s.Level().AllFlags) {
		if s.IsSet(flag) {
			bits |= 1 << (flag % 8)
		}
		if flag%8 == 7 {
			key, bits = append(key, bits), 0
		}
	}
	key = append(key, bits)
	for _, stock := range PositionOf(s).Stock() {
		for _, n := range []int{int(stock.Place), int(stock.Item), stock.Count} {
			key = binary.AppendVarint(key, int64(n))
		}
	}
	return string(key)
}

// Same reports whether two states of one level are equal. It is quick if they are not.
func Same(a, b *adventure.State) bool {
	for flag := range adventure.Flag(a.Level().AllFlags) {
		if a.IsSet(flag) != b.IsSet(flag) {
			return false
		}
	}
	for item := range adventure.Item(len(a.Level().Items)) {
		if a.Count(adventure.Inventory, item) != b.Count(adventure.Inventory, item) {
			return false
		}
	}
	return a.At() == b.At() && Key(a) == Key(b)
}
