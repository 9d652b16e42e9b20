package acctest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
)

// LandingZone is one of the public libraries, deployed whole through examples/landing-zone with no placeholder left.
type LandingZone struct {
	Name    string
	library string // Within the corpus.
}

// The CAF library on its eight core groups, and the ALZ library on its architecture alz.
var (
	CAFLandingZone = LandingZone{Name: "caf", library: "caf-library"}
	ALZLandingZone = LandingZone{Name: "alz", library: "alz-library/platform/alz"}
	LandingZones   = []LandingZone{CAFLandingZone, ALZLandingZone}
)

// Prepare gives the tenant the built-in policies, as armsim -built-ins does, and returns an initialised workspace
// whose module "landing_zone" deploys it. It skips the test where the corpus is absent.
func (z LandingZone) Prepare(t testing.TB, tenant *armsim.Tenant, options Options) *Workspace {
	t.Helper()
	library, builtIns := Corpus(t, z.library), Corpus(t, "built-in-policies")
	w := NewWorkspace(t, tenant.Env(), options)
	w.check(tenant.LoadBuiltIns(builtIns))
	if z == CAFLandingZone {
		// Azure refuses this set as it is shipped: its member's latest version no longer takes an effect in lower case.
		const set = "policy_set_definition_es_enforce_encrypttransit.tmpl.json"
		shipped, err := os.ReadFile(filepath.Join(library, "policy_set_definitions", set))
		w.check(err)
		w.WriteFile(filepath.Join("fixes", set), strings.ReplaceAll(string(shipped), `"deny"`, `"Deny"`))
	}
	w.AddLandingZoneModule()
	w.Write(readTestdata(t, "landing-zone-"+z.Name+".tf"))
	w.WriteFile("locals.tf", fmt.Sprintf("locals {\n  library = %q\n  subscription = %q\n}\n", library, armsim.DefaultSubscription))
	w.Init()
	return w
}

// AddLandingZoneModule copies examples/landing-zone to ./landing-zone.
func (w *Workspace) AddLandingZoneModule() {
	w.t.Helper()
	w.check(os.CopyFS(filepath.Join(w.Dir, "landing-zone"), os.DirFS(Repository("examples", "landing-zone"))))
}
