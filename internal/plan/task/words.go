package task

import "github.com/latch/latch/engine/adventure"

// worded returns a formula that remembers how the author put it.
func worded(f *Formula, words *adventure.Cond) *Formula {
	if f == Always || f == Never {
		return f
	}
	return &Formula{f.Test, f.Args, words}
}

// IsNamed reports whether the formula stands for a defined name, or for one fact of the author's that takes several
// tests, such as where a character is, or for the opposite of either.
func (f *Formula) IsNamed() bool {
	words := f.words
	if words != nil && words.Op == adventure.Not {
		words = &words.Args[0]
	}
	return words != nil && words.Op != adventure.AtLeast
}

// Name returns the defined name that the formula stands for, or "".
func (f *Formula) Name() string {
	if f.words == nil {
		return ""
	}
	return f.words.Name
}

// Unworded returns the formula without the name or the wording that the author gave it. Its parts keep theirs.
func (f *Formula) Unworded() *Formula { return worded(f, nil) }

// Describe writes a formula as a script would.
func (t *Task) Describe(f *Formula) string { return t.Level.Describe(t.CondOf(f)) }

// CondOf returns a formula as a condition of the task's level, in the author's words where it has them.
func (t *Task) CondOf(f *Formula) adventure.Cond {
	if f.words != nil {
		return *f.words
	}
	c := adventure.Cond{Place: f.Place, Item: f.Item, Flag: f.Flag, N: f.N, Who: f.Who, Other: f.Other}
	for _, arg := range f.Args {
		c.Args = append(c.Args, t.CondOf(arg))
	}
	switch {
	case f.IsConjunction():
		c.Op = adventure.All
	case f.Kind == Quorum && f.N == 1:
		c.Op = adventure.Any
	case f.Kind == IsSet && t.IsRole(f.Flag):
		c.Op, c.Who = adventure.Plays, Character(f.Flag-t.Cast[0].Playing)
	case f.Kind == IsSet && f.Flag == t.Won:
		c.Op = adventure.Won
	default:
		c.Op = [...]adventure.Op{
			Quorum: adventure.AtLeast, At: adventure.At, IsSet: adventure.IsSet,
			Count: adventure.Has, Size: adventure.Holds, Load: adventure.Weighs,
			Waits: adventure.IsIn, Weight: adventure.Weighs, Lead: adventure.Leads,
		}[f.Kind]
	}
	if f.Negated {
		return c.Negated()
	}
	return c
}
