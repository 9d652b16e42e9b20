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

// members reads "definition/argument/referenceID/version" for each member. "?" is unknown, and the rest may be left off.
func members(text string) []policyjson.Member {
	var all []policyjson.Member
	for word := range strings.FieldsSeq(text) {
		parts := append(strings.Split(word, "/"), "", "", "")
		unknown := policyjson.Unknown{DefinitionID: parts[0] == "?", Arguments: parts[1] == "?", ReferenceID: parts[2] == "?"}
		arguments, _ := policyjson.Parse(fmt.Sprintf(`{"p":{"value":%q}}`, parts[1]))
		all = append(all, policyjson.Member{
			DefinitionID: "/providers/Microsoft.Authorization/policyDefinitions/" + parts[0],
			Arguments:    arguments, ReferenceID: strings.Trim(parts[2], "?"), Version: parts[3], Unknown: unknown,
		})
	}
	return all
}

func TestReferenceIDsAndVersionsFollowTheirMember(t *testing.T) {
	prior := members("a/1/A1/v1 a/2/A2/v2 b/1/B/v3")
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
		"unknown arguments":          {"a/? a/1 b/9", "?/? A1/v1 B/v3"},
		"an unknown ID":              {"b/1/? a/1 a/2/A2", "?/? ?/? A2/v2"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, member := range policyjson.SettleMembers(prior, members(c.wanted)) {
				id := member.ReferenceID
				if len(id) > 10 {
					id = "new"
				}
				got = append(got, cmp.Or(id, "?")+"/"+cmp.Or(member.Version, "?"))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestTwinsAreToldApartByTheirGroups(t *testing.T) {
	prior, wanted := members("a/1/X a/1/Y"), members("a/1")
	prior[0].Groups, prior[1].Groups, wanted[0].Groups = []string{"x"}, []string{"y", "z"}, []string{"z", "y"}
	if got := policyjson.SettleMembers(prior, wanted)[0].ReferenceID; got != "Y" {
		t.Errorf("got %s, want Y", got)
	}
}

func someMembers(t *rapid.T, label string) []policyjson.Member {
	words := rapid.SliceOfN(rapid.StringMatching(`[abc]/[123]`), 0, 6).Draw(t, label)
	return members(strings.Join(words, " "))
}

func stored(prior, wanted []policyjson.Member) []policyjson.Member {
	settled := policyjson.SettleMembers(prior, wanted)
	for i := range settled {
		settled[i].Version, settled[i].Unknown = cmp.Or(settled[i].Version, fmt.Sprint(i)), policyjson.Unknown{}
	}
	return settled
}

func TestSettledIDsAreUniqueAndStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prior, wanted := stored(nil, someMembers(t, "prior")), someMembers(t, "wanted")
		settled := stored(prior, wanted)
		seen := map[string]bool{"": true}
		for _, member := range settled {
			if seen[member.ReferenceID] {
				t.Fatalf("the ID %q is empty or repeated", member.ReferenceID)
			}
			seen[member.ReferenceID] = true
		}
		if !slices.EqualFunc(policyjson.SettleMembers(settled, wanted), settled, policyjson.Member.Equal) {
			t.Fatal("the next plan is not empty")
		}
	})
}

// Terraform plans again during apply, and fails if a value that was known has changed.
func TestWhatIsSettledEarlyHoldsOnceAllIsKnown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		prior, wanted := stored(nil, someMembers(t, "prior")), someMembers(t, "wanted")
		early := slices.Clone(wanted)
		for i := range early {
			isTwin := func(m policyjson.Member) bool {
				return m.DefinitionID == wanted[i].DefinitionID && m.Arguments.String() == wanted[i].Arguments.String()
			}
			count := func(all []policyjson.Member) int { return len(all) - len(slices.DeleteFunc(slices.Clone(all), isTwin)) }
			if count(wanted) > max(count(prior), 1) {
				continue // A new, exact duplicate cannot be foreseen.
			}
			switch rapid.IntRange(0, 4).Draw(t, "unknown") {
			case 0:
				early[i].DefinitionID, early[i].Unknown.DefinitionID = "", true
			case 1:
				early[i].Arguments, early[i].Unknown.Arguments = policyjson.Value{}, true
			}
		}
		final := policyjson.SettleMembers(prior, wanted)
		for i, planned := range policyjson.SettleMembers(prior, early) {
			if !planned.Unknown.ReferenceID && planned.ReferenceID != final[i].ReferenceID ||
				!planned.Unknown.Version && planned.Version != final[i].Version {
				t.Fatalf("member %d was planned as %+v, and then as %+v", i, planned, final[i])
			}
		}
	})
}

func TestParseMembers(t *testing.T) {
	parsed, err := policyjson.ParseMembers(`[{"comment":"why","PolicyDefinitionId":"/d","definitionVersion":"","groupNames":[],
		"parameters":{},"effectiveDefinitionVersion":"1.0.0","future":{"n":9007199254740993}}]`)
	const want = `[{"policyDefinitionId":"/d","future":{"n":9007199254740993}}]`
	if got := policyjson.FormatMembers(parsed); err != nil || got != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
	parsed, _ = policyjson.ParseMembers(`[{"policyDefinitionId":"/d","groupNames":["b","a","b"]}]`)
	if got := policyjson.FormatMembers(parsed); !strings.Contains(got, `["b","a"]`) {
		t.Errorf("a repeated group is sent: %s", got)
	}
	for text, want := range map[string]string{
		`{}`:                              "expected a JSON array",
		`[{"policyDefinitionId":"/d"},1]`: `member 2: expected an object with a "policyDefinitionId"`,
		`[{"policyDefinitionId":"/d","policyDefinitionReferenceId":7}]`: "must be a string, but is a number",
		`[{"policyDefinitionId":"/d","groupNames":"g"}]`:                "array of strings",
		`[{"policyDefinitionId":"/d","parameters":{"p":1}}]`:            "expects its value wrapped",
	} {
		_, err := policyjson.ParseMembers(text)
		expectError(t, err, want)
	}
}
