package policyrule_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

// BenchmarkCheckLibrary checks the rules and parameters of every definition and set in the ALZ library.
func BenchmarkCheckLibrary(b *testing.B) {
	policies := library(b, "alz-library")
	for b.Loop() {
		for _, properties := range policies {
			d := policyrule.DefinitionOf(properties)
			problems := policyrule.CheckDeclarations(d.Parameters)
			if !d.Rule.IsZero() {
				problems = append(problems, d.Check().Problems...)
			}
			if len(problems) > 0 {
				b.Fatal(problems)
			}
		}
	}
	b.ReportMetric(float64(len(policies)), "policies")
}

// BenchmarkEvaluate takes the corpus's rules that reach a verdict on a resource of their own type, and evaluates in turn
// the 21 nearest the median size.
func BenchmarkEvaluate(b *testing.B) {
	type sample struct {
		name   string
		size   int
		policy *policyrule.Policy
		in     policyrule.Input
	}
	var samples []sample
	aliases := catalogue(b)
	for name, properties := range realPolicies(b) {
		d := policyrule.DefinitionOf(properties)
		if policy, err := policyrule.Parse(d); err == nil {
			in := policyrule.Input{Resource: sampleFor(b, d), Aliases: aliases, Related: parse(b, `[{}]`)}
			if v, _ := policy.Evaluate(in); v.Result == holds || v.Result == doesNot {
				conditions := policyjson.NewArray(d.Rule.Get("if"), d.Rule.Get("then", "details", "existenceCondition"))
				samples = append(samples, sample{name, len(conditions.String()), policy, in})
			}
		}
	}
	slices.SortFunc(samples, func(a, b sample) int { return cmp.Or(a.size-b.size, cmp.Compare(a.name, b.name)) })
	median := samples[len(samples)/2-10:][:21]
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		s := median[i%len(median)]
		if _, err := s.policy.Evaluate(s.in); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(median[10].size), "condition-bytes")
}
