package resourceid_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	subscription = "/subscriptions/S"
	group        = subscription + "/resourceGroups/RG"
	network      = group + "/providers/Microsoft.Network/virtualNetworks/Net"
	subnet       = network + "/subnets/Sub"
	platform     = "/providers/Microsoft.Management/managementGroups/Platform"
	billing      = "/providers/Microsoft.Billing/billingAccounts/1:2_2019-05-31"
	marketplace  = "/providers/Microsoft.Marketplace"
	lockSuffix   = "/providers/Microsoft.Authorization/locks/Lock"
	lockType     = "Microsoft.Authorization/locks"
	subnetType   = "Microsoft.Network/virtualNetworks/subnets"
)

func mustParse(tb testing.TB, text string) resourceid.ID {
	tb.Helper()
	id, err := resourceid.Parse(text)
	if err != nil {
		tb.Fatal(err)
	}
	return id
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one that holds %q", err, want)
	}
}

func TestParseReadsByPosition(t *testing.T) {
	t.Parallel()
	type facts struct {
		Kind                          resourceid.Kind
		Name, FullType, Parent, Scope string
	}
	const (
		resource = resourceid.KindResource
		topic    = group + "/providers/Microsoft.ServiceBus/namespaces/bus/topics/t"
		zone     = group + "/providers/Microsoft.Network/dnsZones/z"
		site     = group + "/providers/Microsoft.Web/sites/providers"
		oddGroup = subscription + "/resourceGroups/providers"
	)
	for text, want := range map[string]facts{
		"/":          {resourceid.KindTenant, "", "Microsoft.Resources/tenants", "/", "/"},
		platform:     {resourceid.KindManagementGroup, "Platform", "Microsoft.Management/managementGroups", "/", "/"},
		subscription: {resourceid.KindSubscription, "S", "Microsoft.Resources/subscriptions", "/", "/"},
		group:        {resourceid.KindResourceGroup, "RG", "Microsoft.Resources/resourceGroups", subscription, subscription},
		oddGroup:     {resourceid.KindResourceGroup, "providers", "Microsoft.Resources/resourceGroups", subscription, subscription},
		marketplace:  {resourceid.KindNamespace, "Microsoft.Marketplace", "Microsoft.Resources/providers", "/", "/"},
		network:      {resource, "Net", "Microsoft.Network/virtualNetworks", group, group},
		subnet:       {resource, "Sub", subnetType, network, group},
		site:         {resource, "providers", "Microsoft.Web/sites", group, group},
		billing:      {resource, "1:2_2019-05-31", "Microsoft.Billing/billingAccounts", "/", "/"},

		site + "/slots/providers":        {resource, "providers", "Microsoft.Web/sites/slots", site, group},
		topic + "/subscriptions/audit":   {resource, "audit", "Microsoft.ServiceBus/namespaces/topics/subscriptions", topic, group},
		zone + "/A/www":                  {resource, "www", "Microsoft.Network/dnsZones/A", zone, group},
		zone + "/TXT/@":                  {resource, "@", "Microsoft.Network/dnsZones/TXT", zone, group},
		billing + "/billingProfiles/p":   {resource, "p", "Microsoft.Billing/billingAccounts/billingProfiles", billing, "/"},
		platform + "/subscriptions/S":    {resource, "S", "Microsoft.Management/managementGroups/subscriptions", platform, "/"},
		subscription + "/tagNames/owner": {resource, "owner", "Microsoft.Resources/subscriptions/tagNames", subscription, subscription},
		group + "/deployments/d":         {resource, "d", "Microsoft.Resources/resourceGroups/deployments", group, group},
		group + "/providers/Not.Yet/a/b": {resource, "b", "Not.Yet/a", group, group},

		lockSuffix:                       {resource, "Lock", lockType, "/", "/"},
		platform + lockSuffix:            {resource, "Lock", lockType, platform, platform},
		subscription + lockSuffix:        {resource, "Lock", lockType, subscription, subscription},
		group + lockSuffix:               {resource, "Lock", lockType, group, group},
		subnet + lockSuffix:              {resource, "Lock", lockType, subnet, subnet},
		billing + lockSuffix:             {resource, "Lock", lockType, billing, billing},
		marketplace + lockSuffix:         {resource, "Lock", lockType, marketplace, marketplace},
		subnet + lockSuffix + lockSuffix: {resource, "Lock", lockType, subnet + lockSuffix, subnet + lockSuffix},
	} {
		id := mustParse(t, text)
		got := facts{id.Kind(), id.Name(), id.FullType(), id.Parent().String(), id.Scope().String()}
		if diff := cmp.Diff(want, got); diff != "" || id.String() != text {
			t.Errorf("%s was read as %s (-want +got):\n%s", text, id, diff)
		}
	}
}

func TestParseNormalises(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ given, want string }{
		"surrounding whitespace": {" \t" + subnet + "\r\n", subnet},
		"trailing slash":         {subnet + "/", subnet},
		"missing leading slash":  {subnet[1:], subnet},
		"doubled leading slash":  {"/" + subnet, subnet},
		"root with space":        {" // ", "/"},
		"fixed segments but never names": {
			"/SUBSCRIPTIONS/S/resourcegroups/RG/PROVIDERS/microsoft.network/VIRTUALNETWORKS/Net/Subnets/Sub", subnet,
		},
		"a name that is also a type": {
			group + "/providers/microsoft.network/virtualnetworks/SUBNETS", group + "/providers/Microsoft.Network/virtualNetworks/SUBNETS",
		},
		"an extension and what it extends": {
			group + "/providers/microsoft.network/virtualnetworks/Net/providers/microsoft.authorization/LOCKS/Lock", network + lockSuffix,
		},
		"an unknown namespace keeps its spelling": {
			group + "/Providers/not.YET/virtualnetworks/n", group + "/providers/not.YET/virtualnetworks/n",
		},
		"an unknown type keeps its spelling, and so do its children": {
			group + "/providers/microsoft.network/NEWthings/n/SUBNETS/s", group + "/providers/Microsoft.Network/NEWthings/n/SUBNETS/s",
		},
	} {
		if got := mustParse(t, test.given).String(); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"":        "it is empty",
		"\r\n":    "it is empty",
		"my-vnet": "it is a bare name; expected a path that starts with /subscriptions/ or /providers/",

		"https://kv.vault.azure.net/secrets/password/1": `"https://" starts a URL`,
		"https://management.azure.com" + group:          `"https://" starts a URL`,
		subnet + "|" + network:                          `the "|" after "Sub" marks one of azurerm's composite IDs`,

		"/subscriptions//resourceGroups/RG":              `segment 2, after "subscriptions", is empty; expected a name`,
		subscription + "//resourceGroups/RG":             `segment 3 is empty; expected "resourceGroups" or "providers"`,
		network + "//subnets/Sub":                        "segment 9 is empty; expected a resource type",
		group + "/providers//virtualNetworks/Net":        `segment 6, after "providers", is empty; expected a provider namespace`,
		network + "/subnets":                             `segment 9 is "subnets" and ends the ID; expected a name after it`,
		network + "/subnets/":                            `segment 9 is "subnets" and ends the ID; expected a name after it`,
		group + "/providers":                             `segment 5 is "providers" and ends the ID; expected a provider namespace`,
		"/subscription/S":                                `segment 1 is "subscription"; expected "subscriptions" or "providers"`,
		"/resourceGroups/RG":                             `segment 1 is "resourceGroups"; expected "subscriptions" or "providers"`,
		subscription + "/resourceGroup/RG":               `segment 3 is "resourceGroup"; expected "resourceGroups" or "providers"`,
		group + "/Microsoft.Web/sites/s":                 `segment 5 is "Microsoft.Web"; expected "providers"`,
		group + "/providers/virtualNetworks/Net":         `segment 6, after "providers", is "virtualNetworks"; expected a provider namespace`,
		network + "/Microsoft.Authorization/locks/l":     `segment 9 is "Microsoft.Authorization"; expected a resource type, or "providers" before`,
		network + "/sub nets/s":                          `segment 9 is "sub nets"; expected a resource type`,
		network + "/subnets/..":                          `segment 10, after "subnets", is ".."`,
		network + " /subnets/Sub":                        `segment 8, after "virtualNetworks", is "Net "`,
		subnet + "\n" + subnet:                           `segment 10, after "subnets", is "Sub\n"`,
		subnet + "\x00":                                  "expected a name of printable characters",
		subnet + "\xff":                                  "expected a name of printable characters",
		subnet + "?api-version=2024-01-01":               "expected a name without a query string",
		"/providers/Microsoft.Resources/subscriptions/S": `segment 3 is "subscriptions", which is written without providers/Microsoft.Resources`,
	} {
		_, err := resourceid.Parse(given)
		wantError(t, err, want)
	}
}

func TestParseStopsAtTheLengthLimit(t *testing.T) {
	t.Parallel()
	longest := subscription + strings.Repeat("x", 8192-len(subscription))
	mustParse(t, longest)
	for _, text := range []string{longest + "x", longest[1:] + "x", strings.Repeat("/", 1<<20)} {
		_, err := resourceid.Parse(text)
		wantError(t, err, "the limit is 8192")
		if err != nil && len(err.Error()) > 100 {
			t.Errorf("the error repeats the input: it is %d bytes long", len(err.Error()))
		}
	}
}

// BenchmarkParse shows that time is linear in length: ns/byte does not grow with the ID.
func BenchmarkParse(b *testing.B) {
	for _, growth := range []struct{ name, unit string }{{"children", "/a/b"}, {"extensions", lockSuffix}, {"name", "n"}} {
		for _, size := range []int{512, 2048, 8192} {
			text := subnet + strings.Repeat(growth.unit, (size-len(subnet))/len(growth.unit))
			b.Run(fmt.Sprintf("%s/%d", growth.name, size), func(b *testing.B) {
				for b.Loop() {
					mustParse(b, text)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(text)), "ns/byte")
			})
		}
	}
	b.Run("refused/1048576", func(b *testing.B) {
		text := strings.Repeat("/a", 1<<19)
		for b.Loop() {
			if _, err := resourceid.Parse(text); err == nil {
				b.Fatal("a megabyte was accepted")
			}
		}
	})
}
