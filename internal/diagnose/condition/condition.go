// Package condition finds a short condition that tells one set of a level's states from another.
//
// Start with [Words] and [Separate]. If the sets are the states in which a command keeps a win and those in which it is fatal,
// the condition is both the reason for the trap and a repair. States in neither set may go either way, which is what keeps it short.
//
// The method is a greedy cover by prime clauses, as in two-level logic minimisation. So the result is irredundant, but a shorter one may exist.
package condition

import (
	"slices"

	"github.com/latch/latch/internal/plan/search/symbolic"
	"github.com/latch/latch/internal/plan/task"
)

// Separate returns a condition that holds in all of one set and in none of another. It is an "and" of "or"s of some words, or an
// "or" of "and"s. Of words that do equally well it takes the first. It returns nil if it finds none of at most so many words,
// as when the sets differ only in a hidden flag. It means nothing once the space's budget has ended.
func Separate(words []*task.Formula, holds, fails symbolic.States, most int) *task.Formula {
	clauses, size := cover(words, holds, fails, most)
	if size >= 0 {
		most = size - 1
	}
	if size < 0 || size > 2 {
		var opposites []*task.Formula
		for _, word := range words {
			opposites = append(opposites, word.Not())
		}
		if terms, size := cover(opposites, fails, holds, most); size >= 0 {
			return task.And(terms...).Not()
		}
	}
	if size < 0 {
		return nil
	}
	return task.And(clauses...)
}

// cover returns clauses that all hold in one set, and of which one fails in each state of another. Size counts their words, or is -1 if it has failed.
func cover(words []*task.Formula, holds, fails symbolic.States, most int) (clauses []*task.Formula, size int) {
	if holds.IsEmpty() && !fails.IsEmpty() {
		return []*task.Formula{task.Never}, 0
	}
	sizes, invariants := map[*task.Formula]int{}, Invariants(words, holds)
	for left := fails; !left.IsEmpty(); {
		parts := clause(words, invariants, holds, left, most+slack-size)
		if parts == nil {
			return nil, -1
		}
		c := task.Or(parts...)
		clauses, sizes[c], size, left = append(clauses, c), len(parts), size+len(parts), left.Where(c)
	}
	clauses, size = irredundant(clauses, fails, symbolic.States.Where), 0
	for _, c := range clauses {
		size += sizes[c]
	}
	if size > most {
		return nil, -1
	}
	return clauses, size
}

// slack is how many words a cover may go over its limit, in the hope that they turn out to be redundant.
const slack = 2

// Invariants returns the words that hold in all of some states.
func Invariants(words []*task.Formula, states symbolic.States) []*task.Formula {
	count := states.Tally()
	return slices.DeleteFunc(slices.Clone(words), func(word *task.Formula) bool { return count(word.Not()) > 0 })
}

// clause returns a few words, of which one holds in each state of one set, and all fail in much of another.
func clause(words, invariants []*task.Formula, holds, fails symbolic.States, most int) (parts []*task.Formula) {
	failing := fails.Tally()
	if word := best(invariants, func(word *task.Formula) float64 { return failing(word.Not()) }); word != nil && most > 0 {
		return []*task.Formula{word}
	}
	for left := holds; !left.IsEmpty(); failing = fails.Tally() {
		holding := left.Tally()
		word := best(words, func(word *task.Formula) float64 { return share(holding, word) * share(failing, word.Not()) })
		if word == nil || len(parts) >= most {
			return nil
		}
		parts, left, fails = append(parts, word), left.Where(word.Not()), fails.Where(word.Not())
	}
	return irredundant(parts, holds, func(s symbolic.States, word *task.Formula) symbolic.States { return s.Where(word.Not()) })
}

// share returns the part of some states in which a word holds.
func share(count func(*task.Formula) float64, word *task.Formula) float64 {
	if n := count(word); n > 0 {
		return n / (n + count(word.Not()))
	}
	return 0
}

// best returns the first word with the highest score, rounding aside, or nil if all score 0.
func best(words []*task.Formula, score func(*task.Formula) float64) (found *task.Formula) {
	highest := 0.0
	for _, word := range words {
		if s := score(word); s > highest*(1+1e-9) {
			found, highest = word, s
		}
	}
	return found
}

// irredundant leaves out of some formulas, which together remove all of some states, each that the others can do without.
func irredundant(all []*task.Formula, states symbolic.States, remove func(symbolic.States, *task.Formula) symbolic.States) (kept []*task.Formula) {
	for i, f := range all {
		left := states
		for _, other := range all[i+1:] {
			left = remove(left, other)
		}
		if !left.IsEmpty() {
			kept, states = append(kept, f), remove(states, f)
		}
	}
	return kept
}

// Exclude returns an "and" of some words that fails in all of one set, and holds in much of another. So it may be shorter
// than what [Separate] gives, but is stricter. It returns nil if it finds none of at most so many words.
func Exclude(words []*task.Formula, wanted, fails symbolic.States, most int) *task.Formula {
	var parts []*task.Formula
	for left := fails; !left.IsEmpty(); {
		holding, failing := wanted.Tally(), left.Tally()
		word := best(words, func(word *task.Formula) float64 {
			if holding(word.Not()) == 0 { // it costs nothing, so it comes before any that does
				return failing(word.Not()) * 2
			}
			return share(holding, word) * share(failing, word.Not())
		})
		if word == nil || len(parts) == most+2*slack {
			return nil
		}
		parts, wanted, left = append(parts, word), wanted.Where(word), left.Where(word)
	}
	if parts = irredundant(parts, fails, symbolic.States.Where); len(parts) > most {
		return nil
	}
	return task.And(parts...)
}
