package compare

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
)

// list returns the paths of a folder's files and of its folders, but not of hidden ones.
func list(folder string) (files, folders []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" {
			continue
		}
		path := safefile.Join(folder, entry.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folders = append(folders, path)
		} else {
			files = append(files, path)
		}
	}
	return files, folders, safefile.Unreadable(folder, err)
}

var (
	digits     = pattern(`\d+`)
	words      = pattern(`[a-z]+`)
	copyMark   = pattern(`(?i)\s*\(\d+\)|\bcopy \d+`) // as in "output1 (2).txt"
	otherKind  = pattern(`(?i)(\.(c|cc|cpp|h|hpp|o|obj|exe|py|java|class|pdf|docx?|xlsx?|png|jpe?g|zip|rar|7z|gz|bak)|~)$`)
	testNumber = pattern(`(?i)(?:put|out|test|case|result)[ _-]*0*(\d+)`)
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// numbersOf returns for each file the numbers in its name that may be its test's. A student's own number and a
// copy's are told from that, as they stay the same from file to file, are no test's, or follow no word like "output".
func numbersOf(paths []string, isTest func(number string) bool) map[string][]string {
	type place struct {
		shape string // the name without its numbers
		index int
	}
	shapes, all := map[string]string{}, map[string][]string{}
	first, varies := map[place]string{}, map[place]bool{}
	for _, path := range paths {
		name := filepath.Base(path)
		if original := copyMark().ReplaceAllString(name, ""); digits().MatchString(original) {
			name = original
		}
		shapes[path] = digits().ReplaceAllString(name, "0")
		for i, number := range digits().FindAllString(name, -1) {
			number, at := cmp.Or(strings.TrimLeft(number, "0"), "0"), place{shapes[path], i}
			all[path], first[at] = append(all[path], number), cmp.Or(first[at], number)
			varies[at] = varies[at] || number != first[at]
		}
	}
	for path, numbers := range all {
		var varying []string
		for i, number := range numbers {
			if varies[place{shapes[path], i}] {
				varying = append(varying, number)
			}
		}
		if varying != nil {
			numbers = varying
		}
		numbers = preferring(numbers, isTest)
		if marked := testNumber().FindStringSubmatch(filepath.Base(path)); marked != nil {
			numbers = preferring(numbers, func(number string) bool { return number == marked[1] })
		}
		all[path] = slices.Compact(numbers)
	}
	return all
}

// preferring returns those that are wanted, or all if none is.
func preferring(all []string, wanted func(string) bool) []string {
	if !slices.ContainsFunc(all, wanted) {
		return all
	}
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return !wanted(one) })
}

func hasNoNumber(path string) bool { return !digits().MatchString(filepath.Base(path)) }

// mayBeOutput reports whether a file's name has a number, and is not that of a program, a report, an archive or a backup.
func mayBeOutput(path string) bool { return !hasNoNumber(path) && !otherKind().MatchString(path) }

// findOutputs pairs a student's files with the tests. They may be a few folders down, beside the rest of a project.
// Those nearest the top are taken, unless there are far more further down.
func (t *Tests) findOutputs(folder string) *Suite {
	const deepest = 4
	var levels [][]string
	var unreadable error
	for folders := []string{folder}; len(levels) <= deepest; {
		var files, below []string
		for _, path := range folders {
			moreFiles, moreFolders, err := list(path)
			files, below, unreadable = append(files, moreFiles...), append(below, moreFolders...), cmp.Or(unreadable, err)
		}
		levels, folders = append(levels, files), below
	}
	isConfig := func(path string) bool { return namesConfig(strings.TrimPrefix(path, folder)) }
	all := slices.Concat(levels...)
	hasOthers := slices.ContainsFunc(all, func(path string) bool { return mayBeOutput(path) && !isConfig(path) })
	var suite *Suite
	for _, files := range levels {
		if hasOthers {
			files = slices.DeleteFunc(files, isConfig)
		}
		if here := t.pair(folder, files); suite == nil || here.outputs() > 2*suite.outputs() {
			suite = here
		}
	}
	if suite.outputs() == 0 {
		suite.Strays = all
		for i := range suite.Cases {
			suite.Cases[i].Err = cmp.Or(suite.Cases[i].Err, unreadable)
		}
	}
	return suite
}

// sameText reports whether some files are copies of each other.
func sameText(paths []string) bool {
	texts := map[string]bool{}
	for _, path := range paths {
		src, err := grammar.ReadFile(path)
		if err != nil {
			return false
		}
		texts[src.Text] = true
	}
	return len(texts) == 1
}

// pair finds each test's output among a folder's files. Where a folder has both kinds of file, their names tell which is which.
func (t *Tests) pair(folder string, files []string) *Suite {
	together := safefile.Same(t.folder, folder)
	files = slices.DeleteFunc(slices.Clone(files), func(path string) bool { return !mayBeOutput(path) })
	files = preferring(files, func(path string) bool { return !looksLikeConfig(path) })
	isTest := func(number string) bool {
		_, found := slices.BinarySearchFunc(t.All, number, func(one *Test, number string) int { return byValue(one.Number, number) })
		return found
	}
	suite, numbers, outputs := &Suite{tests: t}, numbersOf(files, isTest), map[string][]string{}
	for _, path := range files {
		if !isTest(numbers[path][0]) {
			suite.Strays = append(suite.Strays, path)
		}
		for _, number := range numbers[path] {
			outputs[number] = append(outputs[number], path)
		}
	}
	for _, test := range t.All {
		one := Case{Test: test, Err: test.Err}
		candidates := slices.DeleteFunc(outputs[test.Number], func(path string) bool {
			return together && filepath.Base(path) == filepath.Base(test.Config)
		})
		switch candidates = preferring(candidates, func(path string) bool { return len(numbers[path]) == 1 }); {
		case one.Err != nil || len(candidates) == 0:
		case len(numbers[candidates[0]]) > 1:
			one.Err = fmt.Errorf("%s may be the output of test %s; leave one number in its name", candidates[0], prose.Or(numbers[candidates[0]]))
		case len(candidates) > 1 && !sameText(candidates):
			one.Err = fmt.Errorf("%s have the same number; keep only one output for it", prose.And(candidates))
		default:
			one.Output = candidates[0]
		}
		suite.Cases = append(suite.Cases, one)
	}
	return suite
}

// byValue orders numbers of any length.
func byValue(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// looksLikeConfig reports whether a file's name marks it as a configuration, as those of 12.cfg and input12.txt do.
func looksLikeConfig(path string) bool { return namesConfig(filepath.Base(path)) }

func namesConfig(name string) (marked bool) {
	for _, word := range words().FindAllString(strings.ToLower(name), -1) {
		switch word {
		case "cfg", "conf", "config", "in", "inp", "input", "inputs":
			marked = true
		case "out", "output", "outputs", "expect", "expected", "result":
			return false
		}
	}
	return marked
}
