package soak

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

var planted = flag.Bool("planted", false, "build the provider with each planted fault, and expect a sequence to fail")

// plantedFault replaces text in one of the provider's files, through the compiler's overlay.
type plantedFault struct {
	name, file, sound, faulty string
	// symptom matches the invariant that should notice.
	symptom string
}

var plantedFaults = []plantedFault{
	{
		name: "a move detaches first", file: "services/managementgroup/association.go",
		sound:   "op.Update(ctx, want)",
		faulty:  "_ = op.Store.Remove(ctx, old); op.Update(ctx, want)",
		symptom: "which neither the configuration nor a warning named",
	},
	{
		name: "a subscription is released though another resource has claimed it", file: "azure/handover.go",
		sound:   "return wanted, claimed",
		faulty:  "return wanted, claimed && !s.AlwaysExists",
		symptom: "the parent of",
	},
	{
		name: "an old role assignment is deleted before the new one exists", file: "services/rbac/assignment_apply.go",
		sound:   "op.Store.Offer(assignment)",
		faulty:  "_ = op.Store.Remove(context.Background(), assignment)",
		symptom: "lost role assignment .* before it had",
	},
	{
		name: "an old role assignment is never deleted", file: "services/rbac/assignment_apply.go",
		sound:   "return op.Delete(ctx, assignment, ",
		faulty:  "return true || op.Delete(ctx, assignment, ",
		symptom: "the role assignments after a successful apply",
	},
	{
		name: "a write with no answer is taken to have failed", file: "azure/transport.go",
		sound:   "inDoubt = request.writes()",
		faulty:  "inDoubt = false",
		symptom: "is in state 0 times|every fault was one to retry",
	},
	{
		name: "a create does not look for an object with its name", file: "azure/store_create.go",
		sound:   "if !r.generated && !s.AlwaysExists {",
		faulty:  "if false {",
		symptom: "foreign object .* was written",
	},
	{
		name: "the caller's own role assignment is deleted like any other", file: "azure/roles/reliance.go",
		sound:   "if err != nil || !direct && !a.mayBeToGroup() {",
		faulty:  "if err != nil || true {",
		symptom: "the caller was locked out",
	},
	{
		name: "a holder deletes what another resource has taken", file: "azure/handover.go",
		sound:   "return !s.Claimed(object) && ",
		faulty:  "return (!s.Claimed(object) || !s.AlwaysExists) && ",
		symptom: "is missing, though it was configured before and after",
	},
	{
		name: "the start of a task is sent again when its answer is lost", file: "azure/remediations/run.go",
		sound:   "put.Once = true",
		faulty:  "put.Once = false",
		symptom: "ran 2 times, and the plan said 1",
	},
}

// A fault can break other invariants first, so sequences run in batches until one shows its symptom.
const (
	batchSize     = 12
	mostSequences = 240
)

// Without -planted, this only checks that each fault can still be planted, and compiles.
func TestPlantedFaultsAreFound(t *testing.T) {
	for _, fault := range plantedFaults {
		t.Run(fault.name, func(t *testing.T) {
			file := acctest.Repository("internal", fault.file)
			source, err := os.ReadFile(file)
			if err != nil || strings.Count(string(source), fault.sound) != 1 {
				t.Fatalf("%s must hold %q once (%v)", fault.file, fault.sound, err)
			}
			faulty := writeScratch(t, "faulty.go", strings.Replace(string(source), fault.sound, fault.faulty, 1))
			overlay := writeScratch(t, "overlay.json", fmt.Sprintf(`{"Replace": {%q: %q}}`, file, faulty))
			binary, build := filepath.Join(t.TempDir(), "soak.test"), []string{"build", "-overlay", overlay, filepath.Dir(file)}
			if *planted {
				build = []string{"test", "-c", "-o", binary, "-overlay", overlay, "-vet=off"}
			}
			if output, err := exec.CommandContext(t.Context(), "go", build...).CombinedOutput(); err != nil {
				t.Fatalf("building with the fault: %v\n%s", err, output)
			} else if !*planted {
				return
			}
			symptom := regexp.MustCompile(`(?m)^ *\w+_test\.go:\d+: .*(` + fault.symptom + ").*")
			for seed := 1; seed <= mostSequences; seed += batchSize {
				// A fault can also make an apply wait for minutes. -test.v has by then printed what the others found.
				output, _ := exec.CommandContext(t.Context(), binary, "-test.run=TestRandomEditsUnderFaults", "-test.v", "-test.timeout=2m",
					fmt.Sprint("-test.parallel=", batchSize), fmt.Sprint("-sequences=", batchSize), fmt.Sprint("-seed=", seed)).CombinedOutput()
				if found := symptom.Find(output); found != nil {
					t.Logf("within %d sequences: %s", seed+batchSize-1, strings.TrimSpace(string(found)))
					return
				}
			}
			t.Fatalf("none of %d sequences showed %q", mostSequences, fault.symptom)
		})
	}
}

func writeScratch(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
