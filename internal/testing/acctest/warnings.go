package acctest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

// warningLog holds the warnings of a workspace's commands until the test ends, and then fails it for each that nothing
// expected. It cannot judge sooner, since a test asserts on a command after that has run.
type warningLog struct {
	mu       sync.Mutex
	given    []givenWarning
	expected []expectation
}

type givenWarning struct {
	Diagnostic
	command string
	// edition counts the edits that the configuration had had.
	edition int
}

// expectation covers the warnings that hold all its texts, from the first edition to the last.
type expectation struct {
	texts       []string
	first, last int
}

func (e expectation) covers(w givenWarning) bool {
	return e.first <= w.edition && w.edition <= e.last && w.holds(e.texts)
}

// terraformsOwn are the summaries of Terraform's warnings about how a test runs it, which say nothing of the provider.
var terraformsOwn = []string{
	"Incomplete lock file information for providers",
	"Resource targeting is in effect",
	"Applied changes may be incomplete",
	"Config generation is experimental",
	"Some objects will no longer be managed by Terraform",
	"Resource going to be removed from the state", // OpenTofu's words for the same.
}

func newWarningLog(t testing.TB) *warningLog {
	log := &warningLog{}
	t.Cleanup(func() {
		if unexpected := log.unexpected(); unexpected != "" && !t.Skipped() {
			t.Errorf("warnings that the test does not expect. If one is noise, mend the provider; otherwise use ExpectWarning or AllowWarning:\n%s", unexpected)
		}
	})
	return log
}

func (l *warningLog) record(command string, edition int, warnings ...Diagnostic) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, warning := range warnings {
		if !slices.Contains(terraformsOwn, warning.Summary) {
			l.given = append(l.given, givenWarning{warning, command, edition})
		}
	}
}

func (l *warningLog) expect(e expectation) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expected = append(l.expected, e)
}

func (l *warningLog) unexpected() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found strings.Builder
	for _, w := range l.given {
		if !slices.ContainsFunc(l.expected, func(e expectation) bool { return e.covers(w) }) {
			fmt.Fprintf(&found, "%s gave the %s", w.command, w.Diagnostic)
		}
	}
	return found.String()
}

// testLine is the line of the test function from which the caller was reached.
func testLine() (line string) {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasSuffix(frame.File, "_test.go") {
			line = fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return line
}

var diagnosticHeading = regexp.MustCompile(`(?m)^(Warning|Error): (.*)\n`)

// printedWarnings finds the warnings of a command that was run without -json. Each detail runs to the next diagnostic.
func printedWarnings(output string) (warnings []Diagnostic) {
	details := diagnosticHeading.Split(output, -1)[1:]
	for i, heading := range diagnosticHeading.FindAllStringSubmatch(output, -1) {
		if heading[1] == "Warning" {
			// Terraform wraps the detail.
			warnings = append(warnings, Diagnostic{Severity: "warning", Summary: heading[2], Detail: strings.Join(strings.Fields(details[i]), " ")})
		}
	}
	return warnings
}
