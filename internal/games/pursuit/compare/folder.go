package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/games/pursuit/assignment"
)

// A Suite is a folder of configurations, compared with a folder of outputs.
type Suite struct {
	Cases []Case // in the order of their numbers
	// Strays are the numbered outputs for which there is no configuration.
	Strays []string
}

// A Case is one number's configuration and output.
type Case struct {
	Number         string
	Config, Output string      // the paths; Output is "" if there is none
	Difference     *Difference // or nil
	Err            error       // why they could not be compared
}

// Fails reports whether the output differs or is missing.
func (c *Case) Fails() bool { return c.Err == nil && (c.Difference != nil || c.Output == "") }

// Folders compares each configuration in one folder with the output of the same number in another, which may be the same.
func (c Check) Folders(ctx context.Context, configs, outputs string) (*Suite, error) {
	suite, err := pair(configs, outputs)
	if err != nil {
		return nil, err
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(suite.Cases) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if one := &suite.Cases[i]; one.Err == nil && one.Output != "" {
					one.Difference, one.Err = c.files(one.Config, one.Output)
				}
			}
		})
	}
	workers.Wait()
	return suite, context.Cause(ctx)
}

func (c Check) files(configPath, outputPath string) (*Difference, error) {
	src, err := grammar.ReadFile(configPath)
	if err != nil {
		return nil, err
	}
	config, _, err := assignment.Parse(src)
	if err != nil {
		return nil, err
	}
	output, err := grammar.ReadFile(outputPath)
	if err != nil {
		return nil, err
	}
	d, err := c.Against(config, output.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", configPath, err)
	}
	return d, nil
}

// pair finds the cases. Where a folder has both kinds of file, their names tell which is the configuration.
func pair(configs, outputs string) (*Suite, error) {
	inputs, err := numberedFiles(configs)
	if err != nil {
		return nil, err
	}
	theirs, err := numberedFiles(outputs)
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 {
		return nil, fmt.Errorf("no file in %s has a number in its name, as 12.cfg and input12.txt do", configs)
	}
	keepOnly(inputs, looksLikeConfig)
	keepOnly(theirs, func(path string) bool { return !looksLikeConfig(path) })
	suite, together := &Suite{}, safefile.Same(configs, outputs)
	for _, number := range slices.SortedFunc(maps.Keys(inputs), byValue) {
		one := Case{Number: number, Config: inputs[number][0]}
		candidates := slices.DeleteFunc(theirs[number], func(path string) bool {
			return together && filepath.Base(path) == filepath.Base(one.Config)
		})
		delete(theirs, number)
		switch {
		case len(inputs[number]) > 1:
			one.Err = fmt.Errorf("%s have the same number; name the configuration %s.cfg", prose.And(inputs[number]), number)
		case len(candidates) > 1:
			one.Err = fmt.Errorf("%s have the same number; keep only one output for it in that folder", prose.And(candidates))
		case len(candidates) == 1:
			one.Output = candidates[0]
		}
		suite.Cases = append(suite.Cases, one)
	}
	for _, number := range slices.SortedFunc(maps.Keys(theirs), byValue) {
		suite.Strays = append(suite.Strays, theirs[number]...)
	}
	if !slices.ContainsFunc(suite.Cases, func(c Case) bool { return c.Output != "" || c.Err != nil }) {
		return nil, fmt.Errorf("no output in %s has the number of a configuration in %s", outputs, configs)
	}
	return suite, nil
}

// numberedFiles returns a folder's files by the last number in their names. Hidden files and folders are passed over.
func numberedFiles(folder string) (map[string][]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, safefile.Unreadable(folder, err)
	}
	files := map[string][]string{}
	for _, entry := range entries {
		number := lastNumber(entry.Name())
		if number != "" && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			files[number] = append(files[number], safefile.Join(folder, entry.Name()))
		}
	}
	return files, nil
}

// lastNumber returns the last run of digits in a name, without its leading zeros, or "".
func lastNumber(name string) string {
	const digits = "0123456789"
	name = name[:strings.LastIndexAny(name, digits)+1]
	number := name[len(strings.TrimRight(name, digits)):]
	for len(number) > 1 && number[0] == '0' {
		number = number[1:]
	}
	return number
}

// byValue orders numbers of any length.
func byValue(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// keepOnly removes the unwanted files, unless that would leave none at all.
func keepOnly(files map[string][]string, wanted func(path string) bool) {
	kept := map[string][]string{}
	for number, paths := range files {
		for _, path := range paths {
			if wanted(path) {
				kept[number] = append(kept[number], path)
			}
		}
	}
	if len(kept) > 0 {
		clear(files)
		maps.Copy(files, kept)
	}
}

var letters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z]+`) })

// looksLikeConfig reports whether a file's name marks it as a configuration, as those of 12.cfg and input12.txt do.
func looksLikeConfig(path string) (marked bool) {
	for _, word := range letters().FindAllString(strings.ToLower(filepath.Base(path)), -1) {
		switch word {
		case "cfg", "conf", "config", "in", "inp", "input":
			marked = true
		case "out", "output", "expect", "expected", "result":
			return false
		}
	}
	return marked
}

// A group is the failing cases that have one cause.
type group struct {
	cause string
	cases []*Case
}

// groups sorts the failures by cause, the largest group first.
//
// One failure may have several possible causes, such as a fight and the item used after it.
// A bug shows up in all of its failures, while the bystanders vary. So the cause that most
// of the failures share takes them all, and the same is then done with the rest.
func (s *Suite) groups() (groups []group) {
	var failing []*Case
	causes := map[*Case][]string{}
	for i := range s.Cases {
		if one := &s.Cases[i]; one.Fails() {
			failing, causes[one] = append(failing, one), []string{"there is no output"}
			if one.Difference != nil {
				causes[one] = one.Difference.causes()
			}
		}
	}
	for len(failing) > 0 {
		votes, inOrder := map[string]int{}, []string{}
		for _, one := range failing {
			for _, cause := range causes[one] {
				if votes[cause] == 0 {
					inOrder = append(inOrder, cause)
				}
				votes[cause]++
			}
		}
		g := group{cause: slices.MaxFunc(inOrder, func(a, b string) int { return votes[a] - votes[b] })}
		var others []*Case
		for _, one := range failing {
			if slices.Contains(causes[one], g.cause) {
				g.cases = append(g.cases, one)
			} else {
				others = append(others, one)
			}
		}
		groups, failing = append(groups, g), others
	}
	return groups
}

// Report lists each cause with its cases and one example, and then sums up.
func (s *Suite) Report() string {
	var b strings.Builder
	failures, errors := 0, 0
	for _, g := range s.groups() {
		g.write(&b)
		failures += len(g.cases)
	}
	for _, one := range s.Cases {
		if one.Err != nil {
			errors++
		}
	}
	if len(s.Strays) == 1 {
		fmt.Fprintf(&b, "Passed over %s, which has no configuration.\n", visible(s.Strays[0]))
	} else if len(s.Strays) > 1 {
		fmt.Fprintf(&b, "Passed over %s with no configuration, such as %s.\n", prose.Count(len(s.Strays), "output"), visible(s.Strays[0]))
	}
	fmt.Fprintf(&b, "%s: %s the same", prose.Count(len(s.Cases), "case"), prose.Number(len(s.Cases)-failures-errors))
	if failures > 0 {
		fmt.Fprintf(&b, ", %s different", prose.Number(failures))
	}
	if errors > 0 {
		fmt.Fprintf(&b, ", %s not compared", prose.Number(errors))
	}
	b.WriteString("\n")
	if failures > 0 {
		b.WriteString("For the whole story of one case, give its two files in place of the folders.\n")
	}
	return b.String()
}

// write shows the group's numbers, and the case that fails soonest, which is the easiest to debug.
func (g group) write(b *strings.Builder) {
	const mostNumbers = 12
	var numbers []string
	for _, one := range g.cases[:min(len(g.cases), mostNumbers)] {
		numbers = append(numbers, one.Number)
	}
	if more := len(g.cases) - mostNumbers; more > 0 {
		numbers = append(numbers, prose.Number(more)+" more")
	}
	fmt.Fprintf(b, "%s: %s\n  %s\n", prose.Count(len(g.cases), "case"), g.cause, prose.And(numbers))
	if g.cases[0].Difference != nil {
		soonest := slices.MinFunc(g.cases, func(a, b *Case) int { return a.Difference.line - b.Difference.line })
		fmt.Fprintf(b, "  %s\n", soonest.Difference.headline(visible(soonest.Output)))
	}
	b.WriteString("\n")
}
