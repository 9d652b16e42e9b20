package resourceid_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	guid      = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
	upperGUID = "8E3AF657-A8FF-443C-A75C-2FE8C4BCB635"
	role      = "/providers/Microsoft.Authorization/roleDefinitions/" + upperGUID
)

// checkParser expects accepted[text] as the result of each accepted text, and refused[text] in the error of each other.
func checkParser[Result ~string](t *testing.T, parse func(string) (Result, error), accepted, refused map[string]string) {
	t.Helper()
	for text, want := range accepted {
		if got, err := parse(text); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	for text, want := range refused {
		_, err := parse(text)
		wantError(t, err, want)
	}
}

func TestParseManagementGroup(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("g", 90)
	checkParser(t, resourceid.ParseManagementGroup, map[string]string{
		"\tPlatform\n": "Platform", platform + "/": "Platform", strings.ToUpper(platform): "PLATFORM",
		guid: guid, "-a": "-a", "a.": "a.", "a-b_c.(d)": "a-b_c.(d)", longest: longest,
	}, map[string]string{
		"":                    "it is empty",
		"Landing Zones":       `it holds " "`,
		platform + "é":        `it holds "é"`,
		longest + "g":         "it has 91 characters",
		"..":                  "a step in its path",
		subscription:          "is a subscription; expected a management group",
		platform + lockSuffix: "is a resource of type " + lockType,
	})
}

func TestParseSubscription(t *testing.T) {
	t.Parallel()
	checkParser(t, resourceid.ParseSubscription, map[string]string{
		upperGUID: guid, " /Subscriptions/" + upperGUID + "/": guid,
	}, map[string]string{
		"Production": "is not a GUID",
		subscription: `"S" is not a GUID`,
		group:        "is a resource group; expected a subscription",

		platform + "/subscriptions/" + guid:                 "expected a subscription",
		"/providers/Microsoft.Subscription/aliases/" + guid: "azurerm_subscription's `subscription_id` attribute",
	})
}

func TestParseGUID(t *testing.T) {
	t.Parallel()
	checkParser(t, resourceid.ParseGUID, map[string]string{
		" " + upperGUID + "\n": guid, "{" + guid + "}": guid, strings.ReplaceAll(guid, "-", ""): guid,
	}, map[string]string{
		"": "is not a GUID", guid[1:]: "is not a GUID", "a" + guid + "b": "is not a GUID",
	})
}

func TestParseRole(t *testing.T) {
	t.Parallel()
	checkParser(t, resourceid.ParseRole, map[string]string{
		upperGUID: guid, role: guid, subscription + role: guid, strings.ToLower(platform+role) + "/": guid,
	}, map[string]string{
		"Reader":                  "is not a GUID",
		role + "x":                "is not a GUID",
		"/subscriptions/" + guid:  "is a subscription; expected a role's GUID",
		role + "|" + subscription: "role_definition_resource_id",
	})
}

func TestParseScope(t *testing.T) {
	t.Parallel()
	checkParser(t, func(text string) (string, error) {
		id, err := resourceid.ParseScope(text)
		return id.String(), err
	}, map[string]string{
		upperGUID: "/subscriptions/" + guid, "/": "/", platform + "/": platform,
	}, map[string]string{
		"Platform": "bare name", "": "it is empty",
	})
}

func TestContainersAreFoundByPosition(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]struct {
		subscription resourceid.Subscription
		group        resourceid.ManagementGroup
	}{
		"/":                         {},
		subnet + "/subscriptions/x": {subscription: "s"},
		platform + lockSuffix:       {group: "Platform"},
		platform + subscription:     {group: "Platform"},
		subscription + platform:     {subscription: "s"},
	} {
		id := mustParse(t, text)
		if got, ok := id.Subscription(); got != want.subscription || ok != (got != "") {
			t.Errorf("%s: got the subscription %q, %t", text, got, ok)
		}
		if got, ok := id.ManagementGroup(); got != want.group || ok != (got != "") {
			t.Errorf("%s: got the management group %q, %t", text, got, ok)
		}
	}
}

func TestContainersKnowTheirIDs(t *testing.T) {
	t.Parallel()
	named := resourceid.ManagementGroup("Platform")
	if got := named.ID(); got.String() != platform || got.Kind() != resourceid.KindManagementGroup {
		t.Errorf("got the %s %s", got.Kind(), got)
	}
	if !named.Equal("PLATFORM") || named.Equal("Platform2") {
		t.Error("management groups must compare by name, ignoring case")
	}
	if got := resourceid.Subscription(guid).ID(); got.String() != "/subscriptions/"+guid || got.Kind() != resourceid.KindSubscription {
		t.Errorf("got the %s %s", got.Kind(), got)
	}
}
