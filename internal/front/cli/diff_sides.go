package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/report/outcome"
	"github.com/latch/latch/interp"
)

// A document is a file that is either a script or a saved outcome.
type document struct {
	script *grammar.Source
	saved  *outcome.Outcome
}

// A side is one argument of diff, played. Its outcome is nil if it is no whole level, and has no scenario.
type side struct {
	program    *interp.Program // nil for a saved outcome
	outcome    *outcome.Outcome
	isFragment bool // it makes no sense alone, but other scripts in its folder include it
}

// document reads FILE or FILE:NAME.
func (d *differ) document(arg string) (doc *document, scenario string, err error) {
	path := arg
	for cut := len(arg); cut > 0; cut = strings.LastIndexByte(arg[:cut], ':') {
		if _, err := os.Stat(arg[:cut]); err == nil || arg[:cut] == "-" {
			path, scenario = arg[:cut], strings.TrimPrefix(arg[cut:], ":")
			break
		}
	}
	if doc := d.opened[path]; doc != nil {
		return doc, scenario, nil
	}
	f, title, err := d.open(path)
	if err != nil {
		return nil, "", err
	}
	defer f.Close()
	in := bufio.NewReader(f)
	doc = &document{}
	if isSaved(path, in) {
		doc.saved, err = outcome.Read(title, in)
	} else {
		doc.script, err = grammar.Read(trackedName(title), in)
	}
	if err != nil {
		return nil, "", err
	}
	d.opened[path] = doc
	return doc, scenario, nil
}

// isSaved tells a saved outcome from a script, by its name or, as a pipe has none, by its opening brace.
// Before that there may be a byte-order mark, and in UTF-16 a zero. An ink story is JSON too, but stands for a script.
func isSaved(path string, in *bufio.Reader) bool {
	head, _ := in.Peek(64)
	if bytes.Contains(bytes.ReplaceAll(head, []byte{0}, nil), []byte(`"inkVersion"`)) || strings.HasSuffix(path, ".ink.json") {
		return false
	}
	return strings.EqualFold(filepath.Ext(path), ".json") || bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff\xff\x00 \t\r\n"), []byte("{"))
}

// sides plays both arguments. A scenario that is named on one side only is taken from both.
func (d *differ) sides(ctx context.Context, argA, argB string) (a, b side, err error) {
	docA, nameA, errA := d.document(argA)
	docB, nameB, errB := d.document(argB)
	if err := cmp.Or(errA, errB); err != nil {
		return a, b, err
	}
	var both sync.WaitGroup
	both.Go(func() { a, errA = d.play(ctx, docA, nameA, nameB) })
	if d.inTurn {
		both.Wait()
	}
	b, errB = d.play(ctx, docB, nameB, nameA)
	both.Wait()
	return a, b, cmp.Or(errA, errB)
}

// play plays one side. Without a scenario of its own, it takes the one that the other side names.
func (d *differ) play(ctx context.Context, doc *document, scenario, others string) (s side, err error) {
	if doc.saved != nil && d.config.Level == nil {
		s.outcome, err = pick(doc.saved, scenario, others)
		return s, err
	}
	src := doc.script
	if doc.saved != nil {
		src, err = commandsOf(doc.saved)
		if err != nil {
			return s, err
		}
	}
	s.program, err = interp.Load(src, d.config)
	if err != nil && d.isPart != nil && d.isPart(s.program) {
		s.isFragment = true
		return s, nil
	}
	if err != nil {
		return s, err
	}
	if len(s.program.Scenarios()) == 0 && len(s.program.Lacks()) > 0 {
		return s, nil
	}
	if len(s.program.Scenarios()) > 1 {
		scenario = cmp.Or(scenario, others)
	}
	s.outcome, err = outcome.Play(ctx, s.program, chosen(s.program, scenario), interp.Options{MaxSteps: d.maxSteps})
	return s, err
}

// pick narrows a saved outcome to one scenario, if one is asked for.
func pick(saved *outcome.Outcome, scenario, others string) (*outcome.Outcome, error) {
	if len(saved.Scenarios) > 1 {
		scenario = cmp.Or(scenario, others)
	}
	if scenario == "" {
		return saved, nil
	}
	s := saved.Find(scenario)
	if s == nil {
		return nil, fmt.Errorf("the saved outcome has no scenario named %s", name.Quote(scenario))
	}
	one := &outcome.Outcome{Game: saved.Game}
	one.Add(s)
	return one, nil
}

// commandsOf returns a script with the commands of a saved outcome, and no level.
func commandsOf(saved *outcome.Outcome) (*grammar.Source, error) {
	var b strings.Builder
	fmt.Fprintf(&b, "game %s\n", name.Quote(saved.Game))
	for _, s := range saved.Scenarios {
		if slices.ContainsFunc(s.Facts, func(f engine.Fact) bool { return f.Name == "steps" && f.Value.Number() != len(s.Steps) }) {
			const message = "--level: the saved scenario %s goes on from another, so its commands alone cannot be played"
			return nil, fmt.Errorf(message, name.Quote(s.Name))
		}
		fmt.Fprintf(&b, "scenario %s {\n", name.Quote(s.Name))
		for _, step := range s.Steps {
			b.WriteString(s.Acts[step.Act].Command + "\n")
		}
		b.WriteString("}\n")
	}
	return &grammar.Source{Name: "<saved commands>", Text: b.String()}, nil
}
