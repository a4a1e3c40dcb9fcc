// Package prose has the small pieces of English that messages are made of, such
// as [Count] and [And], and lines text up in columns with [Table].
package prose

import (
	"strconv"
	"strings"
)

// Number writes n with commas between its thousands.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count writes "1 step" or "2 steps".
func Count(n int, noun string) string {
	if n != 1 {
		noun = Plural(noun)
	}
	return Number(n) + " " + noun
}

// Plural writes "steps" or "wishes".
func Plural(noun string) string {
	if strings.HasSuffix(noun, "sh") {
		return noun + "es"
	}
	return noun + "s"
}

// Ordinal writes "1st", "2nd" or "11th".
func Ordinal(n int) string {
	suffix := "th"
	if last := n % 10; 1 <= last && last <= 3 && n%100/10 != 1 {
		suffix = [...]string{"st", "nd", "rd"}[last-1]
	}
	return Number(n) + suffix
}

// And writes "a, b and c".
func And(words []string) string { return join(words, " and ") }

// Or writes "a, b or c".
func Or(words []string) string { return join(words, " or ") }

// Few shortens a list to so many entries, of which the last counts the rest: "a", "b", "7 more".
func Few(words []string, most int) []string {
	if len(words) <= most {
		return words
	}
	return append(words[:most-1:most-1], Number(len(words)-most+1)+" more")
}

func join(words []string, last string) string {
	words = Few(words, 40)
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + last + words[len(words)-1]
}

// Clip shortens s to at most n characters, marking the cut.
func Clip(s string, n int) string {
	count, cut := 0, 0
	for i := range s {
		count++
		if count == n {
			cut = i
		} else if count > n {
			return s[:cut] + "…"
		}
	}
	return s
}
