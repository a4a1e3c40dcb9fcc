package outcome

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
)

// Read reads a saved outcome, as an editor or a shell may have saved it. Keys that it does not know are skipped.
func Read(file string, from io.Reader) (*Outcome, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, transform.NewReader(from, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, safefile.Unreadable(file, err)
	}
	src := &grammar.Source{Name: file, Text: text.String()}
	r := newReader(src.Text)
	o, err := r.outcome()
	if err == nil {
		return o, nil
	}
	at := int(r.InputOffset())
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		// A decoder's own offset leaves out what it has read as tokens.
		if whole, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(src.Text), new(json.RawMessage))); ok {
			at, err = int(whole.Offset)-1, whole
		}
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		at, err = len(src.Text), errors.New("it ends too soon")
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.ToLower(wrong.Field), "this"), wrong.Value)
	}
	at = max(0, min(at, len(src.Text)))
	span := grammar.Span{Source: src, Offset: at, End: at}
	return nil, grammar.Errors{{Span: span, Message: "this saved outcome cannot be read: " + err.Error()}}
}

// A reader walks JSON, as objects must keep their order and a run may have millions of steps.
type reader struct{ *json.Decoder }

func newReader(text string) reader {
	r := reader{json.NewDecoder(strings.NewReader(text))}
	r.UseNumber()
	return r
}

// each reads an array or an object, and calls element with each key, or "", to read its value.
// A repeated key, as after a careless merge, is an error, since there is no telling which value is right.
func (r reader) each(open json.Delim, element func(key string) error) error {
	if token, err := r.Token(); err != nil || token != open {
		return cmp.Or(err, fmt.Errorf("expected %v", open))
	}
	seen := map[string]bool{}
	for r.More() {
		key := ""
		if open == '{' {
			token, err := r.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string) // the decoder allows nothing else
			if seen[key] {
				return fmt.Errorf("%q appears twice", prose.Clip(key, 40))
			}
			seen[key] = true
		}
		if err := element(key); err != nil {
			return err
		}
	}
	_, err := r.Token()
	return err
}

func (r reader) skip() error { return r.Decode(new(json.RawMessage)) }

func (r reader) outcome() (*Outcome, error) {
	var o Outcome
	format := 0
	err := r.each('{', func(key string) error {
		switch key {
		case "format":
			if err := r.Decode(&format); err != nil || format <= Format {
				return err
			}
			return fmt.Errorf("it has format %d, and this release of Latch reads up to %d", format, Format)
		case "game":
			return r.Decode(&o.Game)
		case "scenarios":
			return r.each('[', func(string) error {
				s := &Scenario{Saved: true, acts: map[string]int32{}}
				if err := r.scenario(s); err != nil {
					return err
				}
				if o.Find(s.Name) != nil {
					return fmt.Errorf("scenario %s appears twice", prose.Clip(name.Quote(s.Name), 40))
				}
				o.Add(s)
				return nil
			})
		}
		return r.skip()
	})
	if err != nil {
		return nil, err
	}
	if format < 1 || o.Game == "" || len(o.Scenarios) == 0 {
		return nil, errors.New("it must have a format, a game and scenarios, as `latch run --json` writes them")
	}
	if _, err := r.Token(); err != io.EOF {
		return nil, errors.New("there is more after its end")
	}
	return &o, nil
}

func (r reader) scenario(s *Scenario) error {
	err := r.each('{', func(key string) error {
		switch key {
		case "name":
			return r.Decode(&s.Name)
		case "outcome":
			return r.Decode(&s.Outcome)
		case "passed":
			return r.Decode(&s.Passed)
		case "steps":
			return r.each('[', func(string) error { return r.step(s) })
		case "facts":
			return r.facts(&s.Facts)
		case "start":
			return r.facts(&s.Start)
		case "beats":
			return r.beats(s)
		case "error":
			return errors.New("its run was stopped before the end")
		}
		return r.skip()
	})
	if err == nil && (s.Name == "" || s.Outcome == "") {
		return errors.New("a scenario must have a name and an outcome")
	}
	return err
}

func (r reader) step(s *Scenario) (err error) {
	var step struct {
		File, Command string
		Line          int
		Reason        engine.Reason
		Changes       json.RawMessage
	}
	if err := r.Decode(&step); err != nil {
		return err
	}
	if step.Command == "" {
		return errors.New("a step must have a command")
	}
	s.add(step.File, step.Line, slices.Concat([]byte(step.Command), []byte{0}, []byte(step.Reason), step.Changes), func() Act {
		act := Act{Command: step.Command, Reason: step.Reason}
		act.Changes, err = newReader(cmp.Or(string(step.Changes), "{}")).changes()
		return act
	})
	return err
}

func (r reader) facts(into *[]engine.Fact) error {
	values, err := r.changes()
	for _, c := range values {
		*into = append(*into, engine.Fact{Name: c.Fact, Value: c.Value})
	}
	return err
}

// beats reads a list that has, for each step, a list of its beats' changes.
func (r reader) beats(s *Scenario) error {
	var beats []Beat
	step := -1
	err := r.each('[', func(string) error {
		step++
		return r.each('[', func(string) error {
			changes, err := r.changes()
			beats = append(beats, Beat{Step: step, Changes: changes})
			return err
		})
	})
	s.Beats, s.Long = trailOf(beats), len(beats) > step+1
	return err
}

func (r reader) changes() (changes []engine.Change, err error) {
	err = r.each('{', func(fact string) error {
		c, err := r.change(fact)
		changes = append(changes, c)
		return err
	})
	return changes, err
}

// change reads a value, or what was added to a list and removed from it.
func (r reader) change(fact string) (engine.Change, error) {
	c := engine.Change{Fact: fact}
	var raw json.RawMessage
	if err := r.Decode(&raw); err != nil {
		return c, err
	}
	var (
		lists  struct{ Added, Removed []string }
		word   string
		number int
		names  []string
		cell   []int
	)
	is := func(into any) bool { return json.Unmarshal(raw, into) == nil }
	switch text := string(raw); {
	case text == "null":
	case text == "true" || text == "false":
		c.Value = engine.Bool(text == "true")
	case is(&word):
		c.Value = engine.Word(word)
	case is(&number):
		c.Value = engine.Number(number)
	case is(&names):
		c.Value = engine.List(names...)
	case is(&cell) && len(cell) == 2:
		c.Value = engine.Cell(cell[0], cell[1])
	case is(&lists):
		c.Added, c.Removed = lists.Added, lists.Removed
	default:
		return c, fmt.Errorf("%s is not a value that a fact can have", prose.Clip(text, 40))
	}
	return c, nil
}
