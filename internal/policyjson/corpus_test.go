package policyjson_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/testing/needs"
)

// sample is one JSON document of a real definition or set.
type sample struct {
	name     string
	document policyjson.Document
	value    policyjson.Value
}

func landingZoneLibrary(t *testing.T) map[string]policyjson.Value {
	t.Helper()
	files, _ := filepath.Glob(filepath.Join(needs.Corpus(t, "alz-library", "platform"), "*", "policy_*definitions", "*.json"))
	if len(files) == 0 {
		t.Fatal("the corpus holds no policies")
	}
	library := map[string]policyjson.Value{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		library[filepath.Base(file)] = mustParse(t, string(text)).Get("properties")
	}
	return library
}

func TestOverTheCorpus(t *testing.T) {
	for name, properties := range landingZoneLibrary(t) {
		samples := []sample{
			{name, policyjson.Rule, properties.Get("policyRule")},
			{name, policyjson.Declarations, properties.Get("parameters")},
			{name, policyjson.Metadata, properties.Get("metadata")},
		}
		if array := properties.Get("policyDefinitions"); !array.IsZero() {
			references, err := policyjson.ParseReferences(array.String())
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for _, reference := range references {
				samples = append(samples, sample{name, policyjson.ParameterValues, reference.ParameterValues})
			}
		}
		for _, s := range slices.DeleteFunc(samples, func(s sample) bool { return s.value.IsEmpty() }) {
			for seed := range 3 {
				s.checkRespelt(t, seed)
				s.checkAltered(t, seed)
			}
		}
	}
}

func (s sample) checkRespelt(t *testing.T, seed int) {
	t.Helper()
	text := rapid.Custom(func(t *rapid.T) string {
		value := s.value
		if s.document == policyjson.Declarations {
			value = recaseTypes(value, rapid.SampledFrom([]func(string) string{strings.ToLower, strings.ToUpper}).Draw(t, "case"))
		}
		var out bytes.Buffer
		escaped, _ := json.Marshal(shuffle(t, value)) // Also turns <, > and & into escapes.
		_ = json.Indent(&out, escaped, "", rapid.SampledFrom([]string{"", "\t", "\r "}).Draw(t, "indent"))
		return rapid.SampledFrom([]string{"", "\uFEFF", "\r\n"}).Draw(t, "prefix") + out.String()
	}).Example(seed)
	if respelt, err := s.document.Parse(text); err != nil || !s.document.Equal(s.value, respelt) {
		t.Errorf("%s: respelling is a change (%v):\n%s\n%s", s.name, err, s.value, text)
	}
}

func (s sample) checkAltered(t *testing.T, seed int) {
	t.Helper()
	altered := rapid.Custom(func(t *rapid.T) policyjson.Value { return alter(t, s.value) }).Example(seed)
	if s.document.Equal(s.value, altered) {
		t.Errorf("%s: an altered value is no change:\n%s\n%s", s.name, s.value, altered)
	}
}

func recaseTypes(declarations policyjson.Value, recase func(string) string) policyjson.Value {
	fields := slices.Clone(declarations.Fields())
	for i, f := range fields {
		recased := policyjson.Field{Key: "type", Value: policyjson.NewString(recase(f.Value.Get("type").Text()))}
		fields[i].Value = policyjson.NewObject(append(f.Value.Without("type").Fields(), recased)...)
	}
	return policyjson.NewObject(fields...)
}

func shuffle(t *rapid.T, v policyjson.Value) policyjson.Value {
	if v.Kind() == policyjson.Object {
		fields := rapid.Permutation(v.Fields()).Draw(t, "order")
		for i := range fields {
			fields[i].Value = shuffle(t, fields[i].Value)
		}
		return policyjson.NewObject(fields...)
	}
	if v.Kind() == policyjson.Array {
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = shuffle(t, items[i])
		}
		return policyjson.NewArray(items...)
	}
	return v
}

// alter changes one value, at a random depth: a string gains a space or changes case, and anything else becomes a string.
func alter(t *rapid.T, v policyjson.Value) policyjson.Value {
	if fields := slices.Clone(v.Fields()); len(fields) > 0 {
		field := &fields[rapid.IntRange(0, len(fields)-1).Draw(t, "field")]
		upper := strings.ToUpper(field.Value.Text())
		if field.Key != "type" && upper != field.Value.Text() && rapid.Bool().Draw(t, "recase") {
			field.Value = policyjson.NewString(upper)
		} else {
			field.Value = alter(t, field.Value)
		}
		return policyjson.NewObject(fields...)
	}
	if items := slices.Clone(v.Items()); len(items) > 0 {
		i := rapid.IntRange(0, len(items)-1).Draw(t, "item")
		items[i] = alter(t, items[i])
		return policyjson.NewArray(items...)
	}
	if v.Kind() == policyjson.String {
		return policyjson.NewString(v.Text() + " ")
	}
	return policyjson.NewString(fmt.Sprint(v))
}
