package task

import "github.com/latch/latch/engine/adventure"

// worded returns a formula that remembers how the author put it.
func worded(f *Formula, words *adventure.Cond) *Formula {
	if f == Always || f == Never {
		return f
	}
	return &Formula{f.Test, f.Args, words}
}

// IsNamed reports whether the formula stands for a defined name, or for the opposite of one.
func (f *Formula) IsNamed() bool {
	return f.words != nil && (f.words.Name != "" || f.words.Op == adventure.Not && f.words.Args[0].Name != "")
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
	c := adventure.Cond{Place: f.Place, Item: f.Item, Flag: f.Flag, N: f.N}
	for _, arg := range f.Args {
		c.Args = append(c.Args, t.CondOf(arg))
	}
	switch {
	case f.IsConjunction():
		c.Op = adventure.All
	case f.Kind == Quorum && f.N == 1:
		c.Op = adventure.Any
	case f.Kind == IsSet && f.Flag == t.Won:
		c.Op = adventure.Won
	default:
		c.Op = [...]adventure.Op{
			Quorum: adventure.AtLeast, At: adventure.At, IsSet: adventure.IsSet,
			Count: adventure.Has, Size: adventure.Holds, Load: adventure.Weighs,
		}[f.Kind]
	}
	if f.Negated {
		return c.Negated()
	}
	return c
}
