package policy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func (f fixture) loadCorpusBuiltIns() {
	f.t.Helper()
	if err := f.tenant.LoadBuiltIns(acctest.Corpus(f.t, "built-in-policies", "definitions.jsonl")); err != nil {
		f.t.Fatal(err)
	}
}

// splitLibrary gives each of the library's objects a directory with a file for each property, in the library's own key
// order. Decoding them in a for_each instead would take Terraform minutes.
func (f fixture) splitLibrary(library, kind string) {
	f.t.Helper()
	files, _ := filepath.Glob(filepath.Join(library, "*", kind, "*.json"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			f.t.Fatal(err)
		}
		object, err := policyjson.Parse(string(text))
		if err != nil {
			f.t.Fatalf("%s: %v", file, err)
		}
		for _, property := range strings.Fields("displayName description mode metadata parameters policyRule policyDefinitions") {
			value := object.Get("properties", property)
			content := value.Text()
			if value.Kind() != policyjson.String {
				content = value.String()
			}
			f.WriteFile(filepath.Join(kind, object.Get("name").Text(), property), content)
		}
		f.WriteFile(filepath.Join(kind+"-names", object.Get("name").Text()), "")
	}
}

func TestTheLandingZoneLibraryAppliesAndPlansEmpty(t *testing.T) {
	f := start(t)
	f.loadCorpusBuiltIns()
	library := acctest.Corpus(t, "alz-library", "platform")
	f.tenant.AddGroup("contoso", "") // The library's sets expect its definitions there.
	common := func(kind string) string {
		f.splitLibrary(library, kind)
		return fmt.Sprintf(`for_each = local.%[1]s
  name                = each.key
  management_group_id = "contoso"
  display_name        = file("%[1]s/${each.key}/displayName")
  description         = file("%[1]s/${each.key}/description")
  metadata            = file("%[1]s/${each.key}/metadata")
  parameters          = file("%[1]s/${each.key}/parameters")`, kind)
	}
	f.Write(`
locals {
  policy_definitions     = fileset("policy_definitions-names", "*")
  policy_set_definitions = fileset("policy_set_definitions-names", "*")
}
resource "azscope_policy_definition" "all" {
  %s
  mode        = file("policy_definitions/${each.key}/mode")
  policy_rule = file("policy_definitions/${each.key}/policyRule")
}
resource "azscope_policy_set_definition" "all" {
  %s
  policy_definitions = file("policy_set_definitions/${each.key}/policyDefinitions")
  depends_on         = [azscope_policy_definition.all]
}`, common("policy_definitions"), common("policy_set_definitions"))
	applied := f.Apply().AllowWarning("Azure may refuse") // Each is judged below.
	if len(applied.Changes) != 149+42 {
		t.Errorf("applied %d definitions and sets", len(applied.Changes))
	}
	// The corpus lacks version 8 of this built-in, which two sets version, so the simulator serves version 9's allowed values.
	const lacksVersion = "1a5b4dca-0b6f-4cf5-907c-56316bc1bf3d"
	for _, warning := range applied.Warnings {
		if strings.Contains(warning.Detail, "\n") || !strings.Contains(warning.Detail, lacksVersion) {
			t.Errorf("a library that Azure accepts gave a %s", warning)
		}
	}
	f.Plan().ExpectEmpty()
}
