package resourceid_test

import (
	"net/url"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

var (
	anyName = rapid.OneOf(rapid.SampledFrom(awkwardNames), rapid.String()).
		Filter(func(name string) bool { return resourceid.CheckName(name) == nil })
	anyNamespace = rapid.SampledFrom([]string{"Microsoft.Network", "microsoft.servicebus", "Not.Yet"})
	anyLevel     = rapid.SampledFrom([]string{"virtualNetworks", "SUBNETS", "subscriptions", "resourceGroups", "thing2"})
)

// drawID builds an ID step by step, and checks that each step can be read back.
func drawID(t *rapid.T) resourceid.ID {
	id, _ := resourceid.Parse(rapid.SampledFrom([]string{"/", platform, subscription, group, billing, marketplace}).Draw(t, "scope"))
	for range rapid.IntRange(0, 3).Draw(t, "extensions") {
		scope, fullType := id, anyNamespace.Draw(t, "namespace")
		for range rapid.IntRange(1, 4).Draw(t, "depth") {
			fullType += "/" + anyLevel.Draw(t, "type")
			parent, name := id, anyName.Draw(t, "name")
			built, err := resourceid.Build(parent, fullType, name)
			if err != nil {
				t.Fatal(err)
			}
			id, err = resourceid.Parse(built.String())
			if err != nil || id.Name() != name || !id.HasType(fullType) || !id.Parent().Equal(parent) || !id.Scope().Equal(scope) {
				t.Fatalf("the %s %q under %s was read back as %s, %v", fullType, name, parent, id, err)
			}
		}
	}
	return id
}

// respell returns the text with some letters in another case, and other slashes and space around it.
func respell(t *rapid.T, text string) string {
	changes := rapid.Uint64().Draw(t, "case")
	text = strings.Map(func(r rune) rune {
		changes = changes>>1 | changes<<63
		if changes&1 == 1 && (r > unicode.MaxASCII || !strings.ContainsRune("ks", r)) { // These two fold to non-ASCII signs.
			return unicode.SimpleFold(r)
		}
		return r
	}, text)
	return rapid.SampledFrom([]string{"", "/", " "}).Draw(t, "before") + text + rapid.SampledFrom([]string{"", "/", "\n"}).Draw(t, "after")
}

func TestBuildAndParseRoundTrip(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) { checkInvariants(t, drawID(t)) })
}

func TestNormalisingTwiceEqualsOnce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		id := drawID(t)
		once, err := resourceid.Parse(respell(t, id.String()))
		if err != nil || !once.Equal(id) {
			t.Fatalf("another spelling of %s was read as %s, %v", id, once, err)
		}
		checkInvariants(t, once)
	})
}

func TestEqualityIsAnEquivalence(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		// Few originals, so that equal texts are common.
		originals := []string{drawID(t).String(), drawID(t).String(), "no ID"}
		draw := func() string { return respell(t, rapid.SampledFrom(originals).Draw(t, "original")) }
		a, b, c := draw(), draw(), draw()
		equal := resourceid.Equal
		switch {
		case !equal(a, a):
			t.Fatal("not reflexive")
		case equal(a, b) != equal(b, a):
			t.Fatal("not symmetric")
		case equal(a, b) && equal(b, c) && !equal(a, c):
			t.Fatal("not transitive")
		case equal(originals[0], originals[1]) != strings.EqualFold(originals[0], originals[1]):
			t.Fatal("clean IDs must be equal exactly when they differ only in case")
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"/", platform, subnet + lockSuffix, " /" + strings.ToUpper(subnet) + "/", marketplace + lockSuffix, billing,
		group + "/deployments/d/operations/o", network + "//", "https://kv.vault.azure.net/secrets/s", subnet + "|" + group,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		id, err := resourceid.Parse(text)
		if err != nil {
			return
		}
		if clean := "/" + strings.Trim(strings.TrimSpace(text), "/"); !strings.EqualFold(id.String(), clean) {
			t.Fatalf("%q became %q", text, id)
		}
		checkInvariants(t, id)
	})
}

func checkInvariants(t interface{ Fatalf(string, ...any) }, id resourceid.ID) {
	if again, err := resourceid.Parse(id.String()); err != nil || again.String() != id.String() {
		t.Fatalf("%q was normalised again to %q, %v", id, again, err)
	}
	if !id.Parent().Contains(id) || !id.Scope().Contains(id.Parent()) {
		t.Fatalf("%q has the parent %q and the scope %q", id, id.Parent(), id.Scope())
	}
	if address, err := url.Parse("https://host.invalid" + id.EscapedPath()); err != nil || address.Path != strings.TrimSuffix(id.String(), "/") {
		t.Fatalf("%q is the URL %v, %v", id, address, err)
	}
	rebuilt, err := resourceid.Build(id.Parent(), id.FullType(), id.Name())
	// Parse reads these two types anywhere, but Build puts a management group only at the root, and a tenant nowhere.
	buildable := !id.HasType("Microsoft.Resources/tenants") &&
		(!id.HasType("Microsoft.Management/managementGroups") || id.Kind() == resourceid.KindManagementGroup)
	if buildable && (err != nil || rebuilt.String() != id.String()) {
		t.Fatalf("%q was rebuilt as %q, %v", id, rebuilt, err)
	}
}
