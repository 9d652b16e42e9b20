package management

import (
	"fmt"
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

func (s *Hierarchy) seedState(state arm.State) error {
	groups, associations := state["azurerm_management_group"], state["azurerm_management_group_subscription_association"]
	for _, a := range groups {
		if problem := arm.GroupNameProblem(a.Text("name")); problem != "" {
			return fmt.Errorf("seeding %s: %s", a.Text("id"), problem)
		}
		s.tenant.AddMissingNodes(arm.GroupID(a.Text("name")))
		s.RenameGroup(a.Text("name"), a.Text("display_name"))
	}
	for _, a := range groups {
		parent := a.Text("parent_management_group_id")
		s.tenant.AddMissingNodes(parent)
		body := rawjson.Encode(map[string]string{"parentGroupId": parent})
		if _, err := s.tenant.Do(arm.CallerID, http.MethodPatch, arm.GroupID(a.Text("name")), string(body)); err != nil {
			return fmt.Errorf("seeding %s: %w", a.Text("id"), err)
		}
		for _, guid := range a.Texts("subscription_ids") {
			s.Place(guid, a.Text("name"))
		}
	}
	for _, a := range associations {
		group := arm.GroupID(arm.LastSegment(a.Text("management_group_id")))
		if arm.ParseScope(group).Group == "" || !arm.IsGUID(arm.LastSegment(a.Text("subscription_id"))) {
			return fmt.Errorf("seeding %s: it needs a management_group_id and a subscription_id", a.Text("id"))
		}
		s.tenant.AddMissingNodes(group)
		s.Place(a.Text("subscription_id"), group)
	}
	return nil
}
