// Package outcome holds what happened in a run, and writes and reads it as JSON.
//
// [Write] streams a run for "latch run --json", and [Save] for a saved outcome. [Read] and
// [Play] both return an [Outcome], from a file or from a script, which package diff compares.
package outcome

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/interp"
)

// Format is the version of the JSON form.
const Format = 1

// Write plays scenarios and streams them, a step to a line, and returns their
// verdict. A run that stops midway is still written whole, with its error.
func Write(ctx context.Context, out io.Writer, program *interp.Program, scenarios []string, options interp.Options) (interp.Verdict, error) {
	w := writer{out: out}
	return w.all(ctx, program, scenarios, options)
}

// Save is like Write, for a file in dir that later runs are to be compared with.
// It names scripts relative to dir, and in a game with long commands it adds their beats.
func Save(ctx context.Context, out io.Writer, program *interp.Program, scenarios []string, options interp.Options, dir string) error {
	w := writer{out: out, dir: dir, replays: NewReplays(program)}
	_, err := w.all(ctx, program, scenarios, options)
	return err
}

func (w *writer) all(ctx context.Context, program *interp.Program, scenarios []string, options interp.Options) (verdict interp.Verdict, err error) {
	options.Detail = engine.Changes
	run := program.Run(options)
	w.buf = fmt.Appendf(nil, `{"format": %d, "game": %q, "scenarios": [`, Format, program.Game())
	for i := 0; i < len(scenarios) && err == nil; i++ {
		var session *interp.Session
		session, err = run.Start(ctx, scenarios[i])
		if err != nil && i == 0 {
			return interp.Unknown, err // nothing has been written yet
		}
		if err != nil {
			break
		}
		w.comma(i, "\n  ")
		err = w.scenario(ctx, session)
		verdict = max(verdict, session.Verdict())
	}
	w.buf = append(w.buf, "]}\n"...)
	return verdict, cmp.Or(err, w.flush())
}

// A writer encodes by hand, as a run may have millions of steps, and objects must keep their order.
type writer struct {
	out     io.Writer
	dir     string
	replays Replays
	buf     []byte
	file    string // the last file named, and its JSON
	quoted  []byte
}

func (w *writer) scenario(ctx context.Context, s *interp.Session) error {
	w.buf = append(appendString(append(w.buf, `{"name": `...), s.Scenario()), `, "steps": [`...)
	var start []engine.Fact
	trail := w.replays.Trail(s.Scenario())
	if trail != nil {
		start = s.Facts()
	}
	var stopped error
	for n := 0; ; {
		step, err := s.Next(ctx)
		if step == nil {
			stopped = err
			break
		}
		if step.Command != nil {
			w.comma(n, "\n    ")
			w.step(step)
			n++
		}
		if len(w.buf) > 60<<10 {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	w.buf = fmt.Appendf(w.buf, "],\n   \"outcome\": %q, \"passed\": %t,", s.State().Outcome().Name, s.Passed())
	if stopped != nil {
		w.buf = append(appendString(append(w.buf, ` "error": `...), stopped.Error()), ',')
	}
	w.buf = append(w.buf, "\n   \"failures\": ["...)
	for i, failure := range s.Failures() {
		line, _ := failure.Span.Position()
		w.comma(i, "\n    ")
		w.position(failure.Span.Source.Name, line)
		w.buf = append(appendString(append(w.buf, `, "message": `...), failure.Message), '}')
	}
	w.buf = append(w.buf, ']')
	w.facts("facts", s.Facts())
	if trail != nil && stopped == nil {
		w.facts("start", start)
		stopped = w.beats(ctx, trail)
	}
	w.buf = append(w.buf, '}')
	return stopped
}

func (w *writer) facts(key string, facts []engine.Fact) {
	w.buf = fmt.Appendf(w.buf, ",\n   %q: {", key)
	for i, fact := range facts {
		w.comma(i, "\n    ")
		w.buf = AppendValue(append(appendString(w.buf, fact.Name), ": "...), fact.Value)
	}
	w.buf = append(w.buf, '}')
}

// maxBeatBytes is the most that one scenario's beats may add to a file. If they need more, they are left out.
const maxBeatBytes = 16 << 20

// beats writes, for each step, a list of its beats' changes.
func (w *writer) beats(ctx context.Context, trail Trail) error {
	next, err := trail(ctx)
	if err != nil {
		return err
	}
	var list []byte
	for step := -1; len(list) <= maxBeatBytes; {
		beat, err := next(engine.Changes)
		switch {
		case err != nil:
			return err
		case beat == nil && step < 0:
			w.buf = append(w.buf, ",\n   \"beats\": []"...)
			return nil
		case beat == nil:
			w.buf = fmt.Appendf(w.buf, ",\n   \"beats\": [%s]]", list)
			return nil
		case step < 0:
			list = append(list, "\n    ["...)
		case beat.Step > step:
			list = append(list, "],\n    ["...)
		default:
			list = append(list, ",\n     "...)
		}
		list, step = AppendChanges(list, beat.Changes), beat.Step
	}
	return nil
}

func (w *writer) flush() error {
	_, err := w.out.Write(w.buf)
	w.buf = w.buf[:0]
	return err
}

// comma starts the ith element of a list.
func (w *writer) comma(i int, space string) {
	if i > 0 {
		w.buf = append(w.buf, ',')
	}
	w.buf = append(w.buf, space...)
}

func (w *writer) position(file string, line int) {
	if file != w.file || w.quoted == nil {
		w.file = file
		if rel, err := filepath.Rel(w.dir, safefile.Join("", file)); w.dir != "" && err == nil {
			file = filepath.ToSlash(rel)
		}
		w.quoted = append(appendString([]byte(`{"file": `), file), `, "line": `...)
	}
	w.buf = strconv.AppendInt(append(w.buf, w.quoted...), int64(line), 10)
}

func (w *writer) step(step *interp.Step) {
	w.position(step.File, step.Line)
	b := append(appendString(append(w.buf, `, "command": `...), step.Text), `, "reason": `...)
	if step.Reason == "" {
		b = append(b, "null"...)
	} else {
		b = appendString(b, string(step.Reason))
	}
	w.buf = append(AppendChanges(append(b, `, "changes": `...), step.Changes), '}')
}

// AppendChanges appends changes as a JSON object.
func AppendChanges(b []byte, changes []engine.Change) []byte {
	b = append(b, '{')
	for i := range changes {
		c := &changes[i]
		if i > 0 {
			b = append(b, ", "...)
		}
		b = append(appendString(b, c.Fact), ": "...)
		if !c.IsList() {
			b = AppendValue(b, c.Value)
			continue
		}
		b = append(b, '{')
		if len(c.Added) > 0 {
			b = appendList(append(b, `"added": `...), c.Added)
		}
		if len(c.Added) > 0 && len(c.Removed) > 0 {
			b = append(b, ", "...)
		}
		if len(c.Removed) > 0 {
			b = appendList(append(b, `"removed": `...), c.Removed)
		}
		b = append(b, '}')
	}
	return append(b, '}')
}

// AppendValue appends a fact's value as JSON.
func AppendValue(b []byte, v engine.Value) []byte {
	switch v.Kind() {
	case engine.KindBool:
		return strconv.AppendBool(b, v.Bool())
	case engine.KindNumber:
		return strconv.AppendInt(b, int64(v.Number()), 10)
	case engine.KindWord:
		return appendString(b, v.Word())
	case engine.KindCell:
		row, column := v.Cell()
		return fmt.Appendf(b, "[%d, %d]", row, column)
	case engine.KindList:
		return appendList(b, v.List())
	}
	return append(b, "null"...)
}

func appendList(b []byte, list []string) []byte {
	b = append(b, '[')
	for i, s := range list {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = appendString(b, s)
	}
	return append(b, ']')
}

// appendString leaves a string to encoding/json unless it needs no escapes.
func appendString(b []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // a string always can be
			return append(b, quoted...)
		}
	}
	return append(append(append(b, '"'), s...), '"')
}
