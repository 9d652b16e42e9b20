package policyjson_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// references reads "definition/argument/referenceID/version" for each reference. "?" is unknown, and the rest may be left off.
func references(text string) []policyjson.Reference {
	var all []policyjson.Reference
	for word := range strings.FieldsSeq(text) {
		parts := append(strings.Split(word, "/"), "", "", "")
		unknown := policyjson.Unknown{DefinitionID: parts[0] == "?", ParameterValues: parts[1] == "?", ReferenceID: parts[2] == "?"}
		values, _ := policyjson.Parse(fmt.Sprintf(`{"p":{"value":%q}}`, parts[1]))
		all = append(all, policyjson.Reference{
			DefinitionID:    "/providers/Microsoft.Authorization/policyDefinitions/" + parts[0],
			ParameterValues: values, ReferenceID: strings.Trim(parts[2], "?"), Version: parts[3], Unknown: unknown,
		})
	}
	return all
}

func TestReferenceIDsAndVersionsFollowTheirReference(t *testing.T) {
	prior := references("a/1/A1/v1 a/2/A2/v2 b/1/B/v3")
	for name, c := range map[string]struct{ wanted, want string }{
		"unchanged":                  {"a/1 a/2 b/1", "A1/v1 A2/v2 B/v3"},
		"reordered, in another case": {"B/1 A/2 a/1", "B/v3 A2/v2 A1/v1"},
		"first removed":              {"a/2 b/1", "A2/v2 B/v3"},
		"inserted at the top":        {"a/0 a/1 a/2", "new/? A1/v1 A2/v2"},
		"one edited":                 {"a/9 a/1", "A2/v2 A1/v1"},
		"both edited":                {"a/8 a/9", "A1/v1 A2/v2"},
		"another definition":         {"c/1 a/2", "new/? A2/v2"},
		"an explicit ID wins":        {"a/1 a/9/A1", "A2/v2 A1/v1"},
		"an ID on a new definition":  {"c/1/B", "B/?"},
		"renamed":                    {"a/7 a/1/X a/2", "new/? X/v1 A2/v2"},
		"pinned":                     {"b/1//v9", "B/v9"},
		"twins":                      {"b/1 b/1 b/1", "B/v3 new/? new/?"},
		"an unknown definition":      {"?/5 a/1 a/9", "?/? A1/v1 ?/?"},
		"unknown values":             {"a/? a/1 b/9", "?/? A1/v1 B/v3"},
		"an unknown ID":              {"b/1/? a/1 a/2/A2", "?/? ?/? A2/v2"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, reference := range policyjson.MatchReferences(prior, references(c.wanted)) {
				id := reference.ReferenceID
				if len(id) > 10 {
					id = "new"
				}
				got = append(got, cmp.Or(id, "?")+"/"+cmp.Or(reference.Version, "?"))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestTwinsAreToldApartByTheirGroups(t *testing.T) {
	prior, wanted := references("a/1/X a/1/Y"), references("a/1")
	prior[0].Groups, prior[1].Groups, wanted[0].Groups = []string{"x"}, []string{"y", "z"}, []string{"z", "y"}
	if got := policyjson.MatchReferences(prior, wanted)[0].ReferenceID; got != "Y" {
		t.Errorf("got %s, want Y", got)
	}
}

func someReferences(t *rapid.T, label string) []policyjson.Reference {
	words := rapid.SliceOfN(rapid.StringMatching(`[abc]/[123]`), 0, 6).Draw(t, label)
	return references(strings.Join(words, " "))
}

func stored(prior, wanted []policyjson.Reference) []policyjson.Reference {
	filledIn := policyjson.MatchReferences(prior, wanted)
	for i := range filledIn {
		filledIn[i].Version, filledIn[i].Unknown = cmp.Or(filledIn[i].Version, fmt.Sprint(i)), policyjson.Unknown{}
	}
	return filledIn
}

func TestSettledIDsAreUniqueAndStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prior, wanted := stored(nil, someReferences(t, "prior")), someReferences(t, "wanted")
		filledIn := stored(prior, wanted)
		seen := map[string]bool{"": true}
		for _, reference := range filledIn {
			if seen[reference.ReferenceID] {
				t.Fatalf("the ID %q is empty or repeated", reference.ReferenceID)
			}
			seen[reference.ReferenceID] = true
		}
		if !slices.EqualFunc(policyjson.MatchReferences(filledIn, wanted), filledIn, policyjson.Reference.Equal) {
			t.Fatal("the next plan is not empty")
		}
	})
}

// Terraform plans again during apply, and fails if a value that was known has changed.
func TestWhatIsSettledEarlyHoldsOnceAllIsKnown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prior, wanted := stored(nil, someReferences(t, "prior")), someReferences(t, "wanted")
		early := slices.Clone(wanted)
		for i := range early {
			isTwin := func(m policyjson.Reference) bool {
				return m.DefinitionID == wanted[i].DefinitionID && m.ParameterValues.String() == wanted[i].ParameterValues.String()
			}
			count := func(all []policyjson.Reference) int {
				return len(all) - len(slices.DeleteFunc(slices.Clone(all), isTwin))
			}
			if count(wanted) > max(count(prior), 1) {
				continue // A new, exact duplicate cannot be foreseen.
			}
			switch rapid.IntRange(0, 4).Draw(t, "unknown") {
			case 0:
				early[i].DefinitionID, early[i].Unknown.DefinitionID = "", true
			case 1:
				early[i].ParameterValues, early[i].Unknown.ParameterValues = policyjson.Value{}, true
			}
		}
		final := policyjson.MatchReferences(prior, wanted)
		for i, planned := range policyjson.MatchReferences(prior, early) {
			if !planned.Unknown.ReferenceID && planned.ReferenceID != final[i].ReferenceID ||
				!planned.Unknown.Version && planned.Version != final[i].Version {
				t.Fatalf("reference %d was planned as %+v, and then as %+v", i, planned, final[i])
			}
		}
	})
}

func TestParseReferences(t *testing.T) {
	parsed, err := policyjson.ParseReferences(`[{"comment":"why","PolicyDefinitionId":"/d","definitionVersion":"","groupNames":[],
		"parameters":{},"effectiveDefinitionVersion":"1.0.0","future":{"n":9007199254740993}}]`)
	const want = `[{"policyDefinitionId":"/d","future":{"n":9007199254740993}}]`
	if got := policyjson.FormatReferences(parsed); err != nil || got != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
	parsed, _ = policyjson.ParseReferences(`[{"policyDefinitionId":"/d","groupNames":["b","a","b"]}]`)
	if got := policyjson.FormatReferences(parsed); !strings.Contains(got, `["b","a"]`) {
		t.Errorf("a repeated group is sent: %s", got)
	}
	for text, want := range map[string]string{
		`""`:                              "expected a JSON array",
		`[{"policyDefinitionId":"/d"},1]`: `reference 2: expected an object with a "policyDefinitionId"`,
		`[{"policyDefinitionId":"/d","policyDefinitionReferenceId":7}]`: "must be a string, but is a number",
		`[{"policyDefinitionId":"/d","groupNames":"g"}]`:                "array of strings",
		`[{"policyDefinitionId":"/d","parameters":{"p":1}}]`:            "expects its value wrapped",
	} {
		_, err := policyjson.ParseReferences(text)
		expectError(t, err, want)
	}
}
