// Package board makes Fungorium boards on which no seat starts ahead. Start with [Script].
//
// A board is a wheel: a hub, an inner ring and an outer ring. One sector of it is
// drawn at random, and repeated for each grower, so every grower has the same land.
// Every keeper has an insect on each of the same tectons. The growers start with
// threads that meet, so that the insects can get about from the first round.
package board

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	rules "github.com/latch/latch/engine/fungorium"
)

// How many players a board can be for. Half of them are growers, and so is an odd one.
const (
	MinPlayers     = 2
	DefaultPlayers = 4
	MaxPlayers     = 8
)

var (
	growerNames = [MaxPlayers / 2]string{"Morel", "Inkcap", "Bolete", "Puffball"}
	keeperNames = [MaxPlayers / 2]string{"Ants", "Beetles", "Crickets", "Weevils"}
)

// The tectons of a sector are numbered from 0: first its part of the inner ring, then of the outer.
const (
	inner = 3
	outer = 5
	size  = inner + outer
	hub   = -1
)

// A sector is one grower's share of the board. A number from size up is a tecton of the next sector.
type sector struct {
	kinds  [size]rules.Kind
	links  [][2]int
	home   int     // where the grower's first body stands; its second is on the next tecton
	paths  [][]int // of its first threads
	nest   int     // where the insects start
	larder int     // where the first spores lie
}

func randomSector(random *rand.Rand) sector {
	var s sector
	for i := range inner - 1 {
		s.links = append(s.links, [2]int{i, i + 1})
	}
	for i := inner; i < size-1; i++ {
		s.links = append(s.links, [2]int{i, i + 1})
	}
	gate := random.IntN(inner) // the hub's neighbour
	s.links = append(s.links, [2]int{inner - 1, size}, [2]int{size - 1, size + inner}, [2]int{hub, gate})

	// The spokes go round both rings in step, so that no two cross.
	s.home = inner + 1 + random.IntN(outer-2)
	advances := slices.Concat(slices.Repeat([]bool{true}, inner-1), slices.Repeat([]bool{false}, outer-1))
	random.Shuffle(len(advances), func(i, j int) { advances[i], advances[j] = advances[j], advances[i] })
	in, out, door := 0, inner, 0
	for _, advancesInner := range append(advances, false) {
		if out == s.home {
			door = in
		}
		if out == s.home || random.IntN(5) > 0 {
			s.links = append(s.links, [2]int{in, out})
		}
		if advancesInner {
			in++
		} else {
			out++
		}
	}
	s.paths = [][]int{{s.home + 1, s.home, door}, {0, 1, 2, size}, {gate, hub}}

	ring := random.Perm(inner)
	s.kinds[ring[0]] = rules.Sustaining
	s.nest, s.larder = ring[0], ring[1]
	rim := slices.DeleteFunc(random.Perm(outer), func(i int) bool { return inner+i == s.home || inner+i == s.home+1 })
	special := []rules.Kind{rules.Barren, rules.Single, rules.Absorbing}
	for i, pick := range random.Perm(len(special))[:2] {
		s.kinds[inner+rim[i]] = special[pick]
	}
	s.kinds[inner+rim[2]] = rules.Sustaining
	return s
}

// Script returns a level for so many players, from [MinPlayers] to [MaxPlayers]. The same arguments give the same level.
func Script(seed uint64, players int) string {
	growers, keepers := growerNames[:(players+1)/2], keeperNames[:players/2]
	w := wheel{sector: randomSector(rand.New(rand.NewPCG(seed, 0))), sectors: max(2, len(growers))}
	w.printf("# Made by: latch gen --game fungorium --seed %d --players %d\n", seed, players)
	w.printf("# To play it, open it with latch repl, and hand the other seats over with bot.\n")
	w.printf("game fungorium\nset seed %d\n", seed)
	w.writeLand()
	w.writeGrowers(growers)
	w.writeKeepers(keepers)
	return w.text.String()
}

// A wheel writes a sector out so many times.
type wheel struct {
	sector
	sectors int
	text    strings.Builder
}

func (w *wheel) printf(format string, args ...any) { fmt.Fprintf(&w.text, format, args...) }

// names names tectons as the nth sector sees them: A1, A2 and so on for the first.
func (w *wheel) names(n int, tectons ...int) string {
	var names []string
	for _, t := range tectons {
		if t == hub {
			names = append(names, "Hub")
		} else {
			names = append(names, fmt.Sprintf("%c%d", 'A'+(n+t/size)%w.sectors, t%size+1))
		}
	}
	return strings.Join(names, " ")
}

func (w *wheel) writeLand() {
	w.printf("\n# Each letter is one sector. Its tectons 1 to %d are in the inner ring, and the rest in the outer.\n", inner)
	w.printf("tecton Hub sustaining\n")
	for n := range w.sectors {
		for t, kind := range w.kinds {
			w.printf("%s\n", strings.TrimSuffix(fmt.Sprintf("tecton %s %s", w.names(n, t), kind), " open"))
		}
	}
	for n := range w.sectors {
		for from := hub; from < size; from++ {
			var to []int
			for _, link := range w.links {
				if link[0] == from {
					to = append(to, link[1])
				}
			}
			w.printf("link %s %s\n", w.names(n, from), w.names(n, to...))
		}
	}
}

// writeGrowers gives each sector to a grower. A lone grower gets both.
func (w *wheel) writeGrowers(growers []string) {
	w.printf("\n")
	for _, grower := range growers {
		w.printf("grower %s thread thick spores plain plain plain fast slow stun nocut divide\n", grower)
	}
	for n := range w.sectors {
		grower := growers[n%len(growers)]
		w.printf("body %s %s\nbody %[1]s %[3]s\n", grower, w.names(n, w.home), w.names(n, w.home+1))
		for _, path := range w.paths {
			w.printf("thread %s %s\n", grower, w.names(n, path...))
		}
		w.printf("spores %s: plain\n", w.names(n, w.larder))
	}
}

func (w *wheel) writeKeepers(keepers []string) {
	w.printf("\n")
	for _, keeper := range keepers {
		w.printf("keeper %s\n", keeper)
	}
	// An earlier keeper's insect is older, and so eats first. That makes up for moving before the others have shown their hand.
	for n := range w.sectors {
		for _, keeper := range keepers {
			w.printf("insect %s%d %s %s\n", strings.ToLower(strings.TrimSuffix(keeper, "s")), n+1, keeper, w.names(n, w.nest))
		}
	}
}
