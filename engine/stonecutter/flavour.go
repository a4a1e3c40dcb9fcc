package stonecutter

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/latch/latch/engine/stonecutter/internal/scratch"
	"github.com/latch/latch/internal/base/prose"
)

// A Flavour says whose regexes an entry is written in, by rule 7.
type Flavour string

// The flavours. All but the default are run by that language's own interpreter.
const (
	DefaultFlavour Flavour = "default" // .NET's, as the regexp2 library has it, with a few of Perl's forms
	Perl           Flavour = "perl"
	Python         Flavour = "python"
	Ruby           Flavour = "ruby"
)

// A rewriter knows one flavour's regexes.
type rewriter interface {
	// check says why a pattern is no valid regex, or returns nil.
	check(pattern string) error
	// apply replaces every match, within a time limit. The errors that are the
	// pair's fault are errTooLarge, errTooSlow, errTooDeep and a rejection.
	apply(ctx context.Context, p pair, text string, limit time.Duration) (rewriting, error)
}

// A rejection is an interpreter's reason for not applying a pair, such as a reference to a group that it lacks.
type rejection string

func (r rejection) Error() string { return string(r) }

// findFlavour returns the interpreter that runs a flavour's regexes, or nil for the default.
func findFlavour(ctx context.Context, flavour Flavour, limits timeLimits) (*interpreter, error) {
	if flavour == DefaultFlavour {
		return nil, nil
	}
	if !slices.Contains([]Flavour{Perl, Python, Ruby}, flavour) {
		return nil, fmt.Errorf("there is no regex flavour %q", flavour)
	}
	all := Builtins()
	in := &interpreter{Language: all[slices.IndexFunc(all, func(l Language) bool { return l.Name == string(flavour) })], limits: limits}
	if err := in.find(ctx); err != nil {
		return nil, cmp.Or(context.Cause(ctx), error(MissingError{{-1, fmt.Sprintf("cannot use %s's regexes: %v", flavour, err)}}))
	}
	return in, nil
}

//go:embed flavours
var scripts embed.FS

// A delegate is a [rewriter] for one output. It has an interpreter do the work, by a script in the folder flavours.
//
// Patterns never become part of a script. They reach it in a file of fields, and it prints
// fields in reply. The file's first character separates the fields, and is in none of them.
//
//	given                                  printed
//	check PATTERN…                         for each, why it is no regex, or an empty field
//	apply LIMIT PATTERN REPLACEMENT TEXT   done KEPT OLD NEW KEPT OLD NEW … KEPT
//	                                       error REASON
//	                                       too-large, once the NEW texts together pass the limit
//
// OLD is a match, NEW is what replaces it, and KEPT is the text between two matches.
type delegate struct {
	*interpreter
	faults map[string]string // by pattern
	// startUp is the time that it is given to start, beyond the time for the regexes.
	startUp time.Duration
}

// newDelegate has the interpreter check, in one run, every part of the output that could be a pattern.
func newDelegate(ctx context.Context, in *interpreter, output string) (*delegate, error) {
	d := &delegate{interpreter: in, faults: map[string]string{}}
	var patterns []string
	segments := strings.Split(output, ";")
	for from := range segments {
		for to := from + 1; to <= len(segments); to++ {
			patterns = append(patterns, strings.Join(segments[from:to], ";"))
		}
	}
	slices.Sort(patterns)
	patterns = slices.Compact(patterns)
	began := time.Now()
	faults, err := d.ask(ctx, in.limits.Compile, "check", patterns...)
	if err == nil && len(faults) != len(patterns) {
		err = errGarbled
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("cannot use %s's regexes: %v", in.Name, err))
	}
	d.startUp = 2 * time.Since(began) // twice, as a busy computer's times vary
	for i, pattern := range patterns {
		d.faults[pattern] = faults[i]
	}
	return d, nil
}

var errGarbled = errors.New("its reply cannot be read")

func (d *delegate) check(pattern string) error {
	if fault := d.faults[pattern]; fault != "" {
		return rejection(oneLine(fault))
	}
	return nil
}

func (d *delegate) apply(ctx context.Context, p pair, text string, limit time.Duration) (r rewriting, err error) {
	began := time.Now()
	fields, err := d.ask(ctx, limit+d.startUp, "apply", strconv.Itoa(maxProgram), p.pattern, p.unescaped(), text)
	switch {
	case err != nil:
		return r, err
	case fields[0] == "too-large":
		return r, errTooLarge
	case fields[0] == "error" && len(fields) == 2:
		return r, rejection(oneLine(fields[1]))
	case fields[0] != "done" || len(fields)%3 != 2:
		return r, fmt.Errorf("cannot use %s's regexes: %w", d.Name, errGarbled)
	}
	r.took = max(time.Since(began)-d.startUp, 0)
	r.text = append(r.text, fields[1]...)
	for match := range slices.Chunk(fields[2:], 3) {
		start := len(r.text)
		r.text = append(r.text, match[1]...)
		r.noteMatch(match[0], start, nil)
		r.text = append(r.text, match[2]...)
	}
	if len(r.text) > maxProgram {
		return r, errTooLarge
	}
	return r, nil
}

// ask gives the script a job, and returns the fields of its reply.
func (d *delegate) ask(ctx context.Context, limit time.Duration, job string, fields ...string) (reply []string, err error) {
	// The longest reply has two matches at each byte of a full text, and three separators for each.
	const longestReply = 32 * maxProgram
	mark := unusedCharacter(fields)
	var result scratch.Result
	err = inFolder(func(folder scratch.Folder) error {
		name := "rewrite" + d.Extension
		script, err := scripts.ReadFile("flavours/" + name)
		input := mark + job + mark + strings.Join(fields, mark)
		err = cmp.Or(err, os.WriteFile(folder.Path(name), script, 0o600), os.WriteFile(folder.Path("input"), []byte(input), 0o600))
		if err != nil {
			return err
		}
		run := d.job([]string{folder.Path(name), folder.Path("input")}, limit)
		run.Output = longestReply
		result, err = folder.Run(ctx, run)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case result.End == scratch.TimedOut:
		return nil, errTooSlow
	case result.End == scratch.Flooded:
		return nil, errTooLarge
	case result.End == scratch.Failed:
		return nil, rejection(oneLine(cmp.Or(summary(result.Stderr), result.Status)))
	case !utf8.ValidString(result.Stdout):
		return nil, rejection("the result is not UTF-8")
	}
	return strings.Split(result.Stdout, mark), nil
}

// unusedCharacter returns a character that is in none of the texts.
func unusedCharacter(texts []string) string {
	const first = '\uE000' // for private use; more characters follow it than a program can hold
	used := map[rune]bool{}
	for _, text := range texts {
		for _, r := range text {
			if r >= first {
				used[r] = true
			}
		}
	}
	r := first
	for used[r] {
		r++
	}
	return string(r)
}

func oneLine(message string) string { return visible(prose.Clip(strings.TrimSpace(message), 160)) }

// referenceHint points out a replacement that refers to a group as another flavour would, or returns "".
func (f Flavour) referenceHint(s Stage) string {
	own, foreign := "$", `\`
	if f == Python || f == Ruby {
		own, foreign = foreign, own
	}
	for group := 1; group <= min(strings.Count(s.Pattern, "(")-strings.Count(s.Pattern, `\(`), 9) && s.Matches > 0; group++ {
		if n := strconv.Itoa(group); strings.Contains(s.Replacement, foreign+n) && !strings.Contains(s.Replacement, own+n) {
			return fmt.Sprintf("%s is plain text here; for group %s, write %s", quote(foreign+n), n, quote(own+n))
		}
	}
	return ""
}
