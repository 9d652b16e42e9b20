package ids

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

var idParameter = parameter{"id", "Any resource ID, of at most 8 KiB. Letter case, surrounding space and slashes at either end do not matter."}

func parseResourceID() function.Function {
	return textFunction[types.Object]{
		name:    "parse_resource_id",
		summary: "Parses any Azure resource ID",
		description: "Returns the attributes of the `azscope_resource_id` data source, each null where it does not apply: " +
			fmt.Sprintf("`%s`.", strings.Join(slices.Sorted(maps.Keys(partTypes())), "`, `")),
		parameters: []parameter{idParameter},
		variadic:   &parameter{"expected_type", "Full types, in any letter case. If any are given, the ID must have one of them."},
		returns:    function.ObjectReturn{AttributeTypes: partTypes()},
		run: func(c *call) types.Object {
			id := next(c, resourceid.Parse)
			if expected := remaining(c, resourceid.ParseType); len(expected) > 0 {
				c.check(0, id.CheckType(expected...))
			}
			return partsObject(id)
		},
	}
}

func normalizeResourceID() function.Function {
	return textFunction[string]{
		name:    "normalize_resource_id",
		summary: "Gives a resource ID its usual spelling",
		description: "Restores the letter case of fixed segments, namespaces and known types, with one leading slash and no " +
			"trailing one. Names and unknown types keep their case, so compare IDs with `resource_ids_equal`.",
		parameters: []parameter{idParameter},
		returns:    function.StringReturn{},
		run:        func(c *call) string { return next(c, resourceid.Parse).String() },
	}
}

func resourceIDsEqual() function.Function {
	return textFunction[bool]{
		name:    "resource_ids_equal",
		summary: "Tells whether two IDs name one resource",
		description: "Compares two resource IDs, ignoring letter case, surrounding space and slashes at either end. " +
			"A string that is not an ID is an error.",
		parameters: []parameter{{"a", "A resource ID."}, {"b", "The resource ID to compare it with."}},
		returns:    function.BoolReturn{},
		run:        func(c *call) bool { return next(c, resourceid.Parse).Equal(next(c, resourceid.Parse)) },
	}
}

var segmentType = types.ObjectType{AttrTypes: map[string]attr.Type{"type": types.StringType, "name": types.StringType}}

func partTypes() map[string]attr.Type {
	all := map[string]attr.Type{
		"parent_resources": types.MapType{ElemType: types.StringType},
		"segments":         types.ListType{ElemType: segmentType},
	}
	for name := range textParts {
		all[name] = types.StringType
	}
	return all
}

func partsObject(id resourceid.ID) types.Object {
	parents := map[string]attr.Value{}
	for parentType, name := range parentResources(id) {
		parents[parentType] = types.StringValue(name)
	}
	var segments []attr.Value
	for _, segment := range id.Segments() {
		segments = append(segments, types.ObjectValueMust(segmentType.AttrTypes, map[string]attr.Value{
			"type": types.StringValue(segment.Type), "name": types.StringValue(segment.Name),
		}))
	}
	values := map[string]attr.Value{
		"parent_resources": types.MapValueMust(types.StringType, parents),
		"segments":         types.ListValueMust(segmentType, segments),
	}
	for name, part := range textParts {
		values[name] = types.StringNull()
		if value := part.value(id); value != "" {
			values[name] = types.StringValue(value)
		}
	}
	return types.ObjectValueMust(partTypes(), values)
}
