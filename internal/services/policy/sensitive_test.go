package policy_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestNoDiagnosticRepeatsAParameterValue(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	const values = `jsonencode({ tag = { value = "a-tag" }, effect = { value = var.secret } })`
	f.WriteFile("terraform.tfvars", `secret = "hunter2"`)
	f.Write(`variable "secret" { sensitive = true }` + assignmentOf("a", platform+definitions+"tag", "parameters = "+values) +
		assignmentOf("other", platform+definitions+"tag", "parameters = "+values) +
		setOf("policy_definition_reference {\n policy_definition_id = \""+platform+definitions+"tag\"\n parameter_values = "+values+"\n}"))
	f.tenant.Inject(armsim.Fault{Method: http.MethodPut, Path: "/other", Status: http.StatusBadRequest, Code: "Refused", Message: `Not {"value": "hunter2"}.`})
	result := f.TryApply().ExpectWarning("policy_assignment.other", `"effect" does not allow`).ExpectError("Refused", "(value hidden)")
	for _, address := range []string{assignmentAddress, setAddress} {
		result.ExpectWarning(address, `"effect" does not allow`).
			ExpectError(address, "PolicyParameterValueNotAllowed", "The value '(value hidden)' is not allowed for policy parameter 'effect'")
	}
	if strings.Contains(result.Output, "hunter2") {
		t.Errorf("the value is shown:\n%s", result.Output)
	}
}
