package stonecutter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/latch/latch/engine"
	rules "github.com/latch/latch/engine/stonecutter"
	"github.com/latch/latch/internal/games/picture"
	"github.com/latch/latch/internal/testkit"
)

// after returns an entry after some wishes. In all its languages a program prints its own first line.
func after(t *testing.T, period int, program string, wishes rules.Wish) *rules.State {
	t.Helper()
	entry := rules.Entry{Program: program}
	for i := range period {
		name := fmt.Sprint("l", i)
		command := []string{testkit.Program(t, "sh"), "-c", "head -n1 $0 # " + name, "{}"} // no two may be alike
		entry.Cycle = append(entry.Cycle, rules.Language{Name: name, Family: name, Command: command})
	}
	s, err := entry.Start(t.Context())
	if err == nil {
		err = s.Do(wishes, &engine.Step{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func paint(s *rules.State) []picture.Shape { return painter{}.Paint(s, nil).Shapes() }

func texts(shapes []picture.Shape, kind picture.Kind, style picture.Style) (all []string) {
	for _, shape := range shapes {
		if shape.Kind == kind && shape.Style == style {
			all = append(all, shape.Text)
		}
	}
	return all
}

func TestPictureShowsTheRewrite(t *testing.T) {
	shapes := paint(after(t, 3, "(?<=<)a;xy\n<a>", 1))
	if got := texts(shapes, picture.Box, picture.Accent); !slices.Equal(got, []string{"l1"}) {
		t.Errorf("the present language is %q", got)
	}
	row := shapes[slices.IndexFunc(shapes, func(s picture.Shape) bool { return s.Text == "<xy>" })]
	mark := shapes[slices.IndexFunc(shapes, func(s picture.Shape) bool { return s.Kind == picture.Box && s.Style == picture.Team(0) })]
	if (mark.X+1-row.X)/picture.CharWidth != 1 || mark.W/picture.CharWidth != 2 || row.Y < mark.Y || row.Y > mark.Y+mark.H {
		t.Errorf("the mark %+v is not on the xy of %+v", mark, row)
	}
}

func TestPictureShowsTheRefusal(t *testing.T) {
	s := after(t, 2, "(?<=<)a;b\n<a>", 2)
	want := "unchanged: the text must change (rule 4), but no pattern matches it"
	if shapes := paint(s); !slices.Contains(texts(shapes, picture.Code, picture.Bad), want) || !slices.Equal(texts(shapes, picture.Box, picture.Bad), []string{"l1"}) {
		t.Errorf("got %+v", shapes)
	}
	if status, moves := (view{}).Status(s), (view{}).Moves(s); status != "l1, broken" || moves != nil {
		t.Errorf("the status is %q, and the moves %q", status, moves)
	}
}

func TestViewsStaySmall(t *testing.T) {
	program := strings.Repeat(`$;x;`, 20) + "$;x\n" + strings.Repeat("a long program ", 2000)
	for _, period := range []int{2, 3, 5, 16, 17, 40} {
		s := after(t, period, program, 16)
		shapes := paint(s)
		var frame picture.Frame
		var nodes []picture.Shape
		for _, shape := range shapes {
			frame = frame.Union(shape.Frame())
			if shape.Kind != picture.Box || shape.Text == "" {
				continue
			}
			if slices.ContainsFunc(nodes, func(n picture.Shape) bool { return n.Y == shape.Y && max(n.X-shape.X, shape.X-n.X) < n.W }) {
				t.Errorf("period %d: %s overlaps another language", period, shape.Text)
			}
			nodes = append(nodes, shape)
		}
		if frame.Right-frame.Left > 900 || frame.Bottom-frame.Top > 1100 || len(shapes) > 300 {
			t.Errorf("period %d: %d shapes in %+v", period, len(shapes), frame)
		}
		if drawing := (view{}).Map(s); strings.Count(drawing, "\n") > 15 || !strings.Contains(drawing, fmt.Sprintf("[l%d]", 16%period)) {
			t.Errorf("period %d: the map is\n%s", period, drawing)
		}
	}
}
