package needs_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// outcome records how a test ended, without ending the real one.
type outcome struct {
	testing.TB
	ended string
}

func (o *outcome) end(how string) {
	o.ended = how
	runtime.Goexit()
}

func (o *outcome) Skip(...any)           { o.end("skipped") }
func (o *outcome) Skipf(string, ...any)  { o.end("skipped") }
func (o *outcome) Fatalf(string, ...any) { o.end("failed") }

func TestWhatIsMissingFailsInCIAndSkipsElsewhere(t *testing.T) {
	corpus := func(t testing.TB) { needs.Corpus(t, "absent") }
	program := func(t testing.TB) { needs.Program(t, "azscope-absent") }
	for name, test := range map[string]struct {
		need                    func(testing.TB)
		ci, withoutCorpus, want string
	}{
		"the corpus":                       {corpus, "", "", "skipped"},
		"the corpus in CI":                 {corpus, "true", "", "failed"},
		"the corpus in a CI that has none": {corpus, "true", "1", "skipped"},
		"a tool":                           {program, "", "", "skipped"},
		"a tool in any CI":                 {program, "true", "1", "failed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CI", test.ci)
			t.Setenv("AZSCOPE_WITHOUT_CORPUS", test.withoutCorpus)
			got := &outcome{TB: t}
			var running sync.WaitGroup
			running.Go(func() { test.need(got) })
			running.Wait()
			if got.ended != test.want {
				t.Errorf("the test %q, want %q", got.ended, test.want)
			}
		})
	}
}
