package output

import (
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rowcall/rowcall/checks"
	"github.com/rowcall/rowcall/checks/rules"
	"github.com/rowcall/rowcall/runner"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Timestamp   string         `xml:"timestamp,attr"`
	Environment *junitProperty `xml:"properties>property"`
	Cases       []junitCase    `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit prints a suite for each table and a case for each check. A case fails only where the run does.
func (p *Printer) JUnit(report *runner.Report, failOnSkip bool) {
	all := junitSuites{junitCounts: junitCounts{Name: "rowcall"}}
	for results := range runs(report.Results, func(r checks.Result) string { return r.Table }) {
		suite := junitSuite{junitCounts: junitCounts{Name: results[0].Table}, Timestamp: report.At.Format(time.RFC3339)}
		if report.Environment != "" {
			suite.Environment = &junitProperty{"environment", report.Environment}
		}
		for _, result := range results {
			test := junitCaseOf(result, failOnSkip)
			suite.Cases = append(suite.Cases, test)
			suite.add(test)
			all.add(test)
		}
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	p.err = errors.Join(p.err, err)
	p.Raw(xml.Header + string(text) + "\n")
}

func junitCaseOf(result checks.Result, failOnSkip bool) junitCase {
	lines := append([]string{result.Message}, result.Parts(result.Rule, rules.ListedGroups)...)
	if result.Distribution != nil {
		for _, segment := range result.Segments {
			lines = append(lines, fmt.Sprintf("%s %d %s", segment.Label(), segment.Count, kindText(segment)))
		}
	}
	test, detail := junitCase{Name: result.Check, Class: result.Table}, &junitDetail{result.Message, strings.Join(lines, "\n")}
	switch status := result.Status; {
	case status == checks.Fail || status == checks.Skipped && failOnSkip:
		test.Failure = detail
	case status == checks.Skipped:
		test.Skipped = detail
	case status == checks.Pass || status == checks.Warn || status == checks.Tolerated || status == checks.Muted:
		test.Output = string(status) + ": " + detail.Text
	default:
		test.Error = detail
	}
	return test
}

func (c *junitCounts) add(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}
