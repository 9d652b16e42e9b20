package roles

import (
	"context"
	"fmt"
	"path"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	instances "github.com/hashicorp/go-azure-sdk/resource-manager/authorization/2020-10-01/roleassignmentscheduleinstances"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// PIM is what Privileged Identity Management says of some role assignments. Its zero value can tell nothing.
type PIM struct {
	unlicensed bool
	// made says, by name, whether PIM made each assignment that it lists.
	made map[string]bool
}

// Made reports an assignment that PIM made, and removes again by itself.
func (p PIM) Made(a Assignment) bool { return p.made[a.Name] }

// Plain reports an assignment that PIM surely did not make. One that is too new for its list is neither Made nor Plain.
func (p PIM) Plain(a Assignment) bool {
	made, listed := p.made[a.Name]
	return p.unlicensed || listed && !made
}

// MadeByPIM asks PIM about the assignments at a scope and, within a subscription, below it.
func (c *Client) MadeByPIM(ctx context.Context, scope resourceid.ID) (PIM, error) {
	filter := "atScope()"
	if _, inSubscription := scope.Subscription(); inSubscription {
		filter = ""
	}
	listed, err := azure.List[instances.RoleAssignmentScheduleInstance](ctx, c.azure, listing(scope, "Microsoft.Authorization/roleAssignmentScheduleInstances", "2020-10-01", filter))
	if azure.HasCode(err, "AadPremiumLicenseRequired") {
		return PIM{unlicensed: true}, nil
	} else if err != nil {
		return PIM{}, fmt.Errorf("asking Privileged Identity Management about the role assignments of %s: %w", scope, err)
	}
	pim := PIM{made: map[string]bool{}}
	for _, instance := range listed {
		// A plain assignment is listed too: endless, and with a schedule that has its own GUID.
		p := pointer.From(instance.Properties)
		name := normalGUID(path.Base(pointer.From(p.OriginRoleAssignmentId)))
		pim.made[name] = pim.made[name] || pointer.From(p.AssignmentType) != instances.AssignmentTypeAssigned || pointer.From(p.EndDateTime) != "" ||
			normalGUID(path.Base(pointer.From(p.RoleAssignmentScheduleId))) != name
	}
	return pim, nil
}
