package ids_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

// attributes are those of azscope_resource_id and parse_resource_id.
type attributes struct {
	ID                  text              `json:"id"`
	Name                text              `json:"name"`
	ResourceType        text              `json:"resource_type"`
	ProviderNamespace   text              `json:"provider_namespace"`
	FullResourceType    text              `json:"full_resource_type"`
	SubscriptionID      text              `json:"subscription_id"`
	ResourceGroupName   text              `json:"resource_group_name"`
	ManagementGroupName text              `json:"management_group_name"`
	SubscriptionScope   text              `json:"subscription_scope"`
	ResourceGroupScope  text              `json:"resource_group_scope"`
	ParentID            text              `json:"parent_id"`
	ScopeID             text              `json:"scope_id"`
	ResourcePath        text              `json:"resource_path"`
	ParentResources     map[string]string `json:"parent_resources"`
	Segments            []segment         `json:"segments"`
}

type segment struct{ Type, Name string }

// text reads null as "", and marks a real empty string so that it cannot pass for null.
type text string

func (t *text) UnmarshalText(value []byte) error {
	if *t = text(value); len(value) == 0 {
		*t = "(an empty string)"
	}
	return nil
}

const (
	topic           = group + "/providers/Microsoft.ServiceBus/namespaces/providers/topics/T"
	topicSubscriber = topic + "/subscriptions/Audit"
)

// wantAttributes gives the attributes of one ID of each kind.
func wantAttributes() map[string]attributes {
	all := map[string]attributes{
		"subnet": inGroup(attributes{
			ID: subnet, Name: "Sub", ResourceType: "subnets", ProviderNamespace: "Microsoft.Network", FullResourceType: subnetType,
			ParentID: network, ScopeID: group, ResourcePath: "Net/subnets/Sub", ParentResources: map[string]string{"virtualNetworks": "Net"},
		}),
		"lock": inGroup(attributes{
			ID: subnet + lockSuffix, Name: "Keep", ResourceType: "locks", ProviderNamespace: "Microsoft.Authorization",
			FullResourceType: lockType, ParentID: subnet, ScopeID: subnet, ResourcePath: "Keep",
		}),
		"repeated keys": inGroup(attributes{
			ID: topicSubscriber, Name: "Audit", ResourceType: "subscriptions", ProviderNamespace: "Microsoft.ServiceBus",
			FullResourceType: "Microsoft.ServiceBus/namespaces/topics/subscriptions", ParentID: topic, ScopeID: group,
			ResourcePath: "providers/topics/T/subscriptions/Audit", ParentResources: map[string]string{"namespaces": "providers", "topics": "T"},
		}),
		"resource group": inGroup(attributes{
			ID: group, Name: "RG", ResourceType: "resourceGroups", ProviderNamespace: "Microsoft.Resources",
			FullResourceType: "Microsoft.Resources/resourceGroups", ParentID: subscription, ResourcePath: "RG",
		}),
		"management group": {
			ID: platform, Name: "Platform", ResourceType: "managementGroups", ProviderNamespace: "Microsoft.Management",
			FullResourceType: "Microsoft.Management/managementGroups", ManagementGroupName: "Platform",
			ParentID: "/", ScopeID: "/", ResourcePath: "Platform",
		},
		"namespace": {
			ID: "/providers/Microsoft.Capacity", Name: "Microsoft.Capacity", ResourceType: "providers",
			ProviderNamespace: "Microsoft.Resources", FullResourceType: "Microsoft.Resources/providers", ParentID: "/", ScopeID: "/",
		},
		"tenant": {ID: "/", ResourceType: "tenants", ProviderNamespace: "Microsoft.Resources", FullResourceType: "Microsoft.Resources/tenants"},
	}
	for name, want := range all {
		if want.ParentResources == nil {
			want.ParentResources = map[string]string{}
		}
		want.Segments = []segment{}
		for words := strings.Split(string(want.ID), "/")[1:]; len(words) > 1; words = words[2:] {
			want.Segments = append(want.Segments, segment{words[0], words[1]})
		}
		all[name] = want
	}
	return all
}

func inGroup(a attributes) attributes {
	a.SubscriptionID, a.SubscriptionScope, a.ResourceGroupName, a.ResourceGroupScope = guid, subscription, "RG", group
	return a
}

// untidyIDs returns local.ids: the IDs of wantAttributes as people paste them.
func untidyIDs(t *testing.T) string {
	t.Helper()
	untidy := strings.NewReplacer("resourceGroups", "resourcegroups", "Microsoft.", "MICROSOFT.", "subnets", "Subnets")
	given := map[string]string{}
	for name, want := range wantAttributes() {
		given[name] = " " + untidy.Replace(string(want.ID))[1:] + "/\n"
	}
	encoded, err := json.Marshal(given)
	if err != nil {
		t.Fatal(err)
	}
	return "locals {\n  ids = " + string(encoded) + "\n}\n"
}

func expectOutput[T any](t *testing.T, w *acctest.Workspace, name string, want T) {
	t.Helper()
	var got T
	if err := json.Unmarshal([]byte(w.Output(name)), &got); err != nil {
		t.Fatalf("output %s: %v", name, err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("output %s (-want +got):\n%s", name, diff)
	}
}
