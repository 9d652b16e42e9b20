package provider_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const estateSize = 13

var (
	resourceHeader  = regexp.MustCompile(`resource "(azurerm_\w+)" "(\w+)" \{`)
	assignmentType  = regexp.MustCompile(`^azurerm_(\w+)_policy_assignment$`)
	assignmentScope = regexp.MustCompile(`(resource "azurerm_\w+_policy_assignment" "\w+" \{\n.*\n\s+)\w+_id`)
)

// underOwnNames renames the estate's resources to azscope's types, with a moved block for each.
func underOwnNames(estate string) string {
	var moves strings.Builder
	estate = resourceHeader.ReplaceAllStringFunc(assignmentScope.ReplaceAllString(estate, "${1}scope"), func(header string) string {
		old := resourceHeader.FindStringSubmatch(header)
		typeName, name := strings.Replace(old[1], "azurerm_", "azscope_", 1), old[2]
		if level := assignmentType.FindStringSubmatch(old[1]); level != nil {
			typeName, name = "azscope_policy_assignment", level[1]
		}
		fmt.Fprintf(&moves, "moved {\n from = %s.%s\n to = %s.%s\n}\n", old[1], old[2], typeName, name)
		return fmt.Sprintf("resource %q %q {", typeName, name)
	})
	return strings.ReplaceAll(estate, "= azurerm_", "= azscope_") + moves.String()
}

func tenantWithEstate(t *testing.T, azurermVersion string) (tenant *armsim.Tenant, state string) {
	t.Helper()
	t.Parallel()
	tenant, state = acctest.Simulated(t, armsim.Instant()), acctest.EstateState(t, azurermVersion)
	if err := tenant.SeedEstate([]byte(state)); err != nil {
		t.Fatal(err)
	}
	return tenant, state
}

func TestAdoptingTheEstate(t *testing.T) {
	byLine := acctest.WithProviderLine(acctest.Estate(t))
	byMove := strings.ReplaceAll(underOwnNames(acctest.Estate(t)), "[azurerm_", "[azscope_")
	for _, cli := range acctest.CLIs {
		for _, version := range acctest.AzurermVersions {
			for route, config := range map[string]string{"line": byLine, "moved": byMove} {
				if route == "moved" && !cli.MovesTypes {
					continue
				}
				t.Run(cli.Name+"/"+version+"/"+route, func(t *testing.T) {
					tenant, state := tenantWithEstate(t, version)
					w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{CLI: cli, Azurerm: true})
					w.WriteFile("terraform.tfstate", state)
					w.Write(config)
					w.Plan("-refresh=false").ExpectEmpty()
					w.Apply().ExpectEmpty()
					acctest.ExpectNoWrites(t, tenant)
					if adopted := strings.Count(w.ReadFile("terraform.tfstate"), "terraform.local/azscope/azscope"); adopted != estateSize {
						t.Errorf("azscope holds %d of the %d resources", adopted, estateSize)
					}
				})
			}
		}
	}
}

func TestTheEstateGoesBackToAzurerm(t *testing.T) {
	for _, origin := range []string{"adopted", "built by azscope"} {
		t.Run(origin, func(t *testing.T) {
			var tenant *armsim.Tenant
			var state string
			if origin == "adopted" {
				tenant, state = tenantWithEstate(t, "3.57.0")
			} else {
				t.Parallel()
				tenant = acctest.Simulated(t, armsim.Instant())
			}
			w := acctest.NewWorkspace(t, must(tenant.TLSEnv(t.TempDir())), acctest.Options{CLI: acctest.Terraform, Installed: true, Azurerm: true})
			w.WriteFile("terraform.tfstate", state)
			w.Write(acctest.WithProviderLine(acctest.Estate(t)))
			w.Apply()

			// Sets are the one exception: their schema version is newer than azurerm 4's.
			const tags, regions = "azurerm_policy_set_definition.tags", "azurerm_policy_set_definition.regions"
			sets := w.State()
			w.Run("state", "rm", tags, regions).ExpectSuccess()
			const importBlock = "import {\n to = %s\n id = %q\n}\n"
			w.WriteFile("imports.tf", fmt.Sprintf(importBlock+importBlock, tags, sets[tags].Text("id"), regions, sets[regions].Text("id")))
			w.Write(acctest.AzurermBlock + acctest.Estate(t))
			tenant.ResetLog()
			w.Init()
			w.Plan().AllowWarning("Argument is deprecated").ExpectEmpty()
			acctest.ExpectNoWrites(t, tenant)
		})
	}
}

func TestTheEstateIsBuiltAndDestroyedOnHostile(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Hostile())
	w := acctest.NewWorkspace(t, tenant.Env(), acctest.Options{})
	w.Write(acctest.WithProviderLine(acctest.Estate(t)))
	if created := len(w.Apply().Changes); created != estateSize {
		t.Errorf("created %d of the %d resources", created, estateSize)
	}
	w.Plan().ExpectEmpty()

	w.Apply("-destroy").AllowWarning("will move from")
	if left := len(tenant.Groups()) + len(tenant.Policies()) + len(tenant.CustomRoles()) + len(tenant.RoleAssignments()); left > 0 {
		t.Errorf("%d objects are left", left)
	}
}
