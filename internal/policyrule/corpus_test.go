package policyrule_test

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// lines decodes a file of the corpus that has one object a line.
func lines[T any](t testing.TB, elements ...string) []T {
	t.Helper()
	file, err := os.Open(needs.Corpus(t, elements...))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var reader io.Reader = file
	if strings.HasSuffix(file.Name(), ".gz") {
		if reader, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	var all []T
	for decoder := json.NewDecoder(reader); decoder.More(); {
		var line T
		if err := decoder.Decode(&line); err != nil {
			t.Fatal(err)
		}
		all = append(all, line)
	}
	return all
}

func catalogue(t testing.TB) policyrule.Aliases {
	t.Helper()
	paths := map[string]map[string]string{}
	for _, line := range lines[struct {
		Type    string
		Aliases map[string]string
	}](t, "policy-evaluation", "aliases.jsonl.gz") {
		paths[line.Type] = line.Aliases
	}
	return policyrule.NewAliases(paths)
}

// library returns the properties of every definition and set in a library, by file.
func library(t testing.TB, name string) map[string]policyjson.Value {
	t.Helper()
	found, root := map[string]policyjson.Value{}, os.DirFS(needs.Corpus(t, name))
	isPolicy := regexp.MustCompile(`policy_(set_)?definition.*\.json$`)
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !isPolicy.MatchString(filepath.Base(path)) {
			return err
		}
		text, err := fs.ReadFile(root, path)
		if v, malformed := policyjson.ParseFile(string(text)); malformed == nil && v.Get("name").Text() != "" { // A template may not be JSON.
			found[path] = v.Get("properties")
		}
		return err
	})
	if err != nil || len(found) < 100 {
		t.Fatalf("%s has %d policies: %v", name, len(found), err)
	}
	return found
}

func realPolicies(t testing.TB) map[string]policyjson.Value {
	t.Helper()
	all := library(t, "alz-library")
	for path, properties := range library(t, "caf-library") {
		all["caf/"+path] = properties
	}
	for _, file := range []string{"definitions.jsonl", "sets.jsonl"} {
		for _, v := range lines[policyjson.Value](t, "built-in-policies", file) {
			all[v.Get("name").Text()] = v.Get("properties")
		}
	}
	return all
}

var firstType = regexp.MustCompile(`(?i)"field":"type","(?:equals|in)":\[?"([^"]+)"`)

// sampleFor returns a bare resource of the first type that a rule names.
func sampleFor(t testing.TB, d policyrule.Definition) policyjson.Value {
	resourceType := "Microsoft.Compute/virtualMachines"
	if match := firstType.FindStringSubmatch(d.Rule.String()); match != nil {
		resourceType = match[1]
	}
	return parse(t, fmt.Sprintf(`{"type":%q,"name":"a","location":"westeurope","properties":{}}`, resourceType))
}

func TestRealPoliciesHaveNoErrorsAndEvaluate(t *testing.T) {
	t.Parallel()
	aliases, results := catalogue(t), map[policyrule.Result]int{}
	for name, properties := range realPolicies(t) {
		d := policyrule.DefinitionOf(properties)
		if errs := policyrule.CheckDeclarations(d.Parameters).Errors(); errs != nil {
			t.Errorf("%s: %q", name, errs)
		}
		if d.Rule.IsZero() {
			continue
		}
		if errs := d.Check().Problems.Errors(); errs != nil {
			t.Errorf("%s: %q", name, errs)
			continue
		}
		results[evaluate(t, d, policyrule.Input{Resource: sampleFor(t, d), Aliases: aliases, Related: policyjson.NewArray()}).Result]++
	}
	if results[policyrule.Compliant] < 50 || results[policyrule.NonCompliant] < 50 {
		t.Errorf("too few rules reached a verdict: %v", results)
	}
}

func TestTheLandingZoneLibraryHasNoWarningsAndUsesItsParameters(t *testing.T) {
	t.Parallel()
	aliases := catalogue(t)
	for name, properties := range library(t, "alz-library") {
		d := policyrule.DefinitionOf(properties)
		problems, usage := policyrule.CheckDeclarations(d.Parameters), policyrule.RuleUsage(d.Rule)
		if d.Rule.IsZero() {
			references, err := policyjson.ParseReferences(properties.Get("policyDefinitions").String())
			if err != nil {
				t.Fatal(err)
			}
			usage = policyrule.ReferenceUsage(references)
		} else {
			report := d.Check()
			problems = append(problems, report.Problems...)
			for _, namespace := range report.Namespaces() {
				problems = append(problems, report.CheckAliases(namespace, aliases)...)
			}
		}
		if wrong := slices.Concat(problems.Warnings(), usage.Undeclared(d.Parameters), usage.Unused(d.Parameters)); len(wrong) > 0 {
			t.Errorf("%s: %q", name, wrong)
		}
	}
}

// ownPaths maps each dotted string in a rule that may be a field to itself, for the cases that use paths as aliases.
func ownPaths(rule policyjson.Value, resources ...policyjson.Value) policyrule.Aliases {
	names, byType := map[string]string{}, map[string]map[string]string{}
	for _, match := range regexp.MustCompile(`"field":"([^"/]+)"|(?:field|current)\('([^'/]+)'\)`).FindAllStringSubmatch(rule.String(), -1) {
		names[match[1]+match[2]] = match[1] + match[2]
	}
	for _, resource := range resources {
		byType[resource.Get("type").Text()] = names
	}
	return policyrule.NewAliases(byType)
}

func TestPublicRuleCases(t *testing.T) {
	t.Parallel()
	aliases, asserted := catalogue(t), 0
	for _, c := range lines[struct {
		ID, Status, Effect                           string
		RawPaths                                     bool
		Rule, Parameters, Resource, Context, Related policyjson.Value
	}](t, "policy-evaluation", "regorus-rules.jsonl.gz") {
		if c.Status != "agrees" {
			continue
		}
		asserted++
		context, err := policyrule.ParseContext(c.Context)
		if err != nil {
			t.Fatal(err)
		}
		in := policyrule.Input{Resource: c.Resource, Parameters: c.Parameters, Aliases: aliases, Related: c.Related, Context: context}
		if in.Related.IsZero() { // Such a case asks only whether the condition holds.
			in.Related = policyjson.NewArray()
		}
		if c.RawPaths {
			in.Aliases = ownPaths(c.Rule, append(c.Related.Items(), c.Resource)...)
		}
		v := evaluate(t, policyrule.Definition{Mode: "All", Rule: c.Rule}, in)
		fired := ""
		switch {
		case v.Result == policyrule.NonCompliant, v.Effect == "manual" && v.Result == policyrule.Unknown:
			fired = strings.ToLower(v.Effect)
		case v.Result == policyrule.Unknown || v.Result == policyrule.Error:
			fired = string(v.Result)
		}
		if fired != c.Effect {
			t.Errorf("%s: got %q, want %q: %+v", c.ID, fired, c.Effect, v.Reasons)
		}
	}
	if asserted != 837 {
		t.Errorf("asserted %d cases", asserted)
	}
}

func TestPublicFunctionCases(t *testing.T) {
	t.Parallel()
	for _, c := range lines[policyjson.Value](t, "policy-evaluation", "regorus-functions.jsonl") {
		args, want := c.Get("args").Items(), c.Get("result")
		if c.Get("status").Text() == "contradicted" {
			want = c.Get("linter", "result")
		} else if c.Get("status").Text() == "doubtful" || strings.Contains(c.String(), "{0:P1}") {
			continue
		}
		lookups, values := make([]string, len(args)), map[string]policyjson.Value{}
		for i, arg := range args {
			lookups[i], values[fmt.Sprint(i)] = fmt.Sprintf("parameters('%d')", i), arg
		}
		call := fmt.Sprintf("[%s(%s)]", c.Get("function").Text(), strings.Join(lookups, ","))
		got, err := policyrule.Expand(policyjson.NewString(call), func(name string) (policyjson.Value, error) { return values[name], nil })
		if (err != nil) != want.IsZero() || err == nil && !sameJSON(got, want) {
			t.Errorf("%s: got %s, %v", c, got, err)
		}
	}
}

func TestTheDocumentationsArrayCases(t *testing.T) {
	t.Parallel()
	const resourceType = "Microsoft.Test/resourceType"
	for _, c := range lines[policyjson.Value](t, "policy-evaluation", "docs-arrays.jsonl") {
		condition := c.Get("condition").String()
		if c.Has("expression") {
			condition = fmt.Sprintf(`{"value":%s,"exists":true}`, c.Get("expression"))
		}
		paths := map[string]string{}
		for _, match := range regexp.MustCompile(resourceType+`/([^"']+)`).FindAllStringSubmatch(condition, -1) {
			paths[match[0]] = "properties." + match[1]
		}
		v := evaluate(t, denying(t, condition), policyrule.Input{
			Resource: c.Get("resource"),
			Aliases:  policyrule.NewAliases(map[string]map[string]string{c.Get("resource", "type").Text(): paths}),
		})
		if !v.Denied || v.Result != policyrule.NonCompliant || c.Has("expression") && !sameJSON(v.Reasons[0].Found, c.Get("result")) {
			t.Errorf("%s: %+v", c.Get("id"), v)
		}
	}
}
