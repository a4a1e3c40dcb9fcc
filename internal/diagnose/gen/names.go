package gen

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine/adventure"
)

const (
	roomWords = "hall cellar attic library kitchen gallery chapel crypt garden tower " +
		"armory study pantry forge stable vault well gate bridge cloister dungeon parlor mill orchard"
	partWords = "rope wax wire flint hook cog lens bone feather shell spring nail reed clay thread " +
		"mirror candle pin magnet chain bolt ring tube quill cork lever prism leaf gear rod"
	metalWords = "brass iron silver gold copper jade glass oak ivory amber onyx tin pearl slate coral steel"
)

// names has the words for one plan, which stay the same as it changes.
type names struct {
	rooms []string
	place []adventure.Room // of each of the plan's rooms
	keys  []string         // likewise
	parts []string
	used  int
	// limited says that there are no more parts than those, and spent that more were asked for.
	limited, spent bool
}

func newNames(p *plan) *names {
	random := rand.New(rand.NewPCG(p.names, 0))
	shuffled := func(words []string) []string {
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return words
	}
	n := &names{limited: p.Classic}
	if !p.Classic {
		rooms, metals := shuffled(strings.Fields(roomWords)), shuffled(strings.Fields(metalWords))
		for i := range p.rooms {
			n.rooms, n.place = append(n.rooms, nth(rooms, i)), append(n.place, adventure.Room(i))
			n.keys = append(n.keys, nth(metals, i)+"_key")
		}
		n.parts = shuffled(strings.Fields(partWords))
		return n
	}
	n.rooms, n.parts = strings.Split("0123456789", ""), shuffled(strings.Split("KLMNOPQRSTUVWXYZ", ""))
	for _, number := range slices.Concat([]string{"0"}, shuffled(strings.Split("12345678", ""))[:len(p.rooms)-2], []string{"9"}) {
		n.place, n.keys = append(n.place, adventure.Room(number[0]-'0')), append(n.keys, string(rune('A'+number[0]-'0')))
	}
	return n
}

// nth returns a word of a list, with a number after it once the list has been gone through.
func nth(words []string, i int) string {
	if i < len(words) {
		return words[i]
	}
	return words[i%len(words)] + strconv.Itoa(i/len(words)+1)
}

func (n *names) next() string {
	n.used++
	n.spent = n.limited && n.used > len(n.parts)
	return nth(n.parts, n.used-1)
}
