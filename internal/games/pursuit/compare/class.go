package compare

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/latch/latch/internal/base/prose"
	"github.com/latch/latch/internal/base/safefile"
)

// A Class is the tests, compared with each student's outputs.
type Class struct {
	Students []Student
	// Alone says that the folder held one student's outputs, and no folder for each.
	Alone  bool
	strays []string // the files that are in no student's folder
}

// A Student is the name of a folder, and how its outputs did.
type Student struct {
	Name string
	*Suite
}

// Grade compares the tests with a folder of outputs or, if its folders have more of them, with each of those.
func (t *Tests) Grade(ctx context.Context, folder string) (*Class, error) {
	files, folders, err := list(folder)
	if err != nil {
		return nil, err
	}
	class, own := &Class{strays: files}, t.pair(folder, files)
	for _, path := range folders {
		if !safefile.Same(path, t.folder) {
			class.Students = append(class.Students, Student{filepath.Base(path), t.findOutputs(path)})
		}
	}
	if !slices.ContainsFunc(class.Students, func(s Student) bool { return s.outputs() > own.outputs() }) {
		if own.outputs() == 0 && own.count(Missing) > 0 {
			return nil, fmt.Errorf("no output in %s has the number of a configuration in %s", folder, t.folder)
		}
		class = &Class{Students: []Student{{filepath.Base(safefile.Abs(folder)), own}}, Alone: true}
	}
	for _, s := range class.Students {
		if err := s.compare(ctx); err != nil {
			return nil, err
		}
	}
	return class, nil
}

// causes returns each cause with the number of its cases, and what else a teacher should know.
func (s Student) causes() (all []string) {
	for _, g := range s.groups {
		all = append(all, fmt.Sprintf("%s (%d)", g.Cause, len(g.numbers())))
	}
	if n := s.count(NotCompared); n > 0 {
		all = append(all, fmt.Sprintf("not compared (%d)", n))
	}
	if len(s.Strays) > 0 {
		all = append(all, fmt.Sprintf("files of no test, such as %s (%d)", visible(filepath.Base(s.Strays[0])), len(s.Strays)))
	}
	return all
}

// Report is a table with a row for each student, and a line for each cause.
func (c *Class) Report() string {
	rows := [][]string{{"student", "passed", "but for layout", "likely causes (tests)"}}
	for _, s := range c.Students {
		row := []string{visible(s.Name), fmt.Sprintf("%d/%d", s.count(Same), len(s.Cases)), strconv.Itoa(s.count(Same, LayoutOnly)), ""}
		for i, cause := range s.causes() {
			if i > 0 {
				rows, row = append(rows, row), make([]string, len(row))
			}
			row[len(row)-1] = cause
		}
		rows = append(rows, row)
	}
	return prose.Table(rows) + "\n" + passedOver(c.strays, "no student's folder")
}

// WriteCSV writes the table for a spreadsheet.
func (c *Class) WriteCSV(w io.Writer) error {
	rows := [][]string{{"student", "passed", "passed_but_for_layout", "tests", "likely_causes"}}
	for _, s := range c.Students {
		rows = append(rows, []string{
			asText(s.Name), strconv.Itoa(s.count(Same)), strconv.Itoa(s.count(Same, LayoutOnly)), strconv.Itoa(len(s.Cases)),
			strings.Join(s.causes(), "; "),
		})
	}
	if slices.ContainsFunc(c.Students, func(s Student) bool { return utf8.RuneCountInString(s.Name) < len(s.Name) }) {
		rows[0][0] = "\uFEFF" + rows[0][0] // without this mark, Excel garbles accents
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// inValue matches a piece of a number, an amount of money, a date or a time.
const inValue = `([\d\s.,:/%()e\p{Sc}-]|[ap]m|` +
	`jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)`

var (
	formulaOrValue = pattern(`(?i)^\s*([-=+@]|` + inValue + `*\d` + inValue + `*$|true$|false$)`)
	plainNumber    = pattern(`^[1-9]\d{0,10}$`)
)

// asText puts an apostrophe before a name that a spreadsheet would run as a formula, or change as it does 007 and 1-2.
func asText(name string) string {
	if name = visible(name); formulaOrValue().MatchString(name) && !plainNumber().MatchString(name) {
		return "'" + name
	}
	return name
}

// A Grade is one student's results, as JSON has them.
type Grade struct {
	Student            string        `json:"student"`
	Passed             int           `json:"passed"`
	PassedButForLayout int           `json:"passed_but_for_layout"`
	Causes             []gradedCause `json:"causes"`
	Cases              []gradedCase  `json:"cases"`
	Strays             []string      `json:"passed_over,omitempty"`
}

type gradedCause struct {
	Cause
	Tests []string `json:"tests"`
}

type gradedCase struct {
	Test    string `json:"test"`
	Status  Status `json:"status"`
	Output  string `json:"output,omitempty"`
	Message string `json:"message,omitempty"`
}

// Grades returns each student's results.
func (c *Class) Grades() (grades []Grade) {
	for _, s := range c.Students {
		grade := Grade{s.Name, s.count(Same), s.count(Same, LayoutOnly), []gradedCause{}, nil, s.Strays}
		for _, g := range s.groups {
			grade.Causes = append(grade.Causes, gradedCause{g.Cause, g.numbers()})
		}
		for _, one := range s.Cases {
			graded := gradedCase{Test: one.Number, Status: one.Status(), Output: one.Output}
			switch graded.Status {
			case NotCompared:
				graded.Message = one.Err.Error()
			case LayoutOnly:
				graded.Message = one.Finding.Layout.headline(one.Output)
			case Different:
				graded.Message = one.Finding.Logic.headline(one.Output)
			}
			grade.Cases = append(grade.Cases, graded)
		}
		grades = append(grades, grade)
	}
	return grades
}
