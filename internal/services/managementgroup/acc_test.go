package managementgroup_test

import (
	"fmt"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestAccManagementGroup(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	otherParent := site.AddGroup("parent")
	describe := func(typeName, suffix string) acctest.Resource {
		version := func(name, displayName string, parent resourceid.ManagementGroup) acctest.Version {
			return acctest.Version{
				Arguments:  fmt.Sprintf("name = %q\ndisplay_name = %q\nparent_management_group_id = %q", name, displayName, parent.ID()),
				ID:         resourceid.ManagementGroup(name).ID().String(),
				Properties: acctest.Properties{"displayName": displayName, "details.parent.id": parent.ID().String()},
			}
		}
		name := site.Name(suffix)
		updated := version(name, "Second", otherParent)
		return acctest.Resource{
			Type:     typeName,
			Created:  version(name, "First", site.Parent),
			Updated:  updated,
			Replaced: version(name+"2", "Second", otherParent),
			Drift:    func() { site.Edit(updated.ID, "displayName", "Drifted") },
		}
	}
	site.TestStandardSteps(describe("azscope_management_group", "own"), describe("azurerm_management_group", "alias"))
}

// A site has one subscription, so the two names take turns.
func TestAccSubscriptionAssociation(t *testing.T) {
	t.Parallel()
	for _, typeName := range []string{"azscope_management_group_subscription_association", "azurerm_management_group_subscription_association"} {
		t.Run(typeName, func(t *testing.T) {
			site := acctest.AnySite(t)
			version := func(group resourceid.ManagementGroup) acctest.Version {
				return acctest.Version{
					Arguments:  fmt.Sprintf("subscription_id = %q\nmanagement_group_id = %q\non_destroy = %q", site.Subscription.ID(), group.ID(), site.Parent.ID()),
					ID:         acctest.AssociationID(group, site.Subscription),
					Properties: acctest.Properties{"parent.id": group.ID().String()},
				}
			}
			site.TestStandardSteps(acctest.Resource{
				Type:        typeName,
				Created:     version(site.AddGroup("first")),
				Updated:     version(site.AddGroup("second")),
				Drift:       func() { site.MoveSubscription(site.Parent) },
				Adopts:      true,
				NotImported: []string{"on_destroy"},
				Warnings:    moveWarnings,
			})
		})
	}
}

// moveWarnings are those of a release, and of a move from wherever a real tenant keeps its spare subscription.
var moveWarnings = []string{"will move from", "Moving from"}
