package resourceid_test

import (
	"fmt"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func ExampleParse() {
	id, _ := resourceid.Parse("subscriptions/S/resourcegroups/RG/providers/microsoft.network/virtualnetworks/Net/subnets/Sub/")
	fmt.Println(id.FullType(), id.Name())
	fmt.Println(id.Parent())
	// Output:
	// Microsoft.Network/virtualNetworks/subnets Sub
	// /subscriptions/S/resourceGroups/RG/providers/Microsoft.Network/virtualNetworks/Net
}

func ExampleBuild() {
	id, _ := resourceid.Build(resourceid.ManagementGroup("platform").ID(), "Microsoft.Authorization/policyAssignments", "audit")
	fmt.Println(id)
	// Output: /providers/Microsoft.Management/managementGroups/platform/providers/Microsoft.Authorization/policyAssignments/audit
}
