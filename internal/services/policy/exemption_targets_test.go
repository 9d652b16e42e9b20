package policy_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestAPlanNamesTheExemptionsOfAReplacedAssignmentAndOfAReferenceThatLeaves(t *testing.T) {
	f := startAssigned(t, awkward())
	const theirs, ofOtherSet, whole = appsGroup + exemptions + "theirs", appsGroup + exemptions + "other", platform + exemptions + "whole"
	f.Write(controls("a", "b", "tls") + exemptionOf("mine", subscription, "azscope_policy_assignment.controls.id", `policy_definition_reference_ids = ["b"]`))
	f.Apply()
	const body = `{"properties":{"exemptionCategory":"Waiver","policyAssignmentId":%q,"policyDefinitionReferenceIds":[%s]}}`
	f.put(theirs, body, ofControls, `"tls"`)
	f.put(ofOtherSet, body, ofBaseline, `"tls"`)
	f.put(whole, body, ofControls, "")

	// The only exemption from b goes with it.
	f.Write(controls("a", "tls"))
	f.Plan().ExpectNoWarning()
	f.Write(controls("a", "b"))
	f.Plan().ExpectWarning("a reference that leaves", `"tls"`, exemptions+"theirs").ExpectNoWarning(exemptions + "other").ExpectNoWarning(exemptions + "whole")

	f.Write(controls("a", "b", "tls"))
	f.edit("azscope_policy_set_definition.controls.id", `"`+armsim.VersionedPolicy+`"`)
	f.Plan().ExpectWarning("Replacing", "Enforcement lapses", exemptions+"theirs", exemptions+"whole").ExpectNoWarning(exemptions + "other").ExpectNoWarning(exemptions + "mine")
	f.Write(controls("a", "b", "tls"))
	f.edit(`scope                = "Platform"`, `scope = "`+subscription+`"`)
	f.Plan().ExpectWarning("Replacing", "new name or scope", exemptions+"theirs")
}
