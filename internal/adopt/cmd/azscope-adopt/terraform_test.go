package main

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// estate is testdata/estate and a git module. The name of each object in it starts with first or second, which says
// whose subscription and identity it belongs to.
type estate struct {
	*acctest.Workspace
	folder
	tenant *armsim.Tenant
	second armsim.Caller
}

const objectsInEstate = 7

func newEstate(t *testing.T, cli acctest.CLI) estate {
	t.Helper()
	tenant := acctest.Simulated(t, armsim.Instant())
	second := tenant.AddCaller(armsim.Caller{})
	tenant.AddRoleAssignment(armsim.RoleAssignment{Scope: armsim.GroupID(armsim.TenantID), RoleID: armsim.OwnerRole, PrincipalID: second.ObjectID})
	env, err := tenant.TLSEnv(t.TempDir())
	check(t, err)
	env["TF_DATA_DIR"] = "data"
	env["TF_VAR_second"] = fmt.Sprintf("{client_id = %q, secret = %q, subscription = %q}", second.ClientID, second.Secret, armsim.SubscriptionGUID(1))

	w := acctest.NewWorkspace(t, env, acctest.Options{CLI: cli, Installed: true, Azurerm: true})
	check(t, os.CopyFS(w.Dir, os.DirFS("testdata/estate")))
	w.WriteFile("terraform.tf", "")
	w.WriteFile("git.tf", fmt.Sprintf("module \"git\" {\n source = %q\n providers = { azurerm.locks = azurerm.second }\n}\n", gitModule(t)))
	return estate{Workspace: w, folder: folder{t: t, dir: w.Dir, dataDir: "data"}, tenant: tenant, second: second}
}

func gitModule(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/git-module")))
	check(t, os.CopyFS(filepath.Join(dir, "inner"), os.DirFS("testdata/estate/modules/definition")))
	for _, arguments := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm first"} {
		if output, err := exec.Command("git", append([]string{"-C", dir}, strings.Fields(arguments)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", arguments, err, output)
		}
	}
	return "git::file://" + filepath.ToSlash(dir)
}

// expectServedBy checks the state, and who asked the tenant for each object and where.
func (e estate) expectServedBy(provider string) {
	e.t.Helper()
	if got := strings.Count(e.ReadFile("terraform.tfstate"), "/"+provider+`\"]`); got < objectsInEstate {
		e.t.Errorf("the state names %s %d times, and has %d objects", provider, got, objectsInEstate)
	}
	seen := map[string]bool{}
	for _, request := range e.tenant.Requests() {
		name := path.Base(request.Path)
		caller, subscription := armsim.CallerID, armsim.DefaultSubscription
		if strings.HasPrefix(name, "second-") {
			caller, subscription = e.second.ObjectID, armsim.SubscriptionGUID(1)
		} else if !strings.HasPrefix(name, "first-") {
			continue
		}
		seen[name] = true
		isBuiltIn := strings.HasPrefix(request.Path, "/providers/") // azurerm looks for one of that name first.
		if request.Caller != caller || !isBuiltIn && !strings.Contains(request.Path, subscription) {
			e.t.Errorf("under %s, %s came from %s", provider, request, request.Caller)
		}
	}
	if len(seen) != objectsInEstate {
		e.t.Errorf("%s asked for %v, want %d objects", provider, seen, objectsInEstate)
	}
	e.tenant.ResetLog()
}

// azscope creates the objects, since azurerm would wait minutes for each.
func TestEveryObjectKeepsItsSubscriptionAndIdentityThereAndBack(t *testing.T) {
	t.Parallel()
	for _, cli := range acctest.CLIs {
		t.Run(cli.Name, func(t *testing.T) {
			t.Parallel()
			e := newEstate(t, cli)
			e.Run("get").ExpectSuccess()
			e.succeed()
			e.Init()
			e.Apply().ExpectNoWarning()
			e.expectServedBy("azscope")

			for _, step := range []struct {
				provider string
				flags    []string
			}{{"azurerm", []string{"-undo"}}, {"azscope", nil}} {
				state := e.ReadFile("terraform.tfstate")
				e.succeed(step.flags...)
				if e.ReadFile("terraform.tfstate") != state {
					t.Error("the state was changed")
				}
				e.Apply().ExpectEmpty().ExpectNoWarning()
				acctest.ExpectNoWrites(t, e.tenant)
				e.expectServedBy(step.provider)
			}

			// The guide's steps for a new clone.
			check(t, os.RemoveAll(filepath.Join(e.dir, "data", "modules")))
			expectAll(t, e.fail(), "Run azscope-adopt -undo, terraform get")
			e.succeed("-undo")
			e.Run("get").ExpectSuccess()
			expectAll(t, e.fail("-check"), "Not adopted: module.git.azurerm_management_lock.this", "Not adopted: module.git.module.inner.azurerm_policy_definition.this")
			e.succeed()
			e.succeed("-check")
		})
	}
}

func TestAnotherRootModuleCannotUseAnAdoptedModuleUnawares(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, acctest.Simulated(t, armsim.Instant()).Env(), acctest.Options{CLI: acctest.OldestTerraform})
	check(t, os.CopyFS(filepath.Join(w.Dir, "shared"), os.DirFS("testdata/estate/modules/definition")))
	w.WriteFile("shared/main.tf", strings.Replace(w.ReadFile("shared/main.tf"), `azurerm = { source = "hashicorp/azurerm" }`, "", 1))
	w.WriteFile("other/main.tf", "module \"shared\" {\n source = \"../shared\"\n name = \"other\"\n}\n")
	expectAll(t, folder{t: t, dir: filepath.Join(w.Dir, "other")}.succeed(), "../shared is outside this root module")

	w.Write("module \"shared\" {\n source = \"./shared\"\n name = \"this\"\n}\n")
	w.TryPlan("-target=module.shared.azurerm_policy_definition.this").ExpectError("Run azscope-adopt in the root module")
	folder{t: t, dir: w.Dir}.succeed()
	w.Plan().ExpectChanges(map[string]string{"module.shared.azurerm_policy_definition.this": "create"})
	folder{t: t, dir: filepath.Join(w.Dir, "other")}.succeed("-check")
}

func TestEachInstanceOfAnOpenTofuProviderKeepsItsSubscription(t *testing.T) {
	t.Parallel()
	tenant := acctest.Simulated(t, armsim.Instant())
	env, err := tenant.TLSEnv(t.TempDir())
	check(t, err)
	w := acctest.NewWorkspace(t, env, acctest.Options{CLI: acctest.OpenTofu, Installed: true, Azurerm: true})
	check(t, os.CopyFS(filepath.Join(w.Dir, "definition"), os.DirFS("testdata/estate/modules/definition")))
	w.WriteFile("main.tofu", fmt.Sprintf(`
provider "azurerm" {
  alias           = "by_name"
  for_each        = { first = %q, second = %q }
  subscription_id = each.value
  features {}
}
module "each" {
  source    = "./definition"
  for_each  = toset(["first", "second"])
  name      = each.key
  providers = { azurerm = azurerm.by_name[each.key] }
}`, armsim.SubscriptionGUID(0), armsim.SubscriptionGUID(1)))
	folder{t: t, dir: w.Dir}.succeed("-cli", "tofu")
	w.Apply()
	for i, name := range []string{"first", "second"} {
		w.ExpectAttributes(fmt.Sprintf("module.each[%q].azurerm_policy_definition.this", name), map[string]string{
			"id": armsim.SubscriptionID(armsim.SubscriptionGUID(i)) + "/providers/Microsoft.Authorization/policyDefinitions/" + name,
		})
	}
}
