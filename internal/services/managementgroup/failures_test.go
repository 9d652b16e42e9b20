package managementgroup_test

import (
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

func TestAnOperationThatFailsLateLeavesStateTrue(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(group("New"))
	tenant.FailNextOperation("InternalServerError", "The create gave up.")
	w.TryApply().ExpectError("Cannot create management group New", "The create gave up.")
	w.Apply().ExpectChanges(map[string]string{"azscope_management_group.New": "create"})

	tenant.FailNextOperation("InternalServerError", "The delete gave up.")
	w.TryApply("-destroy").ExpectError("Cannot delete management group New", "The delete gave up.")
	w.Plan().ExpectEmpty()
}

func TestADisabledSubscriptionThatCannotMoveKeepsItsPlace(t *testing.T) {
	tenant, w := setUp(t)
	w.Write(association("this", sub0, "A"))
	w.Apply()

	tenant.Adjust(func(b *armsim.Behaviour) { b.DisabledSubscriptionsStay = true })
	tenant.SetSubscriptionState(sub0, "Disabled")
	w.Plan().ExpectEmpty()
	w.Write(association("this", sub0, "B"))
	w.TryApply().ExpectError("Cannot update the association of subscription "+sub0, "disabled")
	w.ExpectAttributes(associationAddress, map[string]string{"managed_group_id": groups + "A"})
	expectVisits(t, tenant, sub0, "A")
}
