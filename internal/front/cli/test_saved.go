package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/latch/latch/internal/base/safefile"
	"github.com/latch/latch/internal/report/outcome"
)

// savedPath returns where a script's outcome is saved: a.outcome.json for a.latch, and lv.1.outcome.json
// for lv.1. An outcome of lv.1 that is stored as lv.outcome.json stays there.
func savedPath(script string) string {
	stem := stemOf(script)
	short, long := stem+outcomeSuffix, script+outcomeSuffix
	if isScript(script) || !exists(long) && exists(short) && !exists(stem+scriptSuffix) && !isAnothers(short, script) {
		return short
	}
	return long
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// exists counts a broken link too, so that it is reported.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// isAnothers reports whether the steps of a saved outcome are not from a script, but from another with the same stem.
func isAnothers(file, script string) bool {
	saved, err := readSaved(file)
	if err != nil {
		return false // reading it for the test says why
	}
	var files []string
	for _, s := range saved.Scenarios {
		files = append(files, s.Files...)
	}
	own := filepath.Base(script)
	return !slices.Contains(files, own) && slices.ContainsFunc(files, func(other string) bool { return stemOf(other) == stemOf(own) })
}

func readSaved(file string) (*outcome.Outcome, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, safefile.Unreadable(file, err)
	}
	defer f.Close()
	return outcome.Read(file, f)
}

// checkSavedApart returns an error if two scripts would save their outcomes in one file, as a and a.latch would.
func checkSavedApart(scripts []string) error {
	owners := map[string]string{}
	for _, script := range scripts {
		file := savedPath(script)
		place := safefile.Real(placeOf(file))
		other, taken := owners[place]
		if !taken && !isScript(script) {
			other, taken = script+scriptSuffix, exists(script+scriptSuffix)
		}
		if taken && safefile.Real(other) != safefile.Real(script) {
			return fmt.Errorf("--update would save the outcomes of both %s and %s as %s; rename one", other, script, file)
		}
		owners[place] = script
	}
	return nil
}
