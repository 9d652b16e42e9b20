package managementgroup

import (
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

var customRoleWaysOut = "Any one of these lets the move through:\n" + report.Bullets(
	"remove the role assignment",
	"add the subscription to the role's assignable scopes",
	"make the role assignable at a group above both the old and the new group",
	"assign a role that is defined in the new branch instead",
)

// explain gives the cause of a refused move in plain words, and the ways out.
func explain(err error) []string {
	switch hierarchy.CauseOf(err) {
	case hierarchy.CustomRoleCutOff:
		return []string{"A custom role is assigned in what is being moved, and is assignable there only through a management group that it would no longer be under.", customRoleWaysOut}
	case hierarchy.NoRightsOnSubscription:
		return []string{
			"A move changes who has access to the subscription, so the signed-in identity must be allowed to write and delete role assignments on it.",
			"Give it Owner on the subscription. If it inherits Owner from the old group only, give it Owner on the new group too.",
		}
	case hierarchy.NoRightsOnGroup:
		return []string{
			"The signed-in identity may not write to the old or the new parent group, or that group does not exist: Azure does not say which.",
			"Check the group's name, and give the identity Management Group Contributor on both groups. To move a group, it must also be allowed to " +
				"write and delete role assignments on that group. Access to a new group can take 15 minutes to arrive.",
		}
	case hierarchy.UnknownSubscription:
		return []string{"Azure does not know this subscription in this tenant. Check the GUID, or apply again if the subscription is only minutes old."}
	case hierarchy.ConcurrentMove:
		return []string{"Something else kept changing it at the same time. Apply again when that has finished."}
	default:
		return nil
	}
}

const keepAdvice = `To leave the subscription where it is, set on_destroy (on a group, on_remove) to "keep" and apply that first.`
