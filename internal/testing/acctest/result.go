package acctest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Result is what a command did. Changes, Warnings, Errors and Found come from its -json output.
type Result struct {
	Output  string
	Process *os.ProcessState
	// Changes gives each changed address its planned action: create, update, replace or delete. Moves and imports that
	// change nothing are left out.
	Changes          map[string]string
	Warnings, Errors []Diagnostic
	// Found holds a query's results by the address of their list block.
	Found map[string][]Found

	t        testing.TB
	command  string
	warnings *warningLog
	edition  int
}

// Found is one result of a query.
type Found struct {
	Address     string   `json:"address"`
	DisplayName string   `json:"display_name"`
	Identity    Identity `json:"identity"`
}

// Diagnostic is a warning or an error.
type Diagnostic struct {
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
	Detail   string `json:"detail"`
	Address  string `json:"address"`
}

func (d Diagnostic) String() string {
	return fmt.Sprintf("%s: %s (%s)\n%s\n", d.Severity, d.Summary, d.Address, d.Detail)
}

type event struct {
	Type       string     `json:"type"`
	Message    string     `json:"@message"`
	Diagnostic Diagnostic `json:"diagnostic"`
	Found      Found      `json:"list_resource_found"`
	Change     struct {
		Action   string `json:"action"`
		Resource struct {
			Address string `json:"addr"`
		} `json:"resource"`
	} `json:"change"`
}

func (w *Workspace) newResult(command *exec.Cmd, output string) Result {
	result := Result{
		Process: command.ProcessState, Changes: map[string]string{}, Found: map[string][]Found{},
		t: w.t, command: strings.Join(command.Args[1:], " "), warnings: w.warnings, edition: w.edition,
	}
	var readable, printed strings.Builder
	for line := range strings.Lines(output) {
		var e event
		if json.Unmarshal([]byte(line), &e) != nil || e.Type == "" {
			readable.WriteString(line)
			printed.WriteString(line)
			continue
		}
		switch {
		case e.Type == "diagnostic":
			e.Message = e.Diagnostic.String()
			if e.Diagnostic.Severity == "error" {
				result.Errors = append(result.Errors, e.Diagnostic)
			} else {
				result.Warnings = append(result.Warnings, e.Diagnostic)
			}
		case e.Type == "list_resource_found":
			result.Found[e.Found.Address] = append(result.Found[e.Found.Address], e.Found)
			continue
		case e.Type == "planned_change" && !slices.Contains([]string{"noop", "move", "import", "read"}, e.Change.Action):
			result.Changes[e.Change.Resource.Address] = e.Change.Action
		}
		readable.WriteString(e.Message + "\n")
	}
	result.Output = readable.String()
	w.warnings.record(result.command+" at "+testLine(), w.edition, slices.Concat(result.Warnings, printedWarnings(printed.String()))...)
	return result
}

// ExpectSuccess stops the test if the command failed.
func (r Result) ExpectSuccess() Result {
	r.t.Helper()
	if !r.Process.Success() {
		r.t.Fatalf("%s failed:\n%s", r.command, r.Output)
	}
	return r
}

// ExpectChanges fails the test unless exactly these changes were planned.
func (r Result) ExpectChanges(want map[string]string) Result {
	r.t.Helper()
	if !maps.Equal(r.Changes, want) {
		r.t.Errorf("%s planned %v, want %v:\n%s", r.command, r.Changes, want, r.Output)
	}
	return r
}

// ExpectEmpty fails the test if any change was planned.
func (r Result) ExpectEmpty() Result {
	r.t.Helper()
	return r.ExpectChanges(nil)
}

// ExpectWarning fails the test unless one warning holds all the texts. It also allows such warnings.
func (r Result) ExpectWarning(texts ...string) Result {
	r.t.Helper()
	if !anyHolds(r.Warnings, texts) {
		r.t.Errorf("%s gave no warning with %q:\n%s", r.command, texts, r.Output)
	}
	return r.AllowWarning(texts...)
}

// AllowWarning stops the warnings that hold all the texts from failing the test, in this command and in any other on
// the same configuration, such as the apply that follows a plan.
func (r Result) AllowWarning(texts ...string) Result {
	r.warnings.expect(expectation{texts, r.edition, r.edition})
	return r
}

// AllowWarning stops the warnings that hold all the texts from failing the test, from the present configuration on.
// It is for those that are beside the test's point, or that depend on Terraform's order.
func (w *Workspace) AllowWarning(texts ...string) {
	w.warnings.expect(expectation{texts, w.edition, math.MaxInt})
}

// ExpectNoWarning fails the test if a warning holds all the texts or, given none, if there is any warning.
func (r Result) ExpectNoWarning(texts ...string) Result {
	r.t.Helper()
	if anyHolds(r.Warnings, texts) {
		r.t.Errorf("%s gave an unexpected warning:\n%s", r.command, r.Output)
	}
	return r
}

// ExpectError fails the test unless the command failed with one error that holds all the texts.
func (r Result) ExpectError(texts ...string) Result {
	r.t.Helper()
	if r.Process.Success() || !anyHolds(r.Errors, texts) {
		r.t.Errorf("%s gave no error with %q:\n%s", r.command, texts, r.Output)
	}
	return r
}

func anyHolds(diagnostics []Diagnostic, texts []string) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.holds(texts) })
}

func (d Diagnostic) holds(texts []string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(d.String(), text) })
}
