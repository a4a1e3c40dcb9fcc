package game

import (
	"slices"
	"strconv"
	"strings"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/name"
	"github.com/latch/latch/internal/base/prose"
)

// Number reads a whole number from least to most. What names it in a message: "the capacity".
func (s *Site) Number(t grammar.Token, what string, least, most int) (n int, ok bool) {
	if t.Kind != grammar.Word || !name.IsDigits(strings.TrimPrefix(t.Text, "-")) {
		s.Expected(t, "a whole number for "+what)
		return 0, false
	}
	n, err := strconv.Atoi(t.Text)
	switch {
	case n < 0 && least == 0:
		s.Errorf(t, "%s cannot be negative; it must be 0 or more", what)
	case n < least || err != nil && n < 0:
		s.Errorf(t, "%s must be at least %s, not %s", what, prose.Number(least), Show(t))
	case n > most || err != nil:
		s.Errorf(t, "%s must be at most %s, not %s", what, prose.Number(most), Show(t))
	default:
		return n, true
	}
	return 0, false
}

// Count reads an optional whole number of 1 or more. It returns otherwise if the number is left out.
func (s *Site) Count(t *grammar.Token, what string, most, otherwise int) (n int, ok bool) {
	if t == nil {
		return otherwise, true
	}
	return s.Number(*t, what, 1, most)
}

// Cell reads a cell such as (1,3).
func (s *Site) Cell(t grammar.Token) (row, column int, ok bool) {
	if t.Kind != grammar.Cell {
		s.Expected(t, "a cell such as (1,3)")
		return 0, 0, false
	}
	r, c, _ := strings.Cut(t.Text[1:len(t.Text)-1], ",")
	row, rowErr := strconv.Atoi(r)
	column, columnErr := strconv.Atoi(c)
	if rowErr != nil || columnErr != nil {
		s.Errorf(t, "the cell %s has too large a number", Show(t))
	}
	return row, column, rowErr == nil && columnErr == nil
}

// Text reads a string or raw text.
func (s *Site) Text(t grammar.Token, what string) (string, bool) {
	if t.Kind != grammar.String && t.Kind != grammar.Raw {
		s.Expected(t, what+" in double quotes")
		return "", false
	}
	return t.Text, true
}

// File reads the file that a token names, relative to the statement's own.
func (s *Site) File(t grammar.Token) (*grammar.Source, bool) {
	path, ok := s.Text(t, "a path")
	if !ok {
		return nil, false
	}
	src, err := s.Open(s.Stmt.Source, path)
	if err != nil {
		s.Errorf(t, "%v", err)
		return nil, false
	}
	s.Paths = append(s.Paths, Path{s.Span(t), src.Name})
	return src, true
}

// OneOf reads one of a fixed set of words, in any letter case, and returns its index.
// What names the set in a message: "kind of spore".
func (s *Site) OneOf(t grammar.Token, what string, choices []string) (int, bool) {
	if t.Kind == grammar.Param {
		return 0, false
	}
	key := t.Key()
	i := slices.IndexFunc(choices, func(c string) bool { return name.Key(c) == key })
	if i < 0 {
		s.unknown(t, what, slices.Values(choices), "; it must be "+prose.Or(choices))
	}
	return max(i, 0), i >= 0
}

// Choice returns a [Fact.Word] for a fact whose values are a fixed set of words.
func Choice(what string, choices []string) func(*Site, grammar.Token) (string, bool) {
	return func(s *Site, t grammar.Token) (string, bool) {
		i, ok := s.OneOf(t, what, choices)
		return choices[i], ok
	}
}
