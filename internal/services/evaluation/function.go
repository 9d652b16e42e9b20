package evaluation

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/dynamic"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

type evaluatePolicy struct{ aliases *aliasCache }

var verdictTypes = map[string]attr.Type{
	"result": types.StringType, "effect": types.StringType, "denied": types.BoolType, "reasons": types.DynamicType,
}

func (evaluatePolicy) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "evaluate_policy"
}

func (evaluatePolicy) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Evaluates a policy definition against a resource, offline",
		MarkdownDescription: "Evaluates a policy rule against a sample resource, without Azure. Each argument is a value or its JSON string. " +
			"See [Testing a policy](../guides/testing-a-policy.md).\n\n## Result\n\n" +
			"- `result`: `compliant`, `non_compliant`, `not_applicable`, `error` for an evaluation that fails, or `unknown` if more input is needed.\n" +
			"- `effect`: the rule's effect, such as `deny` or `auditIfNotExists`, whatever the result.\n" +
			"- `denied`: whether Azure would refuse the request. An `error` is denied under any effect, unless it is in an existence check, which follows the write. With `unknown` it is `false`, and means nothing.\n" +
			"- `reasons`: the conditions that decided it, each with `place`, `field`, `operator`, `found`, `expected` and `message`. " +
			"With `unknown`, they say what to supply.\n\n" +
			"The verdicts follow Microsoft's documentation and public test cases, and have not been compared with Azure's engine.",
		Parameters: []function.Parameter{
			function.DynamicParameter{
				Name: "definition",
				// A definition that the plan creates has an unknown ID, but its rule is known.
				AllowUnknownValues:  true,
				MarkdownDescription: "An `azscope_policy_definition` resource or data source, or Azure's JSON with or without `properties`.",
			},
			function.DynamicParameter{Name: "resource", MarkdownDescription: "A resource as Resource Manager writes it, with `type`, `location`, `properties` and so on."},
		},
		VariadicParameter: function.DynamicParameter{
			Name:           "options",
			AllowNullValue: true,
			MarkdownDescription: "Objects that together hold any of: `parameters`, plain values by name, with defaults for the rest; " +
				"`aliases`, as `azscope_policy_aliases` gives them; `related`, a list of what an existence check would find; and `context`, " +
				"with `resource_group`, `subscription`, `request`, `time`, `policy` and `claims`.",
		},
		Return: function.ObjectReturn{AttributeTypes: verdictTypes},
	}
}

func (f evaluatePolicy) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var definition, resource types.Dynamic
	var options []types.Dynamic
	if resp.Error = req.Arguments.Get(ctx, &definition, &resource, &options); resp.Error != nil {
		return
	}
	failed := func(position int, err error) bool {
		if err != nil {
			resp.Error = function.NewArgumentFuncError(int64(position), err.Error())
		}
		return err != nil
	}
	policy, err := readPolicy(ctx, definition)
	if errors.Is(err, errUnknown) {
		resp.Error = resp.Result.Set(ctx, types.ObjectUnknown(verdictTypes))
		return
	}
	if failed(0, err) {
		return
	}
	in := input{policy: policy, aliases: f.aliases, given: map[string]bool{}}
	if in.Resource, err = readObject(ctx, resource, maxDocumentBytes); failed(1, err) {
		return
	}
	for i, option := range options {
		if failed(2+i, in.addOptions(ctx, option)) {
			return
		}
	}
	if verdict, err := policy.Evaluate(in.Input); !failed(0, err) {
		resp.Error = resp.Result.Set(ctx, verdictValue(ctx, verdict))
	}
}

func verdictValue(ctx context.Context, v policyrule.Verdict) types.Object {
	reasons := make([]policyjson.Value, len(v.Reasons))
	for i, r := range v.Reasons {
		fields := []policyjson.Field{
			{Key: "place", Value: policyjson.NewString(r.Place)},
			{Key: "field", Value: policyjson.NewString(r.Field)},
			{Key: "operator", Value: policyjson.NewString(r.Operator)},
			{Key: "found", Value: r.Found},
			{Key: "expected", Value: r.Expected},
			{Key: "message", Value: policyjson.NewString(r.Message)},
		}
		for j := range fields {
			if fields[j].Value.IsZero() {
				fields[j].Value = policyjson.NewNull()
			}
		}
		reasons[i] = policyjson.NewObject(fields...)
	}
	return types.ObjectValueMust(verdictTypes, map[string]attr.Value{
		"result":  types.StringValue(string(v.Result)),
		"effect":  types.StringValue(v.Effect),
		"denied":  types.BoolValue(v.Denied),
		"reasons": types.DynamicValue(dynamic.FromJSON(ctx, policyjson.NewArray(reasons...))),
	})
}
