package resourceid_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

var awkwardNames = []string{
	"providers", "subscriptions", "resourceGroups", "MiXed.Case", "managementGroups", "Microsoft.Network",
	"with space", "ünï-名前", "100%", "(a)_@*#", "PROVIDERS",
}

var (
	// Four shapes end where a type has no name. Compute's references to community images are not Resource Manager IDs.
	refusedShape = regexp.MustCompile(`/(dnsZones|privateDnsZones|components)/\{name\}/\{[^/]*$|/backupJobs/operations/|^/communityGalleries/`)
	// A type under an open scope or namespace cannot be looked up, and the SDK spells policyDefinitions in two ways.
	shapeOfUncertainCase = regexp.MustCompile(`^/\{scope\}/\w+/\{name\}$|/providers/\{name\}/|/policydefinitions/`)
)

// shapeFacts is what an ID should be read as. It is worked out while a shape is filled in, not by parsing.
type shapeFacts struct {
	ID, Name, FullType, Parent, Subscription, ResourceGroup string
}

// fill returns an ID of the shape with every fixed word recased, and its facts. The turn picks names and choices.
func fill(shape string, turn int, recase func(string) string) (string, shapeFacts) {
	words := strings.Split(shape, "/")[1:]
	if words[0] == "{scope}" || shape == "/{name}" {
		scopes := []string{subnet, billing, subnet + lockSuffix}
		if len(words) == 1 || words[1] == "providers" {
			scopes = append(scopes, subscription, group, platform, "/providers/Microsoft.Capacity")
		}
		words = append(strings.Split(scopes[turn%len(scopes)], "/")[1:], words[1:]...)
	}

	var given string
	want := shapeFacts{FullType: "Microsoft.Resources"}
	for at, word := range words {
		isType, isNamespace := at%2 == 0, at%2 == 1 && words[at-1] == "providers"
		isOpen := word == "{name}" || word == "{scope}"
		switch {
		case isOpen && isNamespace:
			word = "Not.yetKnown"
		case isOpen && isType:
			word = "notYetKnown"
		case isOpen:
			word = awkwardNames[(turn+at)%len(awkwardNames)]
		default:
			choices := strings.Split(strings.Trim(word, "{}"), "|")
			word = choices[turn%len(choices)]
		}
		want.add(words, at, word)
		if (isType || isNamespace) && !isOpen {
			word = recase(word)
		}
		given += "/" + word
	}
	return given, want
}

func (f *shapeFacts) add(words []string, at int, word string) {
	switch {
	case at%2 == 1 && words[at-1] == "providers" && at == len(words)-1:
		f.FullType = "Microsoft.Resources/providers"
	case at%2 == 1 && words[at-1] == "providers":
		f.FullType = word
	case at == 1:
		f.Subscription = word
	case at == 3 && words[2] == "resourceGroups":
		f.ResourceGroup, f.FullType = word, "Microsoft.Resources/resourceGroups"
	case at%2 == 0:
		f.FullType += "/" + word
		if at < 2 || words[at-2] != "providers" || word == "providers" {
			f.Parent = "/" + strings.TrimPrefix(f.ID, "/")
		}
	}
	f.ID += "/" + word
	f.Name = word
}

func TestEverySDKShape(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/shapes.txt")
	if err != nil {
		t.Fatal(err)
	}
	shapes := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(file)), "\n"), func(line string) bool { return line[0] == '#' })
	if len(shapes) < 2000 {
		t.Fatalf("found only %d shapes", len(shapes))
	}
	casings := []func(string) string{strings.ToLower, strings.ToUpper, strings.Clone}
	for _, shape := range shapes {
		refused := refusedShape.MatchString(shape)
		for turn := range awkwardNames {
			given, want := fill(shape, turn, casings[turn%len(casings)])
			id, err := resourceid.Parse(given)
			switch {
			case refused != (err != nil):
				t.Errorf("%s: got %s, %v", given, id, err)
			case !refused:
				checkShape(t, id, want, shapeOfUncertainCase.MatchString(shape))
			}
		}
	}
}

func checkShape(t *testing.T, id resourceid.ID, want shapeFacts, ignoreCase bool) {
	t.Helper()
	inSubscription, _ := id.Ancestor(resourceid.KindSubscription)
	inGroup, _ := id.Ancestor(resourceid.KindResourceGroup)
	got := shapeFacts{id.String(), id.Name(), id.FullType(), id.Parent().String(), inSubscription.Name(), inGroup.Name()}
	if got != want && (!ignoreCase || !cmp.Equal(want, got, cmp.Comparer(strings.EqualFold))) {
		t.Errorf("(-want +got):\n%s", cmp.Diff(want, got))
	}
	if rebuilt, err := resourceid.Build(id.Parent(), want.FullType, want.Name); err != nil || !rebuilt.Equal(id) {
		t.Errorf("%s was rebuilt as %s, %v", id, rebuilt, err)
	}
}
