package diff

import (
	"cmp"
	"encoding/json"

	"github.com/latch/latch/engine"
	"github.com/latch/latch/internal/report/outcome"
)

type (
	sides[T any] struct {
		A T `json:"a"`
		B T `json:"b"`
	}
	pairJSON struct {
		Name    string         `json:"name"`
		Same    bool           `json:"same"`
		Outcome sides[*string] `json:"outcome"`
		Passed  sides[*bool]   `json:"passed"`
		First   *rowJSON       `json:"first"`
		Rows    []rowJSON      `json:"rows"`
		Facts   []factJSON     `json:"facts"`
		Start   []factJSON     `json:"start,omitempty"`
		Beat    *partingJSON   `json:"beat,omitempty"`
		Gaps    []string       `json:"not_compared,omitempty"`
	}
	rowJSON struct {
		Op Op `json:"op,omitempty"`
		sides[*stepJSON]
		Count *sides[int] `json:"count,omitempty"`
	}
	stepJSON struct {
		Step    int             `json:"step"`
		File    string          `json:"file"`
		Line    int32           `json:"line"`
		Command string          `json:"command"`
		Reason  *engine.Reason  `json:"reason"`
		Changes json.RawMessage `json:"changes"`
	}
	partingJSON struct {
		Number int `json:"number"`
		sides[*beatJSON]
	}
	beatJSON struct {
		Changes json.RawMessage `json:"changes"`
		Events  []string        `json:"events"`
	}
	factJSON struct {
		Name string `json:"name"`
		sides[json.RawMessage]
	}
)

// MarshalJSON writes a row for each step that differs, and one with a count for each stretch that is the same or a block.
func (p *Pair) MarshalJSON() ([]byte, error) {
	out := pairJSON{Name: cmp.Or(p.A, p.B).Name, Same: p.Same(), Rows: []rowJSON{}, Gaps: p.Gaps}
	out.Start, out.Facts = factsJSON(p.Start), factsJSON(p.Facts)
	if p.A != nil {
		out.Outcome.A, out.Passed.A = &p.A.Outcome, &p.A.Passed
	}
	if p.B != nil {
		out.Outcome.B, out.Passed.B = &p.B.Outcome, &p.B.Passed
	}
	if first, parts := p.First(); parts {
		out.First = &rowJSON{sides: sides[*stepJSON]{stepAt(p.A, first, len(p.A.Steps)), stepAt(p.B, first, len(p.B.Steps))}}
	}
	for _, s := range p.Stretches {
		for k := range max(s.A1-s.A0, s.B1-s.B0) {
			row := rowJSON{Op: s.Op, sides: sides[*stepJSON]{stepAt(p.A, s.A0+k, s.A1), stepAt(p.B, s.B0+k, s.B1)}}
			if s.Op == Same || s.Op == Block {
				row.Count = &sides[int]{s.A1 - s.A0, s.B1 - s.B0}
			}
			out.Rows = append(out.Rows, row)
			if row.Count != nil {
				break
			}
		}
	}
	if p.Beat != nil {
		out.Beat = &partingJSON{p.Beat.Number, sides[*beatJSON]{beatOf(p.Beat.A), beatOf(p.Beat.B)}}
	}
	return json.Marshal(out)
}

func factsJSON(facts []Fact) []factJSON {
	out := []factJSON{}
	for _, f := range facts {
		out = append(out, factJSON{f.Name, sides[json.RawMessage]{outcome.AppendValue(nil, f.A), outcome.AppendValue(nil, f.B)}})
	}
	return out
}

func beatOf(beat *outcome.Beat) *beatJSON {
	if beat == nil {
		return nil
	}
	return &beatJSON{Changes: outcome.AppendChanges(nil, beat.Changes), Events: append([]string{}, beat.Events...)}
}

// stepAt returns the step with an index, or nil if that is not below end.
func stepAt(s *outcome.Scenario, i, end int) *stepJSON {
	if i >= end {
		return nil
	}
	step := s.Steps[i]
	act := &s.Acts[step.Act]
	out := &stepJSON{
		Step: i + 1, File: s.Files[step.File], Line: step.Line,
		Command: act.Command, Changes: outcome.AppendChanges(nil, act.Changes),
	}
	if act.Reason != "" {
		out.Reason = &act.Reason
	}
	return out
}
