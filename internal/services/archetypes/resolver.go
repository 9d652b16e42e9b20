package archetypes

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/dynamic"
)

// resolverSource is azscope_archetypes.
type resolverSource struct{}

func (resolverSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_archetypes"
}

func (resolverSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	input, err := readInput(req.Config.Raw)
	if err != nil {
		resp.Diagnostics.AddError("Cannot read the arguments", err.Error())
		return
	}
	result, problems := archetype.Resolve(input)
	for _, problem := range problems {
		at := path.Root("libraries")
		if _, isArgument := req.Config.Schema.GetAttributes()[problem.Place.Source]; isArgument {
			at = path.Root(problem.Place.Source)
		}
		// Terraform folds warnings that share a summary, so the summary names the place.
		if problem.Warning {
			resp.Diagnostics.AddAttributeWarning(at, "Check "+problem.Place.String(), problem.Message)
		} else {
			resp.Diagnostics.AddAttributeError(at, "Cannot use "+problem.Place.String(), problem.Message)
		}
	}
	recordResult(ctx, result)
}

func readInput(config tftypes.Value) (input archetype.Input, err error) {
	arguments, err := dynamic.Native(config)
	if err != nil {
		return input, err
	}
	text, err := json.Marshal(arguments)
	if err != nil {
		return input, err
	}
	err = json.Unmarshal(text, &input)
	return input, err
}
