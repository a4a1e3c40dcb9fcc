package cli

import (
	"cmp"

	"github.com/latch/latch/internal/games/pursuit/compare"
)

// A tally reports the first few errors of a folder, each once, and keeps the worst result.
// Two folders in the wrong order would give an error for every file.
type tally struct {
	worst
	reported map[string]bool
}

func (a *app) reportOnce(t *tally, err error) {
	const mostErrors = 20
	if len(t.reported) < mostErrors && !t.reported[err.Error()] {
		t.reported[err.Error()] = true
		a.report(err)
	}
}

// pursuitFolder says what a folder of tests leaves untried or, with --against, grades outputs by it.
func (a *app) pursuitFolder(f *pursuitFlags, folder string) error {
	tests, err := f.check.ReadTests(folder)
	if err != nil {
		return err
	}
	result := &tally{reported: map[string]bool{}}
	for _, test := range tests.All {
		if result.note(test.Err); test.Err != nil {
			a.reportOnce(result, test.Err)
		}
	}
	for _, test := range tests.All {
		if len(test.Warnings) > 0 {
			a.reportOnce(result, test.Warnings)
		}
	}
	if f.theirs != "" {
		return cmp.Or(a.grade(f, tests, result), result.err())
	}
	coverage, err := tests.Coverage(a.guard.ctx)
	if err != nil {
		return err
	}
	if f.json {
		a.printJSON(coverage)
	} else {
		a.printf("%s", coverage.Report())
		if len(coverage.Untried) > 0 && !f.trace {
			a.printf("\nThis kind of output hides HP, EXP and bags. The same tests may catch more with --trace.\n")
		}
	}
	result.note(answer(len(coverage.Untried) == 0))
	return result.err()
}

func (a *app) grade(f *pursuitFlags, tests *compare.Tests, result *tally) error {
	class, err := tests.Grade(a.guard.ctx, f.theirs)
	if err != nil {
		return err
	}
	for _, student := range class.Students {
		for _, one := range student.Cases {
			result.note(cmp.Or(one.Err, answer(one.Status() == compare.Same)))
			if one.Err != nil {
				a.reportOnce(result, one.Err)
			}
		}
	}
	switch {
	case f.csv:
		return class.WriteCSV(a.out)
	case class.Alone && !f.json:
		a.printf("%s", class.Students[0].Report())
		return nil
	}
	coverage, err := tests.Coverage(a.guard.ctx)
	switch {
	case err != nil:
	case f.json:
		a.printJSON(struct {
			compare.Coverage
			Students []compare.Grade `json:"students"`
		}{coverage, class.Grades()})
	default:
		a.printf("%s%s", class.Report(), coverage.Summary())
		if len(coverage.Untried) > 0 {
			a.printf("To list the untried ones, leave out --against.\n")
		}
	}
	return err
}
