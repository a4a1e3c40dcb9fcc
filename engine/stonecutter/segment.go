package stonecutter

import (
	"strings"
	"unicode/utf8"

	"github.com/latch/latch/internal/base/prose"
)

// A pair is two segments of an output, as they were printed.
type pair struct{ pattern, replacement string }

// unescaped returns the replacement with its semicolons written plainly.
func (p pair) unescaped() string { return strings.ReplaceAll(p.replacement, `\;`, ";") }

// checkOutput refuses an output that breaks rule 1, or that no flavour could cut into pairs.
func checkOutput(output string) *Refusal {
	switch length := utf8.RuneCountInString(output); {
	case length > maxOutput:
		return refuse(TooLong, "the output may have at most %d characters (rule 1), but it has %s", maxOutput, prose.Number(length))
	case length == 0:
		return refuse(BadSegments, "the output must hold a pattern and a replacement (rule 2), but it is empty")
	case !utf8.ValidString(output):
		return refuse(BadSegments, "the output must be text (rule 2), but it is not UTF-8")
	}
	return nil
}

// segment cuts an output into pairs, by rule 2.
func segment(regexes rewriter, output string) (pairs []pair, refusal *Refusal) {
	for rest, more := output, true; more; {
		var p pair
		p, rest, refusal = cutPattern(regexes, rest)
		if refusal != nil {
			return nil, refusal
		}
		p.replacement, rest, more = cutReplacement(rest)
		pairs = append(pairs, p)
	}
	return pairs, nil
}

// cutPattern cuts at the first semicolon that has a valid regex before it.
func cutPattern(regexes rewriter, text string) (p pair, rest string, refusal *Refusal) {
	for i := range len(text) {
		if text[i] == ';' && regexes.check(text[:i]) == nil {
			return pair{pattern: text[:i]}, text[i+1:], nil
		}
	}
	const unpaired = "segments come in pairs (rule 2), but "
	if text == "" {
		return p, "", refuse(BadSegments, unpaired+"the closing semicolon starts a pattern that has no replacement")
	}
	if regexes.check(text) == nil {
		return p, "", refuse(BadSegments, unpaired+"the pattern %s has no replacement", quote(text))
	}
	first, _, _ := strings.Cut(text, ";")
	err := regexes.check(first)
	return p, "", refuse(BadSegments, "a pattern must be a valid regex (rule 2), but %s is none, wherever it is cut: %v", quote(text), err)
}

// cutReplacement cuts at the first semicolon that has no backslash before it.
func cutReplacement(text string) (replacement, rest string, found bool) {
	for i := range len(text) {
		if text[i] == ';' && !strings.HasSuffix(text[:i], `\`) {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
