package policy_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestTheGuideToRunningALandingZoneApplies(t *testing.T) {
	f := startAssigned(t, armsim.Instant())
	guide, err := os.ReadFile(acctest.Repository("scripts", "docs", "templates", "guides", "running-a-landing-zone.md"))
	if err != nil {
		t.Fatal(err)
	}
	var config string
	for _, example := range regexp.MustCompile("(?s)```terraform\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		if !strings.Contains(example[1], "removed {") { // That one needs a list to start from, and has a test in rbac.
			config += example[1]
		}
	}
	payments := armsim.SubscriptionID(armsim.SubscriptionGUID(1))
	f.tenant.AddGroup("corp", "")
	f.tenant.Place(armsim.SubscriptionGUID(1), "corp")
	f.tenant.SetNonCompliant(armsim.NonCompliantResource{ID: payments + "/resourceGroups/ledger", AssignmentID: armsim.GroupID("corp") + assignments + "cost-centre"})
	f.Write(config)
	f.Apply().ExpectNoWarning()
	f.stored(payments + exemptions + "payments-migration")
	f.ExpectAttributes("azscope_policy_remediation.payments", map[string]string{"successful_deployments": "1"})
}
