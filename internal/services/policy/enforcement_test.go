package policy_test

import (
	"fmt"
	"testing"
)

func TestEnforcementModeEnroll(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"d", `{"properties":{"displayName":"D","policyRule":%s}}`, plainRule)
	cases := map[string]struct{ arguments, created, want string }{
		"set":          {`enforcement_mode = "enroll"`, `"Enroll"`, "Enroll"},
		"ignored":      {`lifecycle { ignore_changes = [enforce] }`, `"Default"`, "Enroll"},
		"ignored_mode": {`lifecycle { ignore_changes = [enforcement_mode] }`, `"Default"`, "Enroll"},
		"pinned":       {`enforcement_mode = "DoNotEnforce"`, `"DoNotEnforce"`, "DoNotEnforce"},
		"omitted":      {``, `"Default"`, "Default"},
		"late":         {`enforcement_mode = terraform_data.late.id != "" ? "Enroll" : "Default"`, `"Enroll"`, "Enroll"},
	}
	config := `resource "terraform_data" "late" {}`
	for name, c := range cases {
		config += assignmentOf(name, platform+definitions+"d", "description = \"First\"\n"+c.arguments)
	}
	f.Write(config)
	f.Apply()
	for name, c := range cases {
		f.tamper(subscription+assignments+name, c.created, `"Enroll"`)
	}
	f.Plan().ExpectChanges(all("update", "azscope_policy_assignment.pinned", "azscope_policy_assignment.omitted"))

	f.edit("First", "Second")
	f.Apply()
	for name, c := range cases {
		f.expectStored(subscription+assignments+name, "Second", `"enforcementMode":"`+c.want+`"`)
		f.ExpectAttributes("azscope_policy_assignment."+name, map[string]string{"enforce": fmt.Sprint(c.want == "Default")})
	}
}
