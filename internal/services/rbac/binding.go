package rbac

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	principalsAttribute  = "principal_ids"
	assignmentsAttribute = "role_assignment_ids"
	othersAttribute      = "other_principal_ids"
	exclusiveAttribute   = "exclusive"
)

const bindingDescription = "Gives a set of principals one role at one scope. A change writes only the difference, and creates before it deletes, so access that stays configured has no gap.\n\n" +
	"## Changes\n\n" +
	"| Change | What happens |\n| --- | --- |\n" +
	"| The order or letter case of `principal_ids`, or another spelling of the scope or role | Nothing. |\n" +
	"| A principal joins or leaves | Its role assignment is created or deleted. If a create fails, nothing is deleted. |\n" +
	"| `description`, `condition`, `condition_version` | Each role assignment changes in place. |\n" +
	"| `scope` or the role | Every principal gets the new role assignment, then the old ones are deleted. |\n" +
	"| `-replace`, or the taint that a failed first apply leaves | The role assignments that exist are kept, and the missing ones are created. |\n" +
	"| A listed principal already has the role there | The apply fails, and says how to import the binding. |\n\n" +
	"Other principals with the role are left alone, unless `exclusive` is set. [Running a landing zone](../guides/running-a-landing-zone.md#give-a-role-to-exactly-the-listed-principals) " +
	"shows that, and how to go from a list of single role assignments to a binding."

// The binding's object is the role assignment that its principals have in common, with no principal and no name.
func bindingResource(lifecycle.Name) lifecycle.Resource[roles.Assignment] {
	return lifecycle.Resource[roles.Assignment]{
		Description:  bindingDescription,
		Fields:       bindingSchema(),
		Spellings:    lifecycle.Spellings{Strings: attribute.Merged(accessSpellings(), map[string]func(string) string{principalsAttribute: guidIn, othersAttribute: guidIn})},
		Identity:     []string{"scope", roleIDAttribute, roleNameAttribute},
		HoldsSeveral: true,

		Store:   func(client *azure.Client) *azure.Store[roles.Assignment] { return roles.For(client).Assignments },
		Expand:  expandBinding,
		Flatten: flattenBinding,
		ParseID: parseBindingID,
		Import:  importBinding,
		Describe: func(a roles.Assignment) string {
			switch {
			case a.Principal != "":
				return describeAccess(a)
			case a.Name != "":
				return "role assignment " + a.ID().String()
			}
			return describeBinding(a)
		},
		Advice: assignmentAdvice,
		Want:   wantBinding,
		Plan:   planBinding,
		Create: createBinding,
		Read:   readBinding,
		Update: updateBinding,
		Delete: deleteBinding,

		Generate: generateBinding,
	}
}

func describeBinding(common roles.Assignment) string {
	return fmt.Sprintf("the binding of role %s at %s", cmp.Or(common.RoleName, common.Role), common.Scope)
}

func bindingSchema() attribute.Fields {
	single := assignmentSchema()
	fields := attribute.Fields{
		principalsAttribute: {
			Type: schema.TypeSet, Required: true, Elem: &schema.Schema{Type: schema.TypeString, ValidateDiagFunc: attribute.Valid("principal", parsePrincipal)},
			Description: "The object IDs of the users, groups, service principals and managed identities that get the role. It may be empty.",
		},
		exclusiveAttribute: {
			Type: schema.TypeBool, Optional: true, Computed: true,
			Description: "If `true`, the apply removes the role from those in `other_principal_ids`. It never removes an inherited role assignment, " +
				"one of the signed-in identity or its groups, or one that Privileged Identity Management (PIM) made. Default: `false`.",
		},
		assignmentsAttribute: {Type: schema.TypeMap, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}, Description: "The ID of each principal's role assignment, by its object ID in lower case."},
		othersAttribute: {
			Type: schema.TypeSet, Computed: true, Elem: &schema.Schema{Type: schema.TypeString},
			Description: "Who else had the role at exactly that scope at the last refresh. With `exclusive`, only those whom an apply would remove.",
		},
	}
	for _, name := range []string{"scope", roleIDAttribute, roleNameAttribute, "principal_type", "description", "condition", "condition_version", "effective_scope", leftoversAttribute} {
		fields[name] = single[name]
	}
	fields["principal_type"].Description += " It is sent for each principal that joins, so leave it out if they differ in type."
	return fields
}

// expandBinding takes the scope from effective_scope where that is known.
func expandBinding(values cty.Value) roles.Assignment {
	common := expandAccess(values)
	if effective := attribute.StringOf(values, "effective_scope"); effective != "" {
		common.Scope = scopeIn(effective)
	}
	return common
}

// flattenBinding gives an import no scope, by which the read that follows knows to find the principals.
func flattenBinding(common roles.Assignment, held cty.Value) attribute.Map {
	values := flattenAccess(common, held)
	if held.IsNull() {
		delete(values, "scope")
	}
	values["id"] = cty.StringVal(common.Scope.String() + "|" + common.Role)
	return values
}

func parseBindingID(value string) (roles.Assignment, error) {
	scopeText, role, _ := strings.Cut(value, "|")
	scope, err := resourceid.ParseScope(scopeText)
	if role = strings.TrimSpace(role); err != nil || role == "" {
		return roles.Assignment{}, errors.Join(fmt.Errorf("%q is not a role binding's ID: expected {scope}|{role}, with the role's name, GUID or ID", value), err)
	}
	common := roles.Assignment{Role: cmp.Or(guidIn(role), smbRoleNamed(role))}
	if common.Scope = effectiveScope(scope, common.Role); common.Role == "" {
		common.RoleName = role
	}
	return common, nil
}

func importBinding(ctx context.Context, client *azure.Client, common roles.Assignment) (roles.Assignment, error) {
	l := lookupsOf(client)
	if common.Role == "" {
		role, err := l.roles.Named(ctx, common.Scope, common.RoleName)
		if err != nil {
			return common, errors.Join(err, errors.New(l.nearestRoles(ctx, common.Scope, common.RoleName)))
		}
		common.Role = role.GUID
	}
	holders, err := l.holders(ctx, common)
	if err == nil && len(holders) == 0 {
		err = errors.New("nobody has that role at exactly that scope, so there is nothing to import")
	}
	return common, err
}
