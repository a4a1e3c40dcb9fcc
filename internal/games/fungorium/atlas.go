package fungorium

import (
	"math"
	"math/cmplx"

	"github.com/latch/latch/internal/games/picture"
)

// An atlas has the places of one run's tectons. Only a split changes the map,
// and each adds one tecton, so the number of tectons says which map it is.
type atlas struct {
	maps   map[int][]complex128
	latest []complex128
}

// places returns the middle of each tecton in a scene, round the origin.
//
// After a split the map is laid out afresh, since the halves share out the
// neighbours, and is then turned to lie as the last one did, so that it seems to drift.
func (a *atlas) places(c scene) []complex128 {
	n := len(c.tectons)
	if a.maps == nil {
		a.maps = map[int][]complex128{}
	}
	if a.maps[n] == nil {
		var edges [][2]int
		for _, t := range c.tectons {
			for _, other := range t.Neighbours {
				if other > t.ID && int(other) < n {
					edges = append(edges, [2]int{int(t.ID), int(other)})
				}
			}
		}
		at := centred(picture.Layout(n, edges, 165))
		align(at, a.latest)
		a.latest, a.maps[n] = at, spread(at)
	}
	return a.maps[n]
}

func centred(points []picture.Point) []complex128 {
	at := make([]complex128, len(points))
	var sum complex128
	for i, p := range points {
		at[i] = complex(float64(p.X), float64(p.Y))
		sum += at[i]
	}
	for i := range at {
		at[i] -= sum / complex(float64(len(at)), 0)
	}
	return at
}

// align turns places about the origin, mirrored if that fits better, to lie closest to earlier ones.
func align(at, earlier []complex128) {
	var straight, mirrored complex128
	for i := range min(len(at), len(earlier)) {
		straight += earlier[i] * cmplx.Conj(at[i])
		mirrored += earlier[i] * at[i]
	}
	for i, p := range at {
		if cmplx.Abs(mirrored) > cmplx.Abs(straight) {
			at[i] = cmplx.Conj(p) * cmplx.Rect(1, cmplx.Phase(mirrored))
		} else {
			at[i] = p * cmplx.Rect(1, cmplx.Phase(straight))
		}
	}
}

// spread stretches places to suit wide cards, and pushes apart those whose cards would crowd each other.
func spread(places []complex128) []complex128 {
	const clearX, clearY = cardWidth + 44, cardHeight + 44
	at := make([]complex128, len(places))
	for i, p := range places {
		at[i] = complex(real(p)*1.25, imag(p)*0.95)
	}
	for pass, crowded := 0, true; crowded && pass < 200; pass++ {
		crowded = false
		for i := range at {
			for j := range i {
				apart := at[i] - at[j]
				lackX, lackY := clearX-math.Abs(real(apart)), clearY-math.Abs(imag(apart))
				if lackX < 1 || lackY < 1 {
					continue
				}
				push := complex(math.Copysign(lackX/2, real(apart)), 0)
				if lackY < lackX {
					push = complex(0, math.Copysign(lackY/2, imag(apart)))
				}
				at[i], at[j], crowded = at[i]+push, at[j]-push, true
			}
		}
	}
	return at
}
