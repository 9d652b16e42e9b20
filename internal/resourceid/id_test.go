package resourceid_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func TestEqualAndKey(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{subnet, strings.ToUpper(subnet) + "/", true},
		{subnet, " " + subnet[1:], true},
		{group + "Ünï", group + "üNÏ", true},
		{group + "ΟΔΟΣ", group + "οδος", true},
		{group + "İ", group + "i", false},
		{subnet, network, false},
		{group, group + "2", false},
		{" Not An ID ", "not an id", true},
		{"not an id", "another", false},
		{"", "/", false},
	} {
		if got := resourceid.Equal(test.a, test.b); got != test.want {
			t.Errorf("Equal(%q, %q) = %t", test.a, test.b, got)
		}
		if got := resourceid.Key(test.a) == resourceid.Key(test.b); got != test.want {
			t.Errorf("the keys of %q and %q are equal: %t", test.a, test.b, got)
		}
	}
}

func TestContainsGoesByWholeSegments(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		outer, inner string
		want         bool
	}{
		{"/", platform, true},
		{group, group, true},
		{strings.ToLower(group), subnet + lockSuffix, true},
		{group, group + "2", false},
		{subnet, network, false},
		{platform, subscription, false},
		{subscription, platform + subscription, false},
	} {
		if got := mustParse(t, test.outer).Contains(mustParse(t, test.inner)); got != test.want {
			t.Errorf("%s contains %s: %t", test.outer, test.inner, got)
		}
	}
}

func TestEscapedPathKeepsANameOneSegment(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"/":                 "",
		subnet:              subnet,
		group + " a?b#c%2F": group + "%20a%3Fb%23c%252F",
	} {
		if got := mustParse(t, text).EscapedPath(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnIDCannotBeChangedThroughWhatItReturns(t *testing.T) {
	t.Parallel()
	id := mustParse(t, subnet)
	id.Segments()[0].Name = "other"
	id.TypedSegments()[0].Name = "other"
	if _, err := resourceid.Build(id.Parent(), subnetType, "other"); err != nil {
		t.Fatal(err)
	}
	if id.String() != subnet {
		t.Errorf("the ID became %s", id)
	}
}
