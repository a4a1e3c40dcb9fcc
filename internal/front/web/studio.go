package web

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/latch/latch/internal/analysis"
	"github.com/latch/latch/internal/games"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/interp"
)

// A Studio records the runs of one program. They share one [Sheet]. It is for one goroutine at a time.
type Studio struct {
	program *interp.Program
	options picture.Options
	places  *Places
	legend  []Key // known once a run has begun

	shapes map[picture.Shape]int
	trays  map[string]int // by their JSON
	unsent Sheet
}

// NewStudio returns a studio for a program that can be played. In the fog it also hides the script.
func NewStudio(program *interp.Program, options picture.Options) *Studio {
	s := &Studio{program: program, options: options, shapes: map[picture.Shape]int{}, trays: map[string]int{}}
	sources := program.Sources()
	if len(sources) > 1 && games.ScriptFor(sources[0]) != sources[0] {
		sources = sources[1:] // a story's source reads better than its export
	}
	s.places = NewPlaces(sources)
	if options.Fog {
		s.places = NewPlaces(nil)
	}
	s.Flush()
	return s
}

// Level describes the program. Call it after a run has begun.
func (s *Studio) Level() *Level {
	l := &Level{
		Title: filepath.Base(s.program.Sources()[0].Name), Game: s.program.Game(),
		Files: s.places.Files(), Scenarios: []string{}, Legend: s.legend,
	}
	if !s.options.Fog {
		l.Scenarios = append(l.Scenarios, s.program.Scenarios()...)
		l.IsStory = analysis.IsStory(s.program)
		l.HasSolver = analysis.HasSolver(s.program) || l.IsStory
	}
	if seats := game.Of(s.program).Seats; seats != nil {
		start, _ := s.program.State() // a run has begun, so there is no error
		l.Players = seats.Players(start)
	}
	return l
}

// Flush returns what the sheet has gained since the last call.
func (s *Studio) Flush() Sheet {
	sheet := s.unsent
	s.unsent = Sheet{Shapes: []Shape{}, Trays: []picture.Tray{}}
	return sheet
}

func (s *Studio) shapeID(shape picture.Shape) int {
	id, known := s.shapes[shape]
	if !known {
		id = len(s.shapes)
		s.shapes[shape] = id
		s.unsent.Shapes = append(s.unsent.Shapes, Draw(shape))
	}
	return id
}

func (s *Studio) trayID(tray picture.Tray) int {
	key, _ := json.Marshal(tray) // it holds only text and whole numbers
	id, known := s.trays[string(key)]
	if !known {
		id = len(s.trays)
		s.trays[string(key)] = id
		s.unsent.Trays = append(s.unsent.Trays, tray)
	}
	return id
}

// Draw returns a shape as the viewer takes it.
func Draw(s picture.Shape) Shape {
	f := s.Frame()
	return Shape{
		SVG: s.SVG(), Layer: int(s.Kind), Frame: [4]int32{f.Left, f.Top, f.Right, f.Bottom},
		IsDetail: s.IsDetail(), Tip: s.Tip, Name: s.Name, Target: s.Target, ExitOf: s.ExitOf,
	}
}

// DrawLegend returns a legend as the viewer takes it.
func DrawLegend(keys []picture.Key) []Key {
	legend := make([]Key, len(keys))
	for i, key := range keys {
		legend[i] = Key{key.Sample.SVG(), key.Meaning}
	}
	return legend
}

// A canvas knows which shapes are shown, and so which come and go from one scene to the next.
type canvas struct {
	groups []*picture.Group
	ids    [][]int     // of each group's shapes
	counts map[int]int // how many of the groups have a shape
}

// repaint shows other groups, and returns the shapes that come or go, in order. It looks only into the groups that have changed.
func (c *canvas) repaint(groups []*picture.Group, idOf func(picture.Shape) int) (toggles []int) {
	wasShown := map[int]bool{}
	count := func(ids []int, change int) {
		for _, id := range ids {
			if _, noted := wasShown[id]; !noted {
				wasShown[id] = c.counts[id] > 0
			}
			c.counts[id] += change
		}
	}
	for len(c.groups) < len(groups) {
		c.groups, c.ids = append(c.groups, nil), append(c.ids, nil)
	}
	for i := range c.groups {
		var group *picture.Group
		if i < len(groups) {
			group = groups[i]
		}
		if group == c.groups[i] {
			continue
		}
		count(c.ids[i], -1)
		c.groups[i], c.ids[i] = group, nil
		if group == nil {
			continue
		}
		for _, shape := range group.Shapes {
			c.ids[i] = append(c.ids[i], idOf(shape))
		}
		count(c.ids[i], +1)
	}
	for id, was := range wasShown {
		if was != (c.counts[id] > 0) {
			toggles = append(toggles, id)
		}
	}
	slices.Sort(toggles)
	return toggles
}
