package suggest_test

import (
	"slices"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

func TestNearest(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		given       string
		valid, want []string
	}{
		"best first":           {"Reder", []string{"Leader", "Owner", "Reader"}, []string{"Reader", "Leader"}},
		"case is ignored":      {"READER", []string{"Owner", "Reader"}, []string{"Reader"}},
		"swapped letters":      {"crop", []string{"corp", "online"}, []string{"corp"}},
		"three, ties by name":  {"mg-x", []string{"mg-d", "mg-b", "mg-c", "mg-a"}, []string{"mg-a", "mg-b", "mg-c"}},
		"repeats count once":   {"mg-x", []string{"mg-a", "mg-a"}, []string{"mg-a"}},
		"nothing is close":     {"sandbox", []string{"platform", "corp"}, nil},
		"nothing is in common": {"ab", []string{"xy", ""}, nil},
		"nothing was given":    {"", []string{"a"}, nil},
	} {
		if got := suggest.Nearest(test.given, test.valid); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestHint(t *testing.T) {
	t.Parallel()
	valid := []string{"Leader", "Reader"}
	for given, want := range map[string]string{"Reder": ` Did you mean "Reader"?`, "Contributor": ""} {
		if got := suggest.Hint(given, valid); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}
