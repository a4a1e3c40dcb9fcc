package stonecutter

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

// builtIn is the [rewriter] for the default flavour. It needs no interpreter.
type builtIn struct{}

func (builtIn) check(pattern string) error {
	_, err := compile(pattern)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf(fault.Code.String(), fault.Args...)
	}
	return err
}

// A search cannot be interrupted, so if the context ends it is left to reach its limit.
func (builtIn) apply(ctx context.Context, p pair, text string, limit time.Duration) (rewriting, error) {
	regex, err := compile(p.pattern)
	if err != nil {
		return rewriting{}, err
	}
	var r rewriting
	began, done := time.Now(), make(chan struct{})
	go func() {
		defer close(done)
		r, err = replaceAll(regex, p.unescaped(), text, began.Add(limit))
	}()
	select {
	case <-done:
		r.took = time.Since(began)
		return r, err
	case <-ctx.Done():
		return rewriting{}, context.Cause(ctx)
	}
}

// replaceAll replaces every match. It does not use regexp2's Replace, which can
// neither say what it changed nor be stopped when the text grows too large.
func replaceAll(regex *regexp2.Regexp, replacement, text string, deadline time.Time) (r rewriting, err error) {
	runes := []rune(text)
	offsets := make([]int32, 0, len(runes)+1) // of each rune, in bytes
	for i := range text {
		offsets = append(offsets, int32(i))
	}
	offsets = append(offsets, int32(len(text)))

	pieces, copied := parseReplacement(replacement, regex), 0
	regex.MatchTimeout = max(time.Until(deadline), 0) // for each search
	searchErr := regex.FindRunesMatches(runes, 0, func(m regexp2.MatchView) bool {
		group := func(n int) Span {
			at, length, _ := m.GroupRange(n)
			return Span{int(offsets[at]), int(offsets[at+length])}
		}
		match := group(0)
		r.text = append(r.text, text[copied:match.Start]...)
		r.replace(text, pieces, group)
		copied = match.End
		if len(r.text) > maxProgram {
			err = errTooLarge
		} else if time.Now().After(deadline) {
			err = errTooSlow
		}
		return err == nil
	})
	r.text = append(r.text, text[copied:]...)
	if err == nil && len(r.text) > maxProgram {
		err = errTooLarge
	}
	switch {
	case err != nil || searchErr == nil:
		return r, err
	case errors.Is(searchErr, regexp2.ErrMatchTimeout):
		return r, errTooSlow
	}
	return r, errTooDeep
}

// replace adds what one match becomes, and marks how that differs from the match.
func (r *rewriting) replace(text string, pieces []piece, group func(int) Span) {
	match, start := group(0), len(r.text)
	var carried []carry
	for _, piece := range pieces {
		part := piece.text
		switch piece.group {
		case literal:
		case before:
			part = text[:match.Start]
		case after:
			part = text[match.End:]
		default:
			g := group(piece.group)
			part = text[g.Start:g.End]
			if part != "" && match.Start <= g.Start && g.End <= match.End {
				carried = append(carried, carry{g, Span{len(r.text), len(r.text) + len(part)}})
			}
		}
		r.text = append(r.text, part...)
	}
	r.noteMatch(text[match.Start:match.End], start, carried)
}

// A piece is part of a replacement: a group of the match, or one of the things below.
type piece struct {
	group int
	text  string
}

const (
	literal = -1 - iota // the piece's own text
	before              // all that comes before the match
	after               // all that comes after it
)

func parseReplacement(replacement string, regex *regexp2.Regexp) (pieces []piece) {
	for rest := replacement; ; {
		text, reference, found := strings.Cut(rest, "$")
		pieces = append(pieces, piece{literal, text})
		if !found {
			return pieces
		}
		p, size := parseReference(reference, regex)
		pieces, rest = append(pieces, p), reference[size:]
	}
}

// parseReference reads what follows a $. A $ that refers to nothing stands for
// itself, as the programs of several languages are full of them.
func parseReference(text string, regex *regexp2.Regexp) (p piece, size int) {
	dollar := piece{literal, "$"}
	label := text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
	size = len(label)
	switch text[:min(1, len(text))] {
	case "$":
		return dollar, 1
	case "&":
		return piece{group: 0}, 1
	case "`":
		return piece{group: before}, 1
	case "'":
		return piece{group: after}, 1
	case "{":
		if end := strings.IndexByte(text, '}'); end > 0 {
			label, size = text[1:end], end+1
		}
	}
	if n, err := strconv.Atoi(label); err == nil && slices.Contains(regex.GetGroupNumbers(), n) {
		return piece{group: n}, size
	}
	if n := regex.GroupNumberFromName(label); label != "" && n >= 0 {
		return piece{group: n}, size
	}
	return dollar, 0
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
