package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/game"
	"github.com/latch/latch/internal/report/diff"
	"github.com/latch/latch/interp"
)

// showing returns a REPL command that prints one of a game's views.
func showing(view func(game.View, engine.State) string) func(*repl, context.Context, string) error {
	return func(r *repl, _ context.Context, _ string) error {
		r.printf("%s", view(r.game().View, r.state()))
		return nil
	}
}

func (r *repl) look(ctx context.Context, rest string) error {
	if first, thing := splitWord(rest); first == "at" {
		return r.examine(ctx, thing)
	}
	if rest != "" {
		return r.examine(ctx, rest)
	}
	r.printf("%s", r.game().View.Look(r.state()))
	return nil
}

func (r *repl) examine(_ context.Context, title string) error {
	narrator, ok := r.game().View.(game.Narrator)
	if !ok {
		return fmt.Errorf("the %s game has nothing to examine; look alone describes the moment", r.game().Name)
	}
	if title == "" {
		return errors.New("examine needs the name of an item")
	}
	text, err := narrator.Examine(r.state(), strings.Join(strings.Fields(unquote(title)), " "))
	r.printf("%s", text)
	return err
}

func (r *repl) currentFacts() []engine.Fact {
	session, _ := r.Session()
	return session.Facts()
}

func (r *repl) facts(context.Context, string) error {
	for _, fact := range r.currentFacts() {
		r.printf("%s = %s\n", fact.Name, fact.Value)
	}
	return nil
}

func (r *repl) print(ctx context.Context, text string) error {
	if text == "" {
		return errors.New("print needs a fact; facts lists them all")
	}
	p, err := r.newProbe(ctx, text)
	if err == nil && p.IsCondition() && strings.ContainsAny(text, " =<>") {
		r.printf("%s: %s\n", text, p.last)
	} else if err == nil {
		r.printf("%s = %s\n", text, p.last)
	}
	return err
}

func (r *repl) moves(context.Context, string) error {
	r.printf("%s\n", cmp.Or(pricedMoves(r.game().View, r.state()), "No command would be accepted."))
	return nil
}

func (r *repl) history(_ context.Context, count string) error {
	n, err := number(count, 50)
	if err != nil {
		return err
	}
	if r.Steps() == 0 {
		r.printf("No command has been tried yet.\n")
	} else if earlier := r.Steps() - n; earlier > 0 {
		r.printf("      … %s; history N shows more\n", prose.Count(earlier, "earlier step"))
	}
	return r.History(n, func(number int, step *interp.Step) { r.style.Step(r.out, number, step) })
}

func (r *repl) list(context.Context, string) error {
	const around = 5
	at, more := r.Position()
	title, written := r.Upcoming()
	root := r.Program().Sources()[0]
	if !more {
		at = grammar.Span{Source: root, Offset: len(root.Text), End: len(root.Text)}
	} else if at.Source != root {
		r.printf("%s\n", at.Source.Name)
	}
	next, _ := at.Position()
	line := 0
	for text := range strings.Lines(at.Source.Text) {
		line++
		if line < next-around || line > next+around {
			continue
		}
		marks := []rune("  ")
		if at.Source == root && slices.Contains(r.lines, line) {
			marks[0] = '*'
		}
		if written && line == next {
			marks[1] = '→'
		}
		r.printf("%s\n", strings.TrimRight(fmt.Sprintf("%s%4d  %s", string(marks), line, prose.Clip(text, 200)), " \n"))
	}
	if !more {
		r.printf("Scenario %s has no more statements.\n", r.Scenario())
	} else if title != "" {
		r.printf("Next: %s\n", r.upcoming(at))
	}
	return nil
}

// A mark is a remembered moment.
type mark struct {
	name  string
	steps int
	facts []engine.Fact
}

func (r *repl) mark(_ context.Context, title string) error {
	title = cmp.Or(unquote(title), "mark"+strconv.Itoa(len(r.marks)+1))
	r.marks = slices.DeleteFunc(r.marks, func(m mark) bool { return name.Key(m.name) == name.Key(title) })
	r.marks = append(r.marks, mark{title, r.Steps(), r.currentFacts()})
	r.printf("Marked step %s as %s.\n", prose.Number(r.Steps()), title)
	return nil
}

func (r *repl) diff(ctx context.Context, title string) error {
	then, err := r.findMark(ctx, unquote(title))
	if err != nil {
		return err
	}
	differences := diff.Facts(then.facts, r.currentFacts(), r.game())
	if len(differences) == 0 {
		r.printf("No fact differs from %s (step %s).\n", then.name, prose.Number(then.steps))
		return nil
	}
	r.printf("Since %s (step %s):\n%s", then.name, prose.Number(then.steps), diff.Table(differences))
	return nil
}

func (r *repl) findMark(ctx context.Context, title string) (mark, error) {
	var names []string
	for _, m := range slices.Backward(r.marks) {
		if title == "" || name.Key(m.name) == name.Key(title) {
			return m, nil
		}
		names = append(names, m.name)
	}
	if title != "" && name.Key(title) != "start" {
		hint := cmp.Or(name.Suggest(title, slices.Values(names)), "; mark NAME sets one")
		return mark{}, fmt.Errorf("there is no mark named %s%s", title, hint)
	}
	start, err := r.Program().Start(ctx, r.Scenario(), interp.Options{MaxSteps: r.MaxSteps})
	if err != nil {
		return mark{}, err
	}
	return mark{"the start", start.Steps(), start.Facts()}, nil
}
