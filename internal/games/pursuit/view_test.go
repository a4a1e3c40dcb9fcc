package pursuit

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/pursuit"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/internal/testkit"
)

func TestAWindowShowsTheCriminalAndAllWhoFit(t *testing.T) {
	testkit.Check(t, 2000, func(t *rapid.T) {
		side := rapid.IntRange(1, 60).Draw(t, "side")
		n := rapid.SliceOfN(rapid.IntRange(0, side-1), 6, 6).Draw(t, "places")
		at := []rules.Cell{{Row: n[0], Column: n[1]}, {Row: n[2], Column: n[3]}, {Row: n[4], Column: n[5]}}
		level := rules.Level{Maze: rules.Maze{Rows: side, Columns: side}, Criminal: at[0], Sherlock: rules.Detective{At: at[1]}, Watson: rules.Detective{At: at[2]}}
		s, err := level.Start()
		if err != nil {
			t.Fatal(err)
		}
		w := windowOn(s, 20, 20)
		for _, e := range []extent{w.rows, w.columns} {
			if e.first < 0 || e.last() >= side || e.count != min(side, 20) {
				t.Fatalf("%+v is not a full window within the maze", w)
			}
		}
		if slices.Max(n)-slices.Min(n) >= 20 {
			at = at[:1]
		}
		if slices.ContainsFunc(at, func(c rules.Cell) bool { return !w.shows(c) }) {
			t.Fatalf("%+v does not show %v", w, at)
		}
	})
}

func TestTheLargestLevelIsDrawnSmall(t *testing.T) {
	level := rules.Level{
		Maze:     rules.Maze{Rows: rules.MaxSide, Columns: rules.MaxSide},
		Criminal: rules.Cell{Row: 500_000, Column: 500_000},
		Sherlock: rules.Detective{At: rules.Cell{Row: 500_003, Column: 499_996}, HP: 10, EXP: 10, Bag: []rules.Item{rules.FirstAid}},
		Movers:   rules.MaxMovers,
		Rounds:   10,
	}
	for range rules.MaxMovers - 3 {
		level.Robots = append(level.Robots, rules.Robot{Kind: rules.RobotC, At: rules.Cell{Row: 500_001, Column: 500_002}})
	}
	s, err := level.Start()
	if err != nil {
		t.Fatal(err)
	}
	if drawing := (view{}).Map(s); strings.Count(drawing, "\n") > 50 || !strings.Contains(drawing, " C ") || !strings.Contains(drawing, "9,985 more robots") {
		t.Errorf("the map is\n%s", drawing)
	}
	painter := view{}.Painter(s, picture.Options{})
	paint := func(s *rules.State) []picture.Shape { return painter.Paint(s, nil).Shapes() }
	shapes := paint(s)
	for _, text := range []string{"C", "S", "9+"} {
		if !slices.ContainsFunc(shapes, func(s picture.Shape) bool { return s.Text == text }) {
			t.Errorf("the picture lacks %q", text)
		}
	}
	if err := s.Do(rules.Turn(1), &engine.Step{}); err != nil {
		t.Fatal(err)
	}
	moved := slices.DeleteFunc(paint(s), func(s picture.Shape) bool { return slices.Contains(shapes, s) })
	if len(shapes) > 600 || len(moved) == 0 || len(moved) > len(shapes)/10 {
		t.Errorf("the picture has %d shapes, and a turn changed %d", len(shapes), len(moved))
	}
}
