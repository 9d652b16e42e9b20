package lock_test

import (
	"fmt"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func TestAccManagementLock(t *testing.T) {
	t.Parallel()
	site := acctest.AnySite(t)
	scope := site.Subscription.ID().String()
	describe := func(typeName, suffix string) acctest.Resource {
		version := func(name, level, notes string) acctest.Version {
			return acctest.Version{
				Arguments:  fmt.Sprintf("name = %q\nscope = %q\nlock_level = %q\nnotes = %q", name, scope, level, notes),
				ID:         scope + acctest.Authorization + "locks/" + name,
				Properties: acctest.Properties{"level": level, "notes": notes},
			}
		}
		name := site.Name(suffix)
		updated := version(name, "ReadOnly", "Second")
		return acctest.Resource{
			Type:     typeName,
			Created:  version(name, "CanNotDelete", "First"),
			Updated:  updated,
			Replaced: version(name+"2", "ReadOnly", "Second"),
			Drift:    func() { site.Edit(updated.ID, "notes", "Drifted") },
		}
	}
	site.TestStandardSteps(describe("azscope_management_lock", "own"), describe("azurerm_management_lock", "alias"))
}
