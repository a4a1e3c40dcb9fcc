package compare

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// Tests are a folder of configurations, and what their outputs are meant to be.
type Tests struct {
	All    []*Test // in the order of their numbers
	folder string
	check  Check
}

// A Test is one configuration.
type Test struct {
	Number   string
	Config   string // its path
	Warnings grammar.Errors
	Err      error // why it cannot be played

	config  *assignment.Config
	digests map[string]uint64 // of its output, by the text of a reading
}

// ReadTests reads the configurations in a folder.
func (c Check) ReadTests(folder string) (*Tests, error) {
	files, _, err := list(folder)
	if err != nil {
		return nil, err
	}
	files = preferring(slices.DeleteFunc(files, hasNoNumber), looksLikeConfig)
	if len(files) == 0 {
		return nil, fmt.Errorf("no file in %s has a number in its name, as 12.cfg and input12.txt do", folder)
	}
	numbers, paths := numbersOf(files, func(string) bool { return true }), map[string][]string{}
	for _, path := range files {
		last := numbers[path][len(numbers[path])-1]
		paths[last] = append(paths[last], path)
	}
	t := &Tests{folder: folder, check: c}
	for _, number := range slices.SortedFunc(maps.Keys(paths), byValue) {
		test := &Test{Number: number, Config: paths[number][0], digests: map[string]uint64{}}
		if len(paths[number]) > 1 {
			test.Err = fmt.Errorf("%s have the same number; name the configuration %s.cfg", prose.And(paths[number]), number)
		} else if src, err := grammar.ReadFile(test.Config); err != nil {
			test.Err = err
		} else {
			test.config, test.Warnings, test.Err = assignment.Parse(src)
		}
		t.All = append(t.All, test)
	}
	return t, nil
}

// A Suite is the tests, compared with one folder of outputs.
type Suite struct {
	Cases []Case
	// Strays are the numbered outputs for which there is no configuration, or all of a student's files if none is an output.
	Strays []string
	tests  *Tests
	groups []*group
}

// A Case is one test and its output.
type Case struct {
	*Test
	Output  string   // the path, or "" if there is none
	Finding *Finding // or nil
	Err     error    // why they could not be compared
}

// A Status is how a case came out.
type Status string

// The statuses.
const (
	Same        Status = "same"
	LayoutOnly  Status = "layout"
	Different   Status = "different"
	Missing     Status = "missing"
	NotCompared Status = "not-compared"
)

// Status returns how the case came out.
func (c *Case) Status() Status {
	switch {
	case c.Err != nil:
		return NotCompared
	case c.Output == "":
		return Missing
	case c.Finding == nil:
		return Same
	case c.Finding.Logic == nil:
		return LayoutOnly
	}
	return Different
}

// count returns how many cases have one of some statuses.
func (s *Suite) count(statuses ...Status) (n int) {
	for i := range s.Cases {
		if slices.Contains(statuses, s.Cases[i].Status()) {
			n++
		}
	}
	return n
}

// outputs returns for how many tests the folder has a file.
func (s *Suite) outputs() (n int) {
	for _, one := range s.Cases {
		if one.Test.Err == nil && one.Status() != Missing {
			n++
		}
	}
	return n
}

// compare compares each output that has been paired, and finds the causes.
func (s *Suite) compare(ctx context.Context) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(s.Cases) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if one := &s.Cases[i]; one.Output != "" {
					one.Finding, one.Err = one.compare(s.tests.check)
				}
			}
		})
	}
	workers.Wait()
	s.findCauses(ctx)
	return context.Cause(ctx)
}

func (c *Case) compare(check Check) (*Finding, error) {
	output, err := grammar.ReadFile(c.Output)
	if err != nil {
		return nil, err
	}
	f, err := check.Against(c.config, output.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Config, err)
	}
	return f, nil
}

// Report lists each cause with its cases and one example, and then sums up.
func (s *Suite) Report() string {
	var b strings.Builder
	for _, g := range s.groups {
		g.write(&b)
	}
	b.WriteString(passedOver(s.Strays, "no configuration"))
	fmt.Fprintf(&b, "%s: %s the same", prose.Count(len(s.Cases), "case"), prose.Number(s.count(Same)))
	note := func(what string, statuses ...Status) {
		if n := s.count(statuses...); n > 0 {
			fmt.Fprintf(&b, ", %s %s", prose.Number(n), what)
		}
	}
	note("the same but for layout", LayoutOnly)
	note("different", Different, Missing)
	note("not compared", NotCompared)
	b.WriteString("\n")
	if len(s.groups) > 0 {
		b.WriteString("For the whole story of one case, give its two files in place of the folders.\n")
	}
	return b.String()
}

// passedOver says in a line which files were not looked at, and what they lack.
func passedOver(paths []string, lack string) string {
	switch len(paths) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Passed over %s, which has %s.\n", visible(paths[0]), lack)
	}
	return fmt.Sprintf("Passed over %s with %s, such as %s.\n", prose.Count(len(paths), "file"), lack, visible(paths[0]))
}

// write shows the group's numbers, and the case that fails soonest, which is the easiest to debug.
func (g *group) write(b *strings.Builder) {
	const mostNumbers = 12
	numbers := g.numbers()
	count := len(numbers)
	if count > mostNumbers {
		numbers = append(numbers[:mostNumbers], prose.Number(count-mostNumbers)+" more")
	}
	fmt.Fprintf(b, "%s: %s\n  %s\n", prose.Count(count, "case"), g.Cause, prose.And(numbers))
	if g.failures[0].Difference != nil {
		soonest := slices.MinFunc(g.failures, func(a, b failure) int { return a.line - b.line })
		fmt.Fprintf(b, "  %s\n", soonest.headline(visible(soonest.of.Output)))
	}
	b.WriteString("\n")
}
