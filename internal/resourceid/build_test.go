package resourceid_test

import (
	"strings"
	"testing"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func TestBuild(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ parent, fullType, name, want string }{
		"child":                     {network, subnetType, "Sub", subnet},
		"top-level resource":        {group, "Microsoft.Network/virtualNetworks", "Net", network},
		"extension":                 {subnet, lockType, "Lock", subnet + lockSuffix},
		"at the tenant root":        {"/", lockType, "Lock", lockSuffix},
		"on a namespace":            {marketplace, lockType, "Lock", marketplace + lockSuffix},
		"management group":          {"/", "Microsoft.Management/managementGroups", "Platform", platform},
		"subscription":              {"/", "Microsoft.Resources/subscriptions", "S", subscription},
		"resource group":            {subscription, "Microsoft.Resources/resourceGroups", "RG", group},
		"policy's name for a group": {subscription, "Microsoft.Resources/subscriptions/resourceGroups", "RG", group},
		"namespace":                 {"/", "Microsoft.Resources/providers", "Microsoft.Marketplace", marketplace},
		"type in another case":      {network, strings.ToUpper(subnetType), "Sub", subnet},
		"type with an API version":  {network, " " + subnetType + "@2024-05-01", "Sub", subnet},
		"type with a final slash":   {network, subnetType + "/", "Sub", subnet},
		"extension in the namespace of its parent": {
			network, "Microsoft.Network/things", "t", network + "/providers/Microsoft.Network/things/t",
		},
	} {
		got, err := resourceid.Build(mustParse(t, test.parent), test.fullType, test.name)
		if err != nil || got.String() != test.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, test.want)
		}
	}
}

func TestBuildRefuses(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ parent, fullType, name, want string }{
		{group, subnetType, "Sub", "is a resource group and cannot hold a " + subnetType + "; expected a parent of type Microsoft.Network/virtualNetworks"},
		{subnet, subnetType, "Sub", "is a resource of type " + subnetType + " and cannot hold"},
		{group, "Microsoft.Resources/resourceGroups", "RG", "expected a subscription"},
		{platform, "Microsoft.Management/managementGroups", "child", "expected the tenant root"},
		{platform, "Microsoft.Resources/subscriptions", "S", "expected the tenant root"},
		{"/", "Microsoft.Resources/tenants", "t", "has no parent"},
		{network, "subnets", "Sub", `"subnets" is not a full resource type`},
		{network, "virtualNetworks/subnets", "Sub", "is not a full resource type"},
		{network, "Microsoft.Network//subnets", "Sub", "segment 2 is empty"},
		{network, "Microsoft.Network/virtualNetworks/providers/locks", "l", "starts an extension"},
		{network, subnetType, "", "the name is empty"},
		{network, subnetType, "a/b/c", `without "/"`},
		{network, subnetType, "Sub/", `without "/"`},
		{network, subnetType, ".", "a step in its path"},
		{network, subnetType, "..", "a step in its path"},
		{network, subnetType, "a|b", "composite"},
		{network, subnetType, "Sub ", "ends with a space"},
		{network, subnetType, strings.Repeat("n", 8190), "the limit is 8192"},
	} {
		_, err := resourceid.Build(mustParse(t, test.parent), test.fullType, test.name)
		wantError(t, err, test.want)
	}
}

func TestNestTakesOneNameForEachLevel(t *testing.T) {
	t.Parallel()
	resourceType, err := resourceid.ParseType(subnetType)
	if err != nil {
		t.Fatal(err)
	}
	scope := mustParse(t, group)
	if got, err := scope.Nest(resourceType, "Net", "Sub"); err != nil || got.String() != subnet {
		t.Errorf("got %s, %v", got, err)
	}
	_, err = scope.Nest(resourceType, "Net")
	wantError(t, err, "(virtualNetworks, subnets): expected 2, got 1")
	_, err = scope.Nest(resourceType, "Net", "Sub", "extra")
	wantError(t, err, "expected 2, got 3")
	_, err = scope.Nest(resourceType, "Net", "Sub/a/b")
	wantError(t, err, `without "/"`)
}
