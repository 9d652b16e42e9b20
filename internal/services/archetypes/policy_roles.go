package archetypes

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/policyroles"
	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

func policyRolesSource() *schema.Resource {
	results := func(description string, fields map[string]string) *schema.Schema {
		block := map[string]*schema.Schema{}
		for name, description := range fields {
			block[name] = &schema.Schema{Type: schema.TypeString, Computed: true, Description: description}
		}
		return &schema.Schema{Type: schema.TypeList, Computed: true, Description: description, Elem: &schema.Resource{Schema: block}}
	}
	return &schema.Resource{
		Description: "Works out the roles that policy assignments' managed identities need: each role in a definition's `roleDefinitionIds`, " +
			"at the assignment's scope and at every resource passed to a parameter marked `assignPermissions`. A set needs what its definitions do.\n\n" +
			"Definitions that are not given, such as built-ins, are read from Azure: singly, or past a few dozen built-ins from one listing. Nothing has to be deployed first, " +
			"so the result can drive `for_each` in the first plan. A read that is refused is an error, since a shorter list would take role assignments away. " +
			"State holds only a digest of each argument.",
		Schema: map[string]*schema.Schema{
			assignmentsArgument: {
				Type: schema.TypeString, Required: true, StateFunc: digest,
				Description: "`jsonencode` of the `policy_assignments` of `azscope_archetypes`, or of a map from keys of your own to " +
					"`{ scope, policy_definition_id, definition_version, parameters }`, each as `azscope_policy_assignment` takes it. " +
					"One whose `identity` is an empty list is left out.",
			},
			definitionsArgument: {
				Type: schema.TypeString, Optional: true, StateFunc: digest,
				Description: "`jsonencode` of the `policy_definitions` of `azscope_archetypes`, or of a map to `{ id, policy_rule, parameters }`. " +
					"They are used in place of what Azure holds.",
			},
			setsArgument: {
				Type: schema.TypeString, Optional: true, StateFunc: digest,
				Description: "`jsonencode` of the `policy_set_definitions` of `azscope_archetypes`, or of a map to " +
					"`{ id, policy_definitions, parameters }`. They are used in place of what Azure holds.",
			},
			"grants": results("What the identities need. Each has the `assignment`'s key, a `role` GUID, a `scope`, and a `key` for `for_each`: "+
				"the three joined by slashes, the scope in lower case.", map[string]string{
				"key": "Identifies the role assignment.", "assignment": "The assignment's key.", "role": "The role's GUID.", "scope": "Where it is needed.",
			}),
			"unevaluated": results("What could not be evaluated, so that an `assignment`'s role assignments may be incomplete. Each `reason` is also a warning.",
				map[string]string{"assignment": "The assignment's key.", "reason": "What could not be evaluated."}),
		},
		Timeouts:    attribute.ReadTimeout(),
		ReadContext: protocol.Operation(readPolicyRoles),
	}
}

// digest keeps a second copy of the libraries, over a megabyte, out of state.
func digest(value any) string {
	text, _ := value.(string)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
}

func readPolicyRoles(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	assignments, given, diagnostics := readRoleInputs(d)
	if diagnostics.HasError() {
		return diagnostics
	}
	catalog, err := policyroles.Load(ctx, assignments, given, policyReader{policies.For(client)})
	if err != nil {
		return report.Failure("work out the roles for", "policy assignments", err)
	}
	roleAssignments, gaps := catalog.Needs(assignments)

	var needed, unevaluated []map[string]any
	reasons := map[string][]string{}
	for _, r := range roleAssignments {
		needed = append(needed, map[string]any{"key": r.Key(), "assignment": r.Assignment, "role": r.Role, "scope": r.Scope})
	}
	for _, gap := range gaps {
		unevaluated = append(unevaluated, map[string]any{"assignment": gap.Assignment, "reason": gap.Reason})
		reasons[gap.Assignment] = append(reasons[gap.Assignment], gap.Reason)
	}
	for _, key := range slices.Sorted(maps.Keys(reasons)) {
		diagnostics = append(diagnostics, report.Warning("The roles for "+key+" may be incomplete", report.Bullets(reasons[key]...))...)
	}
	d.SetId("policy-roles")
	return append(diagnostics, diag.FromErr(attribute.Set(d, attribute.Values{"grants": needed, "unevaluated": unevaluated}))...)
}

// policyReader reads definitions and sets from Azure.
type policyReader struct{ client *policies.Client }

func (r policyReader) Expect(ctx context.Context, refs []policyroles.Reference) {
	r.client.Expect(ctx, attribute.Each(refs, func(ref policyroles.Reference) resourceid.ID {
		id, _ := resourceid.Parse(ref.ID) // Read reports one that is malformed.
		return id
	}))
}

func (r policyReader) Read(ctx context.Context, ref policyroles.Reference) (*policyroles.Policy, error) {
	id, err := policies.ParseID(ref.ID, policies.Definition, policies.Set)
	if err != nil {
		return nil, err
	}
	object, err := r.client.Referenced(ctx, id, ref.Version)
	switch {
	case azure.IsNotFound(err), errors.Is(err, policies.ErrNoSuchVersion):
		return nil, policyroles.ErrNotFound
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", id, err)
	}
	p := object.Properties
	return &policyroles.Policy{Declarations: p.Parameters, Rule: p.Rule, References: p.References}, nil
}
