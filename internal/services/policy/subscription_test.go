package policy_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestOneNameInSeveralSubscriptions(t *testing.T) {
	f := start(t)
	const second, third = "0000000b-0000-4000-8000-00000000000b", "0000000c-0000-4000-8000-00000000000c"
	f.tenant.Place(second, "Platform")
	f.tenant.Place(third, "Platform")
	f.Write(definitionOf("d", "# here") +
		replaced(t, definitionOf("d", `subscription_id = "`+second+`"`+"\nlifecycle { create_before_destroy = true }"), `"d" {`, `"other" {`) +
		setOf(`subscription_id = "/subscriptions/`+strings.ToUpper(second)+`/"`, `policy_definition_reference { policy_definition_id = "`+armsim.VersionedPolicy+`" }`))
	f.Apply().ExpectNoWarning()
	f.ExpectAttributes(definitionAddress, map[string]string{"id": subscription + definitions + "d", "subscription_id": armsim.DefaultSubscription})
	f.ExpectAttributes(setAddress, map[string]string{"id": "/subscriptions/" + second + sets + "s"})

	// Naming the subscription that holds it is no change, nor is ceasing to.
	f.edit("# here", `subscription_id = "`+subscription+`"`, `subscription_id = "/subscriptions/`+strings.ToUpper(second), "#", second, third)
	delete(f.Env, "ARM_SUBSCRIPTION_ID")
	f.Apply().ExpectChanges(all("replace", "azscope_policy_definition.other")).ExpectNoWarning()
	f.expectGone("/subscriptions/" + second + definitions + "d")
	f.expectStored("/subscriptions/"+third+definitions+"d", "Definition")
	f.expectStored(subscription+definitions+"d", "Definition")
}
