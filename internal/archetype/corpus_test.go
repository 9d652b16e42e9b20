package archetype_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// reference is what the CAF module returned for some inputs.
type reference struct {
	Inputs struct {
		DefaultLocation   string          `json:"default_location"`
		Libraries         []string        `json:"libraries"`
		Overrides         json.RawMessage `json:"overrides"`
		TemplateVariables json.RawMessage `json:"template_variables"`
		Groups            map[string]struct {
			Archetype string `json:"archetype"`
			Parent    string `json:"parent"`
		} `json:"management_groups"`
	} `json:"inputs"`
	Groups map[string]*referenceGroup `json:"management_groups"`
}

type referenceGroup struct {
	Definitions []string                       `json:"policy_definitions"`
	Sets        []string                       `json:"policy_set_definitions"`
	Roles       []string                       `json:"role_definitions"`
	Assignments map[string]referenceAssignment `json:"policy_assignments"`
}

type referenceAssignment struct {
	DefinitionID string         `json:"definition_id"`
	Enforcement  string         `json:"enforcement_mode"`
	IdentityType string         `json:"identity_type"`
	Location     string         `json:"location"`
	NotScopes    []string       `json:"not_scopes"`
	Parameters   map[string]any `json:"parameters"`
}

type groupInput struct {
	Parent     string   `json:"parent,omitempty"`
	Archetypes []string `json:"archetypes"`
}

func readReference(tb testing.TB, name string) (reference, archetype.Input) {
	tb.Helper()
	folder := needs.Corpus(tb, "caf-expected")
	text, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		tb.Fatal(err)
	}
	ref := decode[reference](tb, string(text))
	in := archetype.Input{DefaultLocation: ref.Inputs.DefaultLocation, Overrides: ref.Inputs.Overrides, TemplateVariables: ref.Inputs.TemplateVariables}
	for _, library := range ref.Inputs.Libraries {
		in.Libraries = append(in.Libraries, filepath.Join(folder, library))
	}
	hierarchy := map[string]groupInput{}
	for name, g := range ref.Inputs.Groups {
		hierarchy[name] = groupInput{g.Parent, []string{g.Archetype}}
	}
	in.Hierarchy = encode(tb, hierarchy)
	return ref, in
}

// asReference reshapes a result as the reference files are.
func asReference(t *testing.T, result *archetype.Result) map[string]*referenceGroup {
	t.Helper()
	groups := map[string]*referenceGroup{}
	for name := range result.ManagementGroups {
		groups[name] = &referenceGroup{
			Definitions: namesOn(name, result.PolicyDefinitions),
			Sets:        namesOn(name, result.PolicySetDefinitions),
			Roles:       namesOn(name, result.RoleDefinitions),
			Assignments: map[string]referenceAssignment{},
		}
	}
	for key, a := range result.PolicyAssignments {
		out := referenceAssignment{a.PolicyDefinitionID, "DoNotEnforce", "None", a.Location, a.NotScopes, map[string]any{}}
		if a.Enforce {
			out.Enforcement = "Default"
		}
		for _, identity := range a.Identity {
			out.IdentityType = identity.Type
		}
		for name, wrapped := range decode[map[string]map[string]any](t, a.Parameters) {
			out.Parameters[name] = wrapped["value"]
		}
		group, name, _ := strings.Cut(key, "/")
		groups[group].Assignments[name] = out
	}
	return groups
}

func TestMatchesTheCAFModule(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ file, key string }{
		"default":                   {"default.json", ""},
		"extension, with full key":  {"with-extension.json", "contoso-landing-zones"},
		"extension, with CAF's key": {"with-extension.json", "landing-zones"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ref, in := readReference(t, test.file)
			in.Overrides = json.RawMessage(strings.Replace(string(in.Overrides), "contoso-landing-zones", test.key, 1))
			result := resolveCleanly(t, in)
			if diff := cmp.Diff(ref.Groups, asReference(t, result)); diff != "" {
				t.Errorf("(-CAF +ours):\n%s", diff)
			}
			equal(t, result.UnresolvedPlaceholders["contoso-platform/DenyAction-DeleteUAMIAMA"], []string{"resourceName", "resourceType"})
			role := result.RoleDefinitions["contoso/Network-Subnet-Contributor"]
			equal(t, role.Name+" "+role.GUID, "[CONTOSO] Network-Subnet-Contributor 430bab39-a5a7-5eb3-a985-d06c6f65efb9")
		})
	}
}

func TestALZLibrary(t *testing.T) {
	t.Parallel()
	result := resolveCleanly(t, archetype.Input{
		Libraries: []string{needs.Corpus(t, "alz-library/platform/alz")}, Architecture: "alz", DefaultLocation: "swedencentral",
		PolicyDefaultValues: json.RawMessage(`{"private_dns_zone_subscription_id": "` + subscription + `",
			"private_dns_zone_resource_group_name": "dns", "private_dns_zone_region": "swedencentral"}`),
	})
	equal(t, []int{len(result.ManagementGroups), len(result.PolicyDefinitions), len(result.PolicySetDefinitions), len(result.RoleDefinitions)}, []int{12, 149, 42, 5})
	for group, want := range map[string]int{"alz": 17, "landingzones": 53, "platform": 40, "corp": 5, "identity": 4, "online": 0} {
		equal(t, len(namesOn(group, result.PolicyAssignments)), want)
	}
	role := result.RoleDefinitions["alz/Network-Subnet-Contributor"]
	equal(t, role.Name+" "+role.GUID, "Network-Subnet-Contributor (alz) b0b8fb15-899d-5b9d-af28-c92583a31ed4")
	equal(t, role.AssignableScopes, []string{groupID + "alz"})
	for _, placeholder := range []string{"managementGroups/placeholder", "managementGroups/contoso", "${default_location}"} {
		if strings.Contains(string(encode(t, result.PolicyAssignments))+string(encode(t, result.PolicySetDefinitions)), placeholder) {
			t.Errorf("%s is left in the result", placeholder)
		}
	}
	equal(t, result.UnresolvedPlaceholders["alz/Deploy-MDFC-Config-H224"], []string{"emailSecurityContact", "logAnalytics"})
	equal(t, result.UnresolvedPlaceholders["corp/Deploy-Private-DNS-Zones"], nil) // Its zone IDs give way to the subscription.
}

func TestSLZLibraryBuildsOnALZ(t *testing.T) {
	t.Parallel()
	alz, slz := needs.Corpus(t, "alz-library/platform/alz"), needs.Corpus(t, "alz-library/platform/slz")
	in := archetype.Input{Libraries: []string{alz, slz}, Architecture: "slz", DefaultLocation: "swedencentral"}
	result := resolveCleanly(t, in)
	equal(t, len(result.ManagementGroups), 15)
	equal(t, result.UnresolvedPlaceholders["slz/Enforce-Sov-L1-Regions"], []string{"listOfAllowedLocations"})
	equal(t, len(namesOn("confidential_corp", result.PolicyAssignments)), 10)
	if len(result.UnresolvedPlaceholders["corp/Deploy-Private-DNS-Zones"]) < 50 {
		t.Errorf("the zone IDs are not reported: %v", result.UnresolvedPlaceholders["corp/Deploy-Private-DNS-Zones"])
	}

	in.Libraries = []string{slz}
	_, problems := archetype.Resolve(in)
	expectProblems(t, problems, "error: *alz_library_metadata.json*the tag platform/alz/2026.04.2*list that before")
}

// BenchmarkResolve adds groups to the CAF hierarchy. Each has es_landing_zones, the largest archetype (52
// assignments), and an override. Every run reads the library afresh.
func BenchmarkResolve(b *testing.B) {
	for _, size := range []int{100, 300, 1000} {
		b.Run(fmt.Sprint(size, " groups"), func(b *testing.B) {
			_, in := readReference(b, "default.json")
			hierarchy, overrides := decode[map[string]groupInput](b, string(in.Hierarchy)), map[string]json.RawMessage{}
			for len(hierarchy) < size {
				name := fmt.Sprint("team-", len(hierarchy))
				hierarchy[name] = groupInput{"contoso", []string{"es_landing_zones"}}
				overrides[name] = json.RawMessage(`{"enforcement_mode": {"Deny-Subnet-Without-Nsg": false}}`)
			}
			in.Hierarchy, in.Overrides = encode(b, hierarchy), encode(b, overrides)
			b.ReportAllocs()
			var result *archetype.Result
			for b.Loop() {
				result = resolveCleanly(b, in)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/(1<<20), "process-MiB")
			b.ReportMetric(float64(len(result.PolicyAssignments)), "assignments")
		})
	}
}

func namesOn[T any](group string, objects map[string]T) []string {
	names := []string{}
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		if name, ok := strings.CutPrefix(key, group+"/"); ok {
			names = append(names, name)
		}
	}
	return names
}
