package evaluation

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/aliases"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

func aliasesSource() *schema.Resource {
	return &schema.Resource{
		Description: "Reads where each policy alias's value is in a resource, for `provider::azscope::evaluate_policy`. " +
			"It costs one request for each namespace.",
		Schema: attribute.Fields{
			"namespaces": {
				Type: schema.TypeSet, Required: true, MinItems: 1,
				Elem:        &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: attribute.Valid("namespace", aliases.ParseNamespace)},
				Description: "The resource providers to read, such as `Microsoft.Storage`.",
			},
			"aliases": attribute.ComputedString("A JSON object from resource type, to alias, to its path in the type's newest API version. " +
				"Pass it as the option `aliases`, or save it to a file. An alias whose value Azure derives by a pattern has an empty path."),
		},
		Timeouts:    attribute.ReadTimeout(),
		ReadContext: protocol.Operation(readAliases),
	}
}

func readAliases(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	var namespaces []string
	for _, namespace := range d.Get("namespaces").(*schema.Set).List() {
		name, _ := namespace.(string)
		namespaces = append(namespaces, name)
	}
	slices.Sort(namespaces)

	all := aliases.Paths{}
	var failures diag.Diagnostics
	for i, listing := range aliases.For(client).Read(ctx, namespaces) {
		failures = append(failures, report.Failure("read the policy aliases of", namespaces[i], listing.Err)...)
		maps.Copy(all, listing.Paths)
	}
	if failures.HasError() {
		return failures
	}
	encoded, _ := json.Marshal(all) // Maps of strings always encode, with sorted keys.
	d.SetId(strings.ToLower(strings.Join(namespaces, ",")))
	return report.Failure("read the policy aliases of", d.Id(), attribute.Set(d, attribute.Values{"aliases": string(encoded)}))
}
