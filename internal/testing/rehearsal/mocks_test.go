package rehearsal

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/provider"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const mocksFile = "examples/mocks/azscope.tfmock.hcl"

// A mock gives a computed string eight random characters, which the next resource's validation or jsondecode refuses
// where the string should be an ID, JSON or one of a few words. These patterns match such attributes' names.
var (
	holdsID   = regexp.MustCompile(`(^|_)(id|scope)$`)
	holdsJSON = regexp.MustCompile(`^(metadata|parameters|parameter_values|policy_rule|policy_definitions)$`)
	holdsWord = regexp.MustCompile(`^(mode|enforcement_mode|policy_type|principal_type|version|definition_version|condition_version)$`)
)

// azurermAffixes are what azurerm adds to Azure's ID, in a tenant_scoped_id and in a role definition's id.
var azurermAffixes = regexp.MustCompile(`^/tenants/[^/]+|\|.*`)

// readMocks gives each default by its path, such as mock_resource.azscope_policy_assignment.identity.principal_id.
func readMocks(t *testing.T) (content []byte, defaults map[string]string) {
	t.Helper()
	content, err := os.ReadFile(acctest.Repository(mocksFile))
	check(t, err)
	file, diags := hclsyntax.ParseConfig(content, mocksFile, hcl.InitialPos)
	defaults = map[string]string{}
	var add func(path string, value cty.Value)
	add = func(path string, value cty.Value) {
		if value.Type() == cty.String {
			defaults[path] = value.AsString()
			return
		}
		for name, inner := range value.AsValueMap() {
			add(path+"."+name, inner)
		}
	}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		value, more := block.Body.Attributes["defaults"].Expr.Value(nil)
		if diags = diags.Extend(more); diags.HasErrors() {
			t.Fatal(diags)
		}
		add(block.Type+"."+block.Labels[0], value)
	}
	return content, defaults
}

// computedStrings gives each attribute's name by its path.
func computedStrings(path string, block *tfprotov5.SchemaBlock, into map[string]string) {
	for _, attribute := range block.Attributes {
		if attribute.Computed && attribute.Type.Is(tftypes.String) {
			into[path+"."+attribute.Name] = attribute.Name
		}
	}
	for _, nested := range block.BlockTypes {
		computedStrings(path+"."+nested.TypeName, nested.Block, into)
	}
}

func TestEveryAttributeThatNeedsAMockDefaultHasOne(t *testing.T) {
	server, err := provider.NewServer(t.Context(), "test", os.Getenv)
	check(t, err)
	served, err := server.GetProviderSchema(t.Context(), &tfprotov5.GetProviderSchemaRequest{})
	check(t, err)
	computed := map[string]string{}
	for kind, schemas := range map[string]map[string]*tfprotov5.Schema{"mock_resource": served.ResourceSchemas, "mock_data": served.DataSourceSchemas} {
		for name, schema := range schemas {
			computedStrings(kind+"."+name, schema.Block, computed)
		}
	}

	_, defaults := readMocks(t)
	for path, name := range computed {
		value, isGiven := defaults[path]
		_, notID := resourceid.Parse(azurermAffixes.ReplaceAllString(value, ""))
		_, notGUID := resourceid.ParseGUID(value)
		switch needsID := holdsID.MatchString(name) && name != "reference_id"; {
		case !isGiven && (needsID || holdsJSON.MatchString(name) || holdsWord.MatchString(name)):
			t.Errorf("%s lacks a default for %s", mocksFile, path)
		case needsID && notID != nil && notGUID != nil, holdsJSON.MatchString(name) && !json.Valid([]byte(value)):
			t.Errorf("the default for %s is malformed: %q", path, value)
		}
	}
	for path := range defaults {
		if computed[path] == "" {
			t.Errorf("%s has a default for %s, which is no computed string", mocksFile, path)
		}
	}
}

// The examples hand one resource's attributes to the next, as users' modules do.
func TestEveryResourceExampleAppliesWithTheMockDefaults(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, nil, acctest.Options{CLI: acctest.Terraform, Installed: true})
	check(t, os.CopyFS(w.Dir, os.DirFS(acctest.Repository("examples"))))
	w.WriteFile("all.tftest.hcl", "mock_provider \"azscope\" { source = \"./mocks\" }\nrun \"all\" {}\n")
	w.WriteFile("resources/aliases/main.tf", acctest.WithProviderLine(acctest.Estate(t)))
	examples, err := os.ReadDir(filepath.Join(w.Dir, "resources"))
	check(t, err)
	var calls strings.Builder
	for _, example := range examples {
		w.WriteFile("resources/"+example.Name()+"/override.tf", acctest.RequiredProviders)
		fmt.Fprintf(&calls, "module %q { source = %q }\n", example.Name(), "./resources/"+example.Name())
	}
	w.Write(calls.String())
	expectOnePass(t, w)
}

// OpenTofu's mock_provider has no source, so the guide says to paste the blocks in.
func TestTheMockDefaultsWorkPastedIntoAnOpenTofuTest(t *testing.T) {
	t.Parallel()
	w := acctest.NewWorkspace(t, nil, acctest.Options{CLI: acctest.OpenTofu, Installed: true})
	check(t, os.CopyFS(w.Dir, os.DirFS(acctest.Repository("examples", "modules", "tested-group"))))
	mocks, _ := readMocks(t)
	mocks = regexp.MustCompile(`(?m)^ *identity .*`).ReplaceAll(mocks, nil) // It refuses a default for a block that is absent.
	w.WriteFile("terraform.tf", "")
	check(t, os.Remove(filepath.Join(w.Dir, "tests", "simulated.tftest.hcl")))
	w.WriteFile("tests/mocked.tftest.hcl", strings.Replace(w.ReadFile("tests/mocked.tftest.hcl"), `source = "../../mocks"`, string(mocks), 1))
	expectOnePass(t, w)
}

func expectOnePass(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	if output := w.Run("test").ExpectSuccess().Output; !strings.Contains(output, "1 passed, 0 failed") {
		t.Error(output)
	}
}
