package repl

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

func (r *repl) breakAt(ctx context.Context, text string) error {
	switch line, err := strconv.Atoi(strings.TrimPrefix(text, "line ")); {
	case text == "":
		r.listProbes()
		return nil
	case err == nil:
		return r.breakAtLine(line)
	}
	p, err := r.newProbe(ctx, text)
	if err != nil {
		return err
	}
	if !p.IsCondition() {
		return fmt.Errorf("%s is not true or false; compare it with a value, or watch it", text)
	}
	r.stops = append(without(r.stops, text), p)
	if p.last.Bool() {
		r.printf("%s is true now. Play will stop the next time that it becomes true.\n", text)
	} else {
		r.printf("Play will stop when %s.\n", text)
	}
	return nil
}

// breakAtLine sets a breakpoint on the first line from this one on that has something to play.
func (r *repl) breakAtLine(from int) error {
	line, ok := r.Line(from)
	if !ok || from < 1 {
		return fmt.Errorf("the script has nothing to play from line %d on", from)
	}
	if !slices.Contains(r.lines, line) {
		r.lines = append(r.lines, line)
	}
	r.printf("Play will stop before line %d.\n", line)
	return nil
}

func (r *repl) watch(ctx context.Context, text string) error {
	if text == "" {
		r.listProbes()
		return nil
	}
	p, err := r.newProbe(ctx, text)
	if err != nil {
		return err
	}
	r.watches = append(without(r.watches, text), p)
	r.printf("Watching %s, which is %s.\n", text, prose.Clip(p.last.String(), 200))
	return nil
}

func (r *repl) newProbe(ctx context.Context, text string) (*probe, error) {
	resolved, err := r.Probe(text)
	if err != nil {
		return nil, err
	}
	value, err := resolved.Read(ctx)
	return &probe{Probe: resolved, text: text, last: value}, err
}

// without removes the probe with some text, or every probe if the text is empty.
func without(probes []*probe, text string) []*probe {
	return slices.DeleteFunc(probes, func(p *probe) bool {
		return text == "" || slices.Equal(strings.Fields(name.Key(p.text)), strings.Fields(name.Key(text)))
	})
}

func (r *repl) probes() int { return len(r.lines) + len(r.stops) + len(r.watches) }

func (r *repl) clear(_ context.Context, text string) error {
	before := r.probes()
	r.lines = slices.DeleteFunc(r.lines, func(line int) bool { return text == "" || text == strconv.Itoa(line) })
	r.stops, r.watches = without(r.stops, text), without(r.watches, text)
	if text != "" && r.probes() == before {
		return fmt.Errorf("there is no breakpoint or watch on %s; break alone lists them", text)
	}
	r.printf("Cleared %d.\n", before-r.probes())
	return nil
}

func (r *repl) listProbes() {
	if r.probes() == 0 {
		r.printf("There are no breakpoints or watches.\n")
	}
	for _, line := range r.lines {
		r.printf("break %d\n", line)
	}
	for _, p := range r.stops {
		r.printf("break %s\n", p.text)
	}
	for _, p := range r.watches {
		r.printf("watch %s\n", p.text)
	}
}
