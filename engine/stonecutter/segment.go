package stonecutter

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"github.com/latch/latch/internal/base/prose"
)

// A pair is two segments of an output, as they were printed.
type pair struct {
	pattern, replacement string
	regex                *regexp2.Regexp
}

// segment cuts an output into pairs, by rules 1 and 2.
func segment(output string) (pairs []pair, refusal *Refusal) {
	switch length := utf8.RuneCountInString(output); {
	case length > maxOutput:
		return nil, refuse(TooLong, "the output may have at most %d characters (rule 1), but it has %s", maxOutput, prose.Number(length))
	case length == 0:
		return nil, refuse(BadSegments, "the output must hold a pattern and a replacement (rule 2), but it is empty")
	case !utf8.ValidString(output):
		return nil, refuse(BadSegments, "the output must be text (rule 2), but it is not UTF-8")
	}
	for rest, more := output, true; more; {
		var p pair
		p, rest, refusal = cutPattern(rest)
		if refusal != nil {
			return nil, refusal
		}
		p.replacement, rest, more = cutReplacement(rest)
		pairs = append(pairs, p)
	}
	return pairs, nil
}

// cutPattern cuts at the first semicolon that has a valid regex before it.
func cutPattern(text string) (p pair, rest string, refusal *Refusal) {
	for i := range len(text) {
		if text[i] != ';' {
			continue
		}
		if regex, err := compile(text[:i]); err == nil {
			return pair{pattern: text[:i], regex: regex}, text[i+1:], nil
		}
	}
	const unpaired = "segments come in pairs (rule 2), but "
	if text == "" {
		return p, "", refuse(BadSegments, unpaired+"the closing semicolon starts a pattern that has no replacement")
	}
	if _, err := compile(text); err == nil {
		return p, "", refuse(BadSegments, unpaired+"the pattern %s has no replacement", quote(text))
	}
	first, _, _ := strings.Cut(text, ";")
	_, err := compile(first)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		err = fmt.Errorf(fault.Code.String(), fault.Args...)
	}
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

func compile(pattern string) (*regexp2.Regexp, error) {
	const stack = 8 << 20 // words: enough to repeat a group over the longest text
	return regexp2.Compile(respell(pattern), regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(stack))
}

// respell writes those of Perl's forms that regexp2 refuses or misreads in forms that it knows.
func respell(pattern string) string {
	var b strings.Builder
	for inClass := false; pattern != ""; {
		size, spelling := 1, ""
		switch {
		case strings.HasPrefix(pattern, `\Q`):
			quoted, _, _ := strings.Cut(pattern, `\E`)
			size = len(quoted)
		case strings.HasPrefix(pattern, `\_`):
			size, spelling = 2, "_"
		case pattern[0] == '\\':
			size = min(2, len(pattern))
		case inClass && strings.HasPrefix(pattern, "[:"):
			class, _, closed := strings.Cut(pattern[2:], ":]")
			if members := posixClass(class); closed && members != "" {
				size, spelling = len("[::]")+len(class), members
			}
		case inClass:
			inClass = pattern[0] != ']'
		case pattern[0] == '[':
			// A ] that comes first is a member.
			inClass, size = true, len(pattern)-len(strings.TrimPrefix(strings.TrimPrefix(pattern[1:], "^"), "]"))
		case strings.HasPrefix(pattern, "(?P<"):
			size, spelling = len("(?P<"), "(?<"
		}
		if spelling == "" {
			spelling = pattern[:size]
		}
		b.WriteString(spelling)
		pattern = pattern[size:]
	}
	return b.String()
}

// posixClass returns the members of a class such as [:alpha:], or "".
func posixClass(class string) string {
	return map[string]string{
		"alpha": `A-Za-z`, "digit": `0-9`, "alnum": `0-9A-Za-z`, "upper": `A-Z`, "lower": `a-z`,
		"xdigit": `0-9A-Fa-f`, "word": `_0-9A-Za-z`, "space": ` \t-\r`, "blank": ` \t`, "ascii": `\x00-\x7f`,
		"punct": `!-/:-@\x5b-\x60{-~`, "graph": `!-~`, "print": ` -~`, "cntrl": `\x7f\x00-\x1f`,
	}[class]
}
