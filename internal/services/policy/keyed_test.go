package policy_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

const newForm = "shows every reference as changed"

var changedLine = regexp.MustCompile(`(?m)^\s+[-+~] `)

func TestDroppingOneKeyedReferenceShowsOnlyThat(t *testing.T) {
	f := start(t)
	const id, builtIn = subscription + sets + "s", definitions + "growing"
	f.addBuiltIn(builtIn, `"version":"1.0.0","parameters":{"tag":{"type":"String"}}`)
	f.Write(setOf(`policy_definitions = jsonencode({ for i in range(17) : "tag-${i}" => {
	  policyDefinitionId = "` + builtIn + `/"
	  parameters         = { tag = { value = "value-${i}" } }
	} if i != -1 })`))
	f.Apply().ExpectNoWarning()
	f.ExpectAttributes(setAddress, map[string]string{"policy_definition_reference": "[]"})

	// A reference that gives no version keeps the one it has, and is checked against that.
	f.addBuiltIn(builtIn, `"version":"2.0.0"`)
	f.edit("!= -1", "!= 3")
	printed := f.Run("plan", "-out=saved").ExpectSuccess().Output
	_, printed, _ = strings.Cut(printed, "will perform the following actions")
	if lines := len(changedLine.FindAllString(printed, -1)); lines >= 20 || !strings.Contains(printed, "- tag-3") || strings.Count(printed, "value-") != 1 {
		t.Errorf("the plan has %d changed lines, and should show tag-3 alone:\n%s", lines, printed)
	}
	f.Apply("saved")
	if got, want := f.storedReferences("definitionVersion"), strings.Fields(strings.Repeat("1.*.* ", 16)); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("Azure holds the versions %s, want %s", got, want)
	}

	f.tamper(id, `"value-5"`, `"theirs"`)
	f.Apply().ExpectChanges(all("update", setAddress)).ExpectNoWarning()
	f.expectStored(id, `"policyDefinitionReferenceId":"tag-5"`, `"value-5"`)
	f.Plan().ExpectEmpty()
}

func TestSwitchingToOrFromKeyedReferencesIsNoChange(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	reference := func(tag string) string {
		return fmt.Sprintf(`{ policyDefinitionId = %q, parameters = { tag = { value = %q } } }`, platform+definitions+"tag", tag)
	}
	forms := func(first string) (blocks, array, keyed string) {
		return setOf(tagReference(`"`+first+`"`, `reference_id = "z"`), tagReference(`"b"`, `reference_id = "a"`)),
			setOf(`policy_definitions = jsonencode([` + reference(first) + `, ` + reference("b") + `])`),
			setOf(`policy_definitions = jsonencode({ z = ` + reference(first) + `, a = ` + reference("b") + ` })`)
	}
	expectEmptyPlans := func(configs ...string) {
		t.Helper()
		for _, config := range configs {
			f.Write(config)
			f.Plan().ExpectEmpty()
		}
	}
	blocks, _, keyed := forms("first")
	f.Write(blocks)
	f.Apply()
	expectEmptyPlans(keyed)

	blocks, array, keyed := forms("second")
	f.Write(keyed)
	f.Apply().ExpectChanges(all("update", setAddress)).ExpectWarning(newForm, "changes z")
	f.ExpectAttributes(setAddress, map[string]string{"policy_definition_reference": "[]"})
	expectEmptyPlans(blocks, array)

	// A value that is unknown in the plan turns out to be no change.
	f.Write(replaced(t, blocks, `"second"`, `terraform_data.late.output`) + `resource "terraform_data" "late" { input = "second" }`)
	f.Apply()

	blocks, _, _ = forms("third")
	f.Write(blocks + `output "version" { value = azscope_policy_set_definition.s.policy_definition_reference[0].version }`)
	f.Apply().ExpectWarning(newForm, "changes z")
	f.expectStored(subscription+sets+"s", "third")
	if version := f.Output("version"); version != "1.*.*" {
		t.Errorf("the version is read back as %q", version)
	}
}

func TestTheFirstEditInANewFormSaysWhatReallyChanges(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	config := func(tags, form string) string {
		return setOf(`policy_definitions = jsonencode(`+form+`)`) + `locals {
		  references = { for id, tag in ` + tags + ` : id => {
		    policyDefinitionReferenceId = id
		    policyDefinitionId          = "` + platform + definitions + `tag"
		    parameters                  = { tag = { value = tag } }
		  } }
		}`
	}
	f.Write(config(`{ dropped = "a", edited = "b", kept = "c" }`, "values(local.references)"))
	f.Apply()
	f.Write(config(`{ added = "d", edited = "secret", kept = "c" }`, "local.references"))
	f.Plan().ExpectWarning(newForm, "removes dropped", "adds added", "changes edited").ExpectNoWarning("kept").ExpectNoWarning("secret")
}

func TestKeyedReferencesAreNamedByKey(t *testing.T) {
	start(t).planChecks(everyDiagnostic, []check{
		{"set_definition", `Reference "tls", ` + armsim.VersionedPolicy + `: There is no parameter "x"`, arguments{
			"policy_definitions": `jsonencode({ tls = { policyDefinitionId = "` + armsim.VersionedPolicy + `", parameters = { x = { value = 1 } } } })`,
		}},
		{"set_definition", "at least one policy definition reference", arguments{"policy_definitions": `"{}"`}},
	})
}

func TestTheVersionThatAzureStampedOnAKeyedReferenceIsNotDoubted(t *testing.T) {
	t.Parallel()
	f := newFixture(t, armsim.Instant(), acctest.Options{})
	f.Write(setOf(`parameters = jsonencode({ tag = { type = "String", defaultValue = "one" } })
	policy_definitions = jsonencode({
	  preview = { policyDefinitionId = "` + armsim.PreviewPolicy + `" }
	  tag     = { policyDefinitionId = "` + armsim.RequireTagPolicy + `", parameters = { tagName = { value = "[parameters('tag')]" } } }
	})`))
	f.Apply()
	f.edit(`"one"`, `"two"`)
	f.Plan().ExpectChanges(all("update", setAddress)).ExpectNoWarning()
}
