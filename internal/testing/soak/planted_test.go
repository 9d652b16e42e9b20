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
		sound:   "diags = m.place(ctx, wanted.subscription, wanted.group)",
		faulty:  "_ = m.tree.Detach(ctx, before.subscription, before.group); diags = m.place(ctx, wanted.subscription, wanted.group)",
		symptom: "which neither the configuration nor a warning named",
	},
	{
		name: "claims are ignored", file: "services/managementgroup/move.go",
		sound:   "return m.claims.Claimed(subscription.ID().Key())",
		faulty:  "return false",
		symptom: "the parent of",
	},
	{
		name: "an old grant is deleted before the new one exists", file: "services/rbac/assignment.go",
		sound:   "leaving, effort.giving = append(leaving, assignment), true",
		faulty:  "leaving, effort.giving = append(leaving, assignment), true; _ = s.roles.DeleteAssignment(ctx, assignment)",
		symptom: "lost grant .* before it had",
	},
	{
		name: "an old grant is never deleted", file: "services/rbac/assignment.go",
		sound:   "if err := s.revoke(ctx, old); err != nil {",
		faulty:  "if err := ctx.Err(); err != nil {",
		symptom: "the grants after a successful apply",
	},
	{
		name: "a write with no answer is taken to have failed", file: "azure/transport.go",
		sound:   "inDoubt = request.writes()",
		faulty:  "inDoubt = false",
		symptom: "is in state 0 times|every fault was one to retry",
	},
}

// Without -planted, this only checks that each fault can still be planted.
func TestPlantedFaultsAreFound(t *testing.T) {
	for _, fault := range plantedFaults {
		t.Run(fault.name, func(t *testing.T) {
			file := acctest.Repository("internal", fault.file)
			source, err := os.ReadFile(file)
			if err != nil || strings.Count(string(source), fault.sound) != 1 {
				t.Fatalf("%s must hold %q once (%v)", fault.file, fault.sound, err)
			}
			if !*planted {
				return
			}
			faulty := writeScratch(t, "faulty.go", strings.Replace(string(source), fault.sound, fault.faulty, 1))
			overlay := writeScratch(t, "overlay.json", fmt.Sprintf(`{"Replace": {%q: %q}}`, file, faulty))
			output, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-timeout=0", "-parallel=6",
				"-run=TestRandomEditsUnderFaults", ".", "-sequences=200", "-stop-early").CombinedOutput()
			found := regexp.MustCompile(".*(" + fault.symptom + ").*").Find(output)
			if found == nil {
				t.Fatalf("no sequence showed %q:\n%s", fault.symptom, output)
			}
			t.Log(strings.TrimSpace(string(found)))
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
