package policy_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// measure also reports the processor time of Terraform and the provider, which other load on the machine affects less.
func measure(b *testing.B, f fixture, run func() acctest.Result) {
	b.Helper()
	f.tenant.ResetLog()
	var cpu time.Duration
	for b.Loop() {
		process := run().Process
		cpu += process.UserTime() + process.SystemTime()
	}
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
	b.ReportMetric(float64(len(f.tenant.Reads())+len(f.tenant.Writes()))/float64(b.N), "requests/op")
}

// BenchmarkCreateSet times a whole apply.
func BenchmarkCreateSet(b *testing.B) {
	f := newFixture(b, armsim.Instant(), acctest.Options{Installed: true})
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(setOf(tagReference(`"a"`), tagReference(`"b"`)))
	f.Init()
	measure(b, f, func() acctest.Result {
		f.tenant.RemovePolicy(subscription + sets + "s")
		f.WriteFile("terraform.tfstate", "")
		return f.Apply().ExpectChanges(all("create", setAddress))
	})
}

func BenchmarkRefresh200PolicyObjects(b *testing.B) {
	for name, config := range map[string]string{
		"definitions": manyObjects(200, 0, 0),
		"mixed":       manyObjects(100, 40, 60),
	} {
		b.Run(name, func(b *testing.B) {
			f := newFixture(b, armsim.Instant(), acctest.Options{Installed: true})
			f.put(platform+definitions+"tag", tagDefinition)
			f.Write(config)
			f.Apply()
			f.tenant.Adjust(func(behaviour *armsim.Behaviour) { *behaviour = armsim.Azure() })
			measure(b, f, func() acctest.Result { return f.Plan().ExpectEmpty() })
			f.expectFewReads(b.N)
		})
	}
}

// BenchmarkUnchangedPlanOfTheLargestSet uses a custom copy of the 823-reference built-in, less its unused parameters.
func BenchmarkUnchangedPlanOfTheLargestSet(b *testing.B) {
	for name, references := range map[string]string{
		"json": `policy_definitions = jsonencode(local.set.policyDefinitions)`,
		"blocks": `dynamic "policy_definition_reference" {
    for_each = local.set.policyDefinitions
    iterator = reference
    content {
      policy_definition_id = reference.value.policyDefinitionId
      reference_id         = reference.value.policyDefinitionReferenceId
      version              = reference.value.definitionVersion
      parameter_values     = jsonencode(lookup(reference.value, "parameters", {}))
      policy_group_names   = reference.value.groupNames
    }
  }`,
	} {
		b.Run(name, func(b *testing.B) {
			f := newFixture(b, armsim.Instant(), acctest.Options{Installed: true})
			f.loadCorpusBuiltIns()
			f.WriteFile("set.json", largestSet(b).String())
			f.Write(`locals { set = jsondecode(file("set.json")) }` + setOf(references, `parameters = jsonencode(local.set.parameters)
  dynamic "policy_definition_group" {
    for_each = local.set.policyDefinitionGroups
    content {
      name                            = policy_definition_group.value.name
      additional_metadata_resource_id = policy_definition_group.value.additionalMetadataId
    }
  }`))
			f.Apply()
			measure(b, f, func() acctest.Result { return f.Plan().ExpectEmpty() })
		})
	}
}

func largestSet(b *testing.B) policyjson.Value {
	b.Helper()
	lines, err := os.ReadFile(acctest.Corpus(b, "built-in-policies", "sets.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		set, _ := policyjson.Stored(line)
		properties := set.Get("properties")
		if references, _ := policyjson.ParseReferences(properties.Get("policyDefinitions").String()); len(references) == 823 {
			parameters := properties.Get("parameters")
			unused := policyrule.ReferenceUsage(references).Unused(parameters)
			if len(unused) != 45 {
				b.Fatalf("%d parameters are unused, want 45", len(unused))
			}
			used := policyjson.Field{Key: "parameters", Value: parameters.Without(unused...)}
			return policyjson.NewObject(append(properties.Without("parameters").Fields(), used)...)
		}
	}
	b.Fatal("the corpus has no set of 823 references")
	return policyjson.Value{}
}
