package fungorium

import (
	"fmt"
	"math"
	"math/cmplx"
	"strconv"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/fungorium"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/picture"
)

// Each tecton is a card, with its name, its spores and its insects in three
// rows, and its body as a badge on its corner. Only players have colours.
const (
	cardWidth, cardHeight = 124, 76
	sporeSize, bodySize   = 18, 30
	lineHeight            = 24
)

func (view) Painter(first engine.State) func(engine.State) []picture.Shape {
	var atlas atlas
	atlas.places(newScene(first))
	return func(state engine.State) []picture.Shape {
		c := &canvas{scene: newScene(state)}
		c.at = atlas.places(c.scene)
		for _, t := range c.tectons {
			for _, other := range t.Neighbours {
				if other > t.ID && int(other) < len(c.at) {
					c.gap(rules.Between(t.ID, other))
				}
			}
			c.card(t)
		}
		c.margins()
		return c.shapes
	}
}

// A canvas is one picture being painted. Its places are complex numbers, x + yi.
type canvas struct {
	scene
	at     []complex128 // the middle of each tecton
	shapes []picture.Shape
}

func (c *canvas) add(kind picture.Kind, style picture.Style, at, size complex128, text string) {
	round := func(v float64) int32 { return int32(math.Round(v)) }
	c.shapes = append(c.shapes, picture.Shape{
		Kind: kind, Style: style, Text: text,
		X: round(real(at)), Y: round(imag(at)), W: round(real(size)), H: round(imag(size)),
	})
}

func team(player rules.PlayerID) picture.Style { return picture.Team(int(player)) }

// gap draws the threads between two neighbours side by side, or else a faint line.
func (c *canvas) gap(gap rules.Gap) {
	from, way := c.at[gap[0]], c.at[gap[1]]-c.at[gap[0]]
	threads := c.threads[gap]
	if threads = threads[:min(len(threads), 6)]; len(threads) == 0 {
		c.add(picture.Line, picture.Muted, from, way, "")
	}
	along := cmplx.Rect(1, cmplx.Phase(way))
	for _, labelled := range []bool{false, true} { // so that no line runs over a label
		for i, t := range threads {
			// Sliding a line along itself, under the cards, keeps its label clear of the next one's.
			lane := complex(float64(i)-float64(len(threads)-1)/2, 0)
			if label := fate(c.State, t); (label != "") == labelled {
				c.add(picture.Line, team(t.Owner), from+lane*along*(20+8i), way, label)
			}
		}
	}
}

func (c *canvas) card(t *rules.Tecton) {
	const half = cardWidth/2 + cardHeight/2*1i
	middle, style, title := c.at[t.ID], picture.Plain, prose.Clip(t.Name, 13)
	if t.Kind == rules.Barren {
		style = picture.Muted
	}
	c.add(picture.Box, style, middle-half, 2*half, "")
	c.add(picture.Label, picture.Plain, middle-lineHeight*1i, 0, title)
	if t.Kind != rules.Open {
		width := complex(float64(len(t.Kind.String())*picture.CharWidth+4), 0)
		c.add(picture.Box, picture.Muted, middle-width/2+(cardHeight/2-3)*1i, width+18i, t.Kind.String())
	}
	if body := t.Body; body != nil {
		c.add(picture.Disc, team(body.Owner), middle-half+4+4i, bodySize, strconv.Itoa(min(body.Shots, 99)))
	}
	c.sporeRow(t, middle-2i)
	c.insectRow(c.insects[t.ID], middle+(lineHeight-3)*1i)
}

// sign is what stands for a spore, and for its effect on an insect.
func sign(spore rules.Spore) string {
	return [...]string{rules.Plain: "", rules.Fast: "»", rules.Slow: "‹", rules.Stun: "!", rules.NoCut: "×", rules.Divide: "÷"}[spore]
}

func (c *canvas) sporeRow(t *rules.Tecton, middle complex128) {
	const most, pitch = 5, sporeSize + 3
	shown, style := t.Spores, picture.Plain
	if t.Boosted() {
		style = picture.Solid
	}
	at := middle - complex(float64(min(len(shown), most)-1)*pitch/2, 0)
	if len(shown) > most {
		shown = shown[:most-2]
		c.add(picture.Label, picture.Plain, at+(most-1.5)*pitch, 0, fmt.Sprint("+", len(t.Spores)-len(shown)))
	}
	for _, spore := range shown {
		c.add(picture.Disc, style, at, sporeSize, sign(spore))
		at += pitch
	}
}

// insectRow draws a tag for each insect, with shorter names the more there are.
func (c *canvas) insectRow(insects []*rules.Insect, middle complex128) {
	const most = 4
	if len(insects) == 0 {
		return
	}
	slots := min(len(insects), most)
	pitch := min(72, float64(cardWidth-8)/float64(slots))
	at := middle - complex(pitch*float64(slots)/2, 9)
	for n, i := range insects[:slots] {
		style, letters := team(i.Keeper), int(pitch)/picture.CharWidth-len([]rune(sign(i.Effect)))
		text := shorten(i.Name, letters) + sign(i.Effect)
		if n == most-1 && len(insects) > most {
			style, text = picture.Muted, fmt.Sprint("+", len(insects)-n)
		}
		c.add(picture.Box, style, at+complex(pitch*float64(n)+1, 0), complex(pitch-2, 18), text)
	}
}

// shorten cuts the middle out of a name, since its end tells an insect from its parent.
func shorten(text string, most int) string {
	letters := []rune(text)
	if len(letters) <= most {
		return text
	}
	return string(letters[:(most-1)/2]) + "…" + string(letters[len(letters)-most/2:])
}

// margins puts the round and the scores above the map, and the key below it.
func (c *canvas) margins() {
	top, bottom := math.Inf(1), math.Inf(-1)
	for _, at := range c.at {
		top, bottom = min(top, imag(at)-cardHeight/2), max(bottom, imag(at)+cardHeight/2)
	}
	c.add(picture.Label, picture.Plain, complex(0, top-82), 0, prose.Clip(headline(c.State), 100))

	const pitch = 132
	players := c.Players()[:min(len(c.Players()), 8)]
	for n, p := range players {
		text := fmt.Sprintf("%s · %d", prose.Clip(p.Name, 9), p.Score)
		if p == c.Current() {
			text = "▸ " + text
		}
		c.add(picture.Box, team(p.ID), complex(pitch*(float64(n)-float64(len(players))/2)+4, top-62), pitch-8+26i, text)
	}

	at := complex(-250, bottom+48)
	for spore := rules.Plain; spore <= rules.Divide; spore++ {
		c.add(picture.Disc, picture.Plain, at, sporeSize, sign(spore))
		c.add(picture.Label, picture.Muted, at+34, 0, spore.String())
		at += 90
	}
	c.add(picture.Label, picture.Muted, complex(0, bottom+48+lineHeight), 0, "Filled spores are fresh. A round badge is a body, with its shots left. "+c.hidden())
}
