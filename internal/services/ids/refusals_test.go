package ids_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// refusal is a data source's type without "azscope_", its arguments as name and value in turn, and part of its error.
type refusal struct {
	source    string
	arguments []string
	want      string
}

// expectRefusals plans all the data sources at once, and expects each one's own error.
func expectRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	var config strings.Builder
	for at, r := range refusals {
		fmt.Fprintf(&config, "data \"azscope_%s\" \"case_%d\" {\n", r.source, at)
		for pair := range slices.Chunk(r.arguments, 2) {
			fmt.Fprintf(&config, "  %s = %q\n", pair[0], pair[1])
		}
		config.WriteString("}\n")
	}
	w := offlineWorkspace(t, acctest.Terraform)
	w.Write(config.String())
	result := w.TryPlan()
	for at, r := range refusals {
		result.ExpectError(fmt.Sprintf("(data.azscope_%s.case_%d)", r.source, at), r.want)
	}
}

func TestBadArgumentsFailValidation(t *testing.T) {
	t.Parallel()
	expectRefusals(t, []refusal{
		{"resource_id", []string{"resource_id", ""}, "it is empty"},
		{"resource_id", []string{"resource_id", "https://kv.vault.azure.net/secrets/s"}, "starts a URL"},
		{"resource_id", []string{"resource_id", network + "/subnets"}, `segment 9 is "subnets" and ends the ID`},
		{"resource_id", []string{"resource_id", subnet, "expected_type", "subnets"}, "not a full resource type"},
		{"resource_id", nil, "one of `name,resource_id` must be specified"},
		{"resource_id", []string{"resource_id", subnet, "name", "Sub"}, "only one of"},
		{"resource_id", []string{"resource_id", subnet, "resource_group_name", "RG"}, "conflicts with resource_group_name"},
		{"resource_id", []string{"resource_id", subnet, "full_resource_type", subnetType}, "conflicts with full_resource_type"},
		{"resource_id", []string{"parent_id", network, "name", "Sub"}, "all of `full_resource_type,name`"},
		{"resource_id", []string{"full_resource_type", lockType, "name", "l", "expected_type", lockType}, "all of `expected_type,resource_id`"},
		{"resource_id", []string{"full_resource_type", lockType, "name", "l", "parent_id", group, "subscription_id", guid}, "conflicts with subscription_id"},
		{"resource_id", []string{"full_resource_type", subnetType, "name", "Net/Sub"}, `without "/"`},
		{"resource_id", []string{"full_resource_type", lockType, "name", "l", "resource_group_name", ""}, "the name is empty"},
		{"subscription_id", []string{"resource_id", group}, "is a resource group; expected a subscription"},
		{"subscription_id", []string{"resource_id", "/providers/Microsoft.Subscription/aliases/a"}, "`subscription_id` attribute"},
		{"subscription_id", []string{"subscription_id", "Production"}, "not a GUID"},
		{"subscription_id", []string{"id", subscription}, "unconfigurable attribute"},
		{"resource_group_id", []string{"resource_id", subnet}, "is a resource of type " + subnetType + "; expected a resource group"},
		{"management_group_id", []string{"resource_id", subscription}, "is a subscription; expected a management group"},
		{"management_group_id", []string{"name", "Landing Zones"}, "not its display name"},
	})
}

func TestArgumentsThatDoNotFitFailThePlan(t *testing.T) {
	t.Parallel()
	const noSubscription = "set subscription_id here, or in the provider block"
	expectRefusals(t, []refusal{
		{"resource_id", []string{"resource_id", network, "expected_type", subnetType}, "has the type " + networkType + "; expected " + subnetType},
		{"resource_id", []string{"parent_id", group, "full_resource_type", subnetType, "name", "Sub"}, "is a resource group and cannot hold"},
		{
			"resource_id",
			[]string{"subscription_id", guid, "resource_group_name", "RG", "full_resource_type", subnetType, "name", "Sub"},
			"Give the parent as parent_id",
		},
		{"resource_id", []string{"resource_group_name", "RG", "full_resource_type", networkType, "name", "Net"}, noSubscription},
		{"resource_group_id", []string{"name", "RG"}, noSubscription},
		{"subscription_id", nil, noSubscription},
	})
}

func TestASubscriptionThatIsNotKnownYetIsNeverGuessed(t *testing.T) {
	t.Parallel()
	w := offlineWorkspace(t, acctest.Terraform)
	w.Env["ARM_SUBSCRIPTION_ID"] = otherGUID
	w.Write(`
		resource "terraform_data" "later" { input = %q }
		provider "azscope" { subscription_id = terraform_data.later.output }
		data "azscope_subscription_id" "current" {}`, guid)
	w.TryPlan().ExpectError("no subscription that is known while planning")
}
