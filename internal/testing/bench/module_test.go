package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const (
	// builtInDefinitions is about what Azure/azure-policy holds for all clouds together, so more than any one lists.
	builtInDefinitions = 5000
	// modulePlanBudget is under half of the read bucket.
	modulePlanBudget = 120
)

// BenchmarkUnchangedModule plans examples/landing-zone itself, data sources included.
func BenchmarkUnchangedModule(b *testing.B) {
	work := "Unchanged plan, the landing-zone module with the ALZ library, among 5,000 built-in definitions"
	compare(b, work, []contender{azscope}, func(b *testing.B, who contender) func() measurement {
		tenant := acctest.Simulated(b, armsim.Instant())
		s := stage{acctest.ALZLandingZone.Prepare(b, tenant, acctest.Options{Installed: true, RemoteState: true}), tenant, who}
		s.AllowWarning()
		padBuiltIns(b, tenant)
		s.Apply()
		tenant.Adjust(func(behaviour *armsim.Behaviour) { *behaviour = armsim.Azure() })
		return func() measurement {
			m := s.unchangedPlan()
			if m.requests > modulePlanBudget {
				b.Errorf("the plan made %d requests, and may make %d", m.requests, modulePlanBudget)
			}
			return m
		}
	})
}

// padBuiltIns adds copies of the corpus's definitions under new names, so that the listing has Azure's size.
func padBuiltIns(b *testing.B, tenant *armsim.Tenant) {
	b.Helper()
	content, err := os.ReadFile(filepath.Join(acctest.Corpus(b, "built-in-policies"), "definitions.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	lines := bytes.Split(bytes.TrimSpace(content), []byte("\n"))
	var copies strings.Builder
	for n := len(lines); n < builtInDefinitions; n++ {
		definition := decode[map[string]json.RawMessage](b, string(lines[n%len(lines)]))
		definition["id"] = encode(fmt.Sprintf("/providers/Microsoft.Authorization/policyDefinitions/%08d-c0b1-4000-8000-000000000000", n))
		copies.Write(encode(definition))
	}
	if err := tenant.AddBuiltIns(copies.String()); err != nil {
		b.Fatal(err)
	}
}
