package acctest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// judged stands in for a test that the harness is to fail.
type judged struct {
	testing.TB
	cleanups []func()
	failures strings.Builder
}

func (j *judged) Cleanup(cleanup func()) { j.cleanups = append(j.cleanups, cleanup) }

func (j *judged) Errorf(format string, arguments ...any) {
	fmt.Fprintf(&j.failures, format, arguments...)
}

// end ends the test, and returns what it failed with.
func (j *judged) end() string {
	for _, cleanup := range slices.Backward(j.cleanups) {
		cleanup()
	}
	return j.failures.String()
}

// looksUp gives one warning, that no role has the name.
func looksUp(role string) string {
	return fmt.Sprintf("resource \"azscope_role_assignment\" \"this\" {\n scope = \"/subscriptions/%s\"\n role_definition_name = %q\n principal_id = %q\n}\n",
		armsim.DefaultSubscription, role, armsim.PrincipalID)
}

func TestAWorkspaceFailsOnEachWarningThatIsNotExpected(t *testing.T) {
	t.Parallel()
	test := &judged{TB: t}
	w := NewWorkspace(test, Simulated(t, armsim.Instant()).Env(), Options{})
	w.Write(looksUp("Expected"))
	w.Plan().ExpectWarning("No role named")
	w.Run("plan")
	w.Write(looksUp("In JSON"))
	w.Plan()
	w.Write(looksUp("In text"))
	w.Run("plan")
	w.Write(looksUp("Allowed"))
	w.AllowWarning("No role named")
	w.Plan()

	failures := test.end()
	for role, fails := range map[string]bool{"Expected": false, "In JSON": true, "In text": true, "Allowed": false} {
		if strings.Contains(failures, strconv.Quote(role)) != fails {
			t.Errorf("the warning about %q should fail the test: %t. It failed with:\n%s", role, fails, failures)
		}
	}
}

func TestWarningsAreSeenUnderPluginTesting(t *testing.T) {
	t.Parallel()
	test := &judged{TB: t}
	runWatched(t, Simulated(t, armsim.Instant()).Env(), newWarningLog(test), resource.TestCase{Steps: []resource.TestStep{
		{Config: looksUp("Typo"), PlanOnly: true, ExpectNonEmptyPlan: true},
	}})
	if failures := test.end(); !strings.Contains(failures, `No role named "Typo"`) {
		t.Errorf("the test failed with %q", failures)
	}
}
