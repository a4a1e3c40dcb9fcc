// Package junit writes test results as the XML that CI servers read. Start with [Write].
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// Status is how a test case ended.
type Status int8

// The statuses.
const (
	Passed Status = iota
	Failed
	Skipped
	Unknown // it ran, but has neither passed nor failed
	Broken  // it could not be run
)

// A Suite is the cases of one script.
type Suite struct {
	Name  string
	Cases []Case
}

// A Case is one scenario. Detail says why it did not pass, or what passing does not show.
type Case struct {
	Name   string
	Status Status
	Detail string
}

type counts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

func (c *counts) add(status Status) {
	c.Tests++
	switch status {
	case Failed:
		c.Failures++
	case Unknown, Broken:
		c.Errors++
	}
}

type report struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suites []suite `xml:"testsuite"`
}

type suite struct {
	Name string `xml:"name,attr"`
	counts
	Skipped int        `xml:"skipped,attr"` // which Jenkins's schema allows here, but not on the whole report
	Cases   []testcase `xml:"testcase"`
}

type testcase struct {
	Name    string `xml:"name,attr"`
	Class   string `xml:"classname,attr"`
	Problem *problem
	Remark  string `xml:"system-out,omitempty"`
}

type problem struct {
	XMLName xml.Name
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// Write writes a report. It has no times in it, so the same results give the same bytes.
func Write(w io.Writer, suites []Suite) error {
	var all report
	for _, s := range suites {
		out := suite{Name: s.Name}
		for _, c := range s.Cases {
			all.add(c.Status)
			out.add(c.Status)
			tc := testcase{Name: c.Name, Class: s.Name}
			if c.Status == Skipped {
				out.Skipped++
			}
			if c.Status == Passed {
				tc.Remark = c.Detail
			} else {
				summary, _, _ := strings.Cut(c.Detail, "\n")
				element := [...]string{Failed: "failure", Skipped: "skipped", Unknown: "error", Broken: "error"}[c.Status]
				tc.Problem = &problem{xml.Name{Local: element}, summary, c.Detail}
			}
			out.Cases = append(out.Cases, tc)
		}
		all.Suites = append(all.Suites, out)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
