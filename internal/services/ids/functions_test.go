package ids_test

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/azscope/terraform-provider-azscope/internal/services/ids"
)

const (
	guid         = "00000001-5ab5-4c00-8000-00000000abcd"
	otherGUID    = "00000002-5ab5-4c00-8000-00000000abcd"
	subscription = "/subscriptions/" + guid
	group        = subscription + "/resourceGroups/RG"
	network      = group + "/providers/Microsoft.Network/virtualNetworks/Net"
	subnet       = network + "/subnets/Sub"
	platform     = "/providers/Microsoft.Management/managementGroups/Platform"
	lockSuffix   = "/providers/Microsoft.Authorization/locks/Keep"

	networkType = "Microsoft.Network/virtualNetworks"
	subnetType  = networkType + "/subnets"
	lockType    = "Microsoft.Authorization/locks"
)

// run calls a function as the framework does. The call is its name, then its arguments.
func run(t *testing.T, call []string) (attr.Value, *function.FuncError) {
	t.Helper()
	for _, construct := range ids.Functions() {
		f := construct()
		var metadata function.MetadataResponse
		if f.Metadata(t.Context(), function.MetadataRequest{}, &metadata); metadata.Name != call[0] {
			continue
		}
		var defined function.DefinitionResponse
		f.Definition(t.Context(), function.DefinitionRequest{}, &defined)
		result, _ := defined.Definition.Return.NewResultData(t.Context())
		response := function.RunResponse{Result: result}
		f.Run(t.Context(), function.RunRequest{Arguments: arguments(defined.Definition, call[1:])}, &response)
		return response.Result.Value(), response.Error
	}
	t.Fatalf("there is no function %s", call[0])
	return nil, nil
}

func arguments(definition function.Definition, texts []string) function.ArgumentsData {
	var values []attr.Value
	var valueTypes []attr.Type
	for _, text := range texts {
		values, valueTypes = append(values, types.StringValue(text)), append(valueTypes, types.StringType)
	}
	if fixed := len(definition.Parameters); definition.VariadicParameter != nil {
		values = append(values[:fixed:fixed], types.TupleValueMust(valueTypes[fixed:], values[fixed:]))
	}
	return function.NewArgumentsData(values)
}

func TestFunctionsReturn(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		call []string
		want string
	}{
		{[]string{"build_resource_id", network, subnetType, "Sub"}, subnet},
		{[]string{"build_resource_id", subnet, lockType, "Keep"}, subnet + lockSuffix},
		{[]string{"build_resource_id", "/", "Microsoft.Management/managementGroups", "Platform"}, platform},
		{[]string{"normalize_resource_id", " " + strings.ToLower(group)[1:] + "/"}, subscription + "/resourceGroups/rg"},
		{[]string{"resource_ids_equal", subnet, strings.ToUpper(subnet) + "/"}, "true"},
		{[]string{"resource_ids_equal", subnet, network}, "false"},
		{[]string{"resource_id", strings.ToUpper(guid), "RG", subnetType, "Net", "Sub"}, subnet},
		{[]string{"resource_id", subscription, "RG", strings.ToLower(networkType) + "@2024-05-01", "Net"}, network},
		{[]string{"subscription_resource_id", guid, lockType, "Keep"}, subscription + lockSuffix},
		{[]string{"subscription_resource_id", guid, "Microsoft.Resources/resourceGroups", "RG"}, group},
		{[]string{"management_group_resource_id", "Platform", lockType, "Keep"}, platform + lockSuffix},
		{[]string{"management_group_resource_id", platform, lockType, "Keep"}, platform + lockSuffix},
		{[]string{"tenant_resource_id", "Microsoft.Management/managementGroups/subscriptions", "Platform", guid}, platform + subscription},
		{[]string{"extension_resource_id", subnet, "Not.Yet/as/bs", "a", "b"}, subnet + "/providers/Not.Yet/as/a/bs/b"},
	} {
		got, failure := run(t, test.call)
		if failure != nil || strings.Trim(got.String(), `"`) != test.want {
			t.Errorf("%q: got %v, %v; want %s", test.call, got, failure, test.want)
		}
	}
}

func TestFunctionsBlameTheArgumentAtFault(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		call     []string
		position int64
		want     string
	}{
		{[]string{"parse_resource_id", "hub", subnetType}, 0, "bare name"},
		{[]string{"parse_resource_id", network, subnetType, lockType}, 0, "has the type " + networkType + "; expected " + subnetType + " or " + lockType},
		{[]string{"parse_resource_id", subnet, subnetType, "subnets"}, 2, "not a full resource type"},
		{[]string{"normalize_resource_id", network + "/subnets"}, 0, "expected a name"},
		{[]string{"resource_ids_equal", subnet, "Sub"}, 1, "bare name"},
		{[]string{"build_resource_id", group, subnetType, "Sub"}, 0, "cannot hold"},
		{[]string{"build_resource_id", network, "subnets", "Sub"}, 1, "not a full resource type"},
		{[]string{"build_resource_id", group, subnetType, "Net/Sub"}, 2, `without "/"`},
		{[]string{"resource_id", "RG", guid, networkType, "Net"}, 0, "not a GUID"},
		{[]string{"resource_id", guid, group, networkType, "Net"}, 1, `without "/"`},
		{[]string{"resource_id", guid, "RG", subnetType, "Net"}, 2, "expected 2, got 1"},
		{[]string{"resource_id", guid, "RG", subnetType, "Net", "a/b/c"}, 4, `without "/"`},
		{[]string{"subscription_resource_id", group, lockType, "Keep"}, 0, "is a resource group"},
		{[]string{"management_group_resource_id", "Landing Zones", lockType, "Keep"}, 0, "not a management group name"},
		{[]string{"tenant_resource_id", lockType}, 0, "expected 1, got 0"},
		{[]string{"extension_resource_id", subnet, lockType, "a", "b"}, 1, "expected 1, got 2"},
	} {
		_, failure := run(t, test.call)
		if failure == nil || failure.FunctionArgument == nil {
			t.Errorf("%q: got %v, want an argument's error", test.call, failure)
		} else if *failure.FunctionArgument != test.position || !strings.Contains(failure.Text, test.want) {
			t.Errorf("%q: got %q at %d, want %q at %d", test.call, failure.Text, *failure.FunctionArgument, test.want, test.position)
		}
	}
}
