package rbac

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	maxRoleName    = 512
	maxDescription = 2048
	maxCondition   = 8 << 10
)

const assignmentDescription = "Gives a principal a role at a scope. A new scope, role or principal is an update that creates the new assignment before it deletes the old one, so access has no gap.\n\n" +
	"## Changes\n\n" +
	"| Change | What happens |\n| --- | --- |\n" +
	"| Another spelling of the same scope, role or principal | Nothing. |\n" +
	"| `description`, `condition`, `condition_version` | The assignment changes in place. |\n" +
	"| `scope`, the role or `principal_id` | An update creates the new assignment, then deletes the old one. |\n" +
	"| The same, with `name` set and unchanged | A replacement, with a gap in access, because Azure cannot reuse a name. |\n" +
	"| `name` or `delegated_managed_identity_resource_id` alone | A replacement, with a gap, because Azure holds one assignment for each scope, role and principal. |\n" +
	"| `-replace` or a taint, with nothing changed | The assignment is kept and written again. |\n\n" +
	"[Limitations](../guides/limitations.md#role-assignments) covers values that are unknown until apply, and a scope that is replaced.\n\n" +
	"## Scopes that do not exist\n\n" +
	"The plan reads the scope of each new role assignment in a subscription, and gives one warning for all that are missing. " +
	"It skips management groups and scopes that are unknown until apply, and stops once it has found 100 that exist.\n\n" +
	"## Lists of principals\n\n" +
	"Use [`azscope_role_binding`](role_binding.md) to give one role to a list of principals, and otherwise `for_each`, not `count`. A change in the middle of a `count` list passes assignments from one resource to the next, and so does a renamed key. " +
	"Then access that stays configured **can have a gap**, and a long list can take two applies. The plan warns. " +
	"[What an apply will and will not do](../guides/safety.md) has the rules, and those for the signed-in identity's own assignments.\n\n" +
	"## New principals and roles\n\n" +
	"A create is retried while Azure has yet to learn of its principal or role, so it needs no `time_sleep`. [Limitations](../guides/limitations.md#retries) says for how long."

var principalTypes = []string{"User", "Group", "ServicePrincipal", "ForeignGroup", "Device", "AgentUser", "AgentServicePrincipal"}

func parsePrincipalType(value string) (string, error) {
	at := slices.IndexFunc(principalTypes, func(known string) bool { return sameName(known, value) })
	if at < 0 {
		return "", fmt.Errorf("%q is not a principal type: expected one of %s", value, strings.Join(principalTypes, ", "))
	}
	return principalTypes[at], nil
}

func parsePrincipal(value string) (string, error) {
	guid, err := resourceid.ParseGUID(value)
	if err != nil {
		return "", fmt.Errorf("%w. Give the object ID of the user, group or service principal", err)
	}
	return guid, nil
}

func assignmentSchema() map[string]*schema.Schema {
	role := []string{"role_definition_id", "role_definition_name"}
	return map[string]*schema.Schema{
		"scope": {
			Type: schema.TypeString, Required: true, ValidateDiagFunc: attribute.Valid("scope", resourceid.ParseScope),
			Description: "Where the role applies: the ID of a management group, subscription, resource group or resource, a subscription's GUID, `/`, a provider such as `/providers/Microsoft.Capacity`, or a billing scope. " +
				"Case does not matter. For a file share, see [File share access](../guides/file-share-access.md).",
		},
		"role_definition_id": {
			Type: schema.TypeString, Optional: true, Computed: true, AtLeastOneOf: role, ValidateDiagFunc: attribute.Valid("role", resourceid.ParseRole),
			Description: "The role's GUID, or its ID under any scope. Give this, `role_definition_name`, or both if they agree. Switching between them is no change.",
		},
		"role_definition_name": {
			Type: schema.TypeString, Optional: true, Computed: true, AtLeastOneOf: role, ValidateDiagFunc: attribute.Valid("role name", parseRoleName),
			Description: "The name of a built-in or custom role, in any case. If Microsoft renames a built-in role, its old name is no change, and the plan warns with the new one.",
		},
		"principal_id": {
			Type: schema.TypeString, Required: true, ValidateDiagFunc: attribute.Valid("principal", parsePrincipal),
			Description: "The object ID of the user, group, service principal or managed identity. An application's client ID will not do.",
		},
		"principal_type": {
			Type: schema.TypeString, Optional: true, Computed: true, ValidateDiagFunc: attribute.Valid("principal type", parsePrincipalType),
			Description: "One of `" + strings.Join(principalTypes, "`, `") + "`. By default Azure looks it up. Giving it avoids the wait for a new user or service principal.",
		},
		"name": {
			Type: schema.TypeString, Optional: true, Computed: true, ValidateDiagFunc: attribute.Valid("role assignment name", resourceid.ParseGUID),
			Description: "The assignment's GUID, unique in the tenant. By default it is generated, which is what lets the scope, role or principal change without a replacement.",
		},
		"description": {
			Type: schema.TypeString, Optional: true, ValidateDiagFunc: attribute.UpTo("description", maxDescription),
			Description: "Why the access is given, in up to 2,048 characters.",
		},
		"condition": {
			Type: schema.TypeString, Optional: true, ValidateDiagFunc: attribute.UpTo("condition", maxCondition),
			Description: "An attribute-based condition that limits the access, of up to 8 KB.",
		},
		"condition_version": {
			Type: schema.TypeString, Optional: true, Computed: true,
			// OpenTofu and older Terraform write "" into the configuration that they generate.
			Description: "The syntax of `condition`: `1.0` or `2.0`. Left out or empty, it is `2.0` when there is a condition. Without a condition it is not sent.",
		},
		"skip_service_principal_aad_check": {
			Type: schema.TypeBool, Optional: true, Computed: true,
			Description: "If `true`, a new assignment is sent with the principal type `ServicePrincipal`, unless `principal_type` is set. Defaults to `false`.",
		},
		"delegated_managed_identity_resource_id": {
			Type: schema.TypeString, Optional: true, ValidateDiagFunc: attribute.Valid("managed identity", resourceid.Parse),
			Description: "For an assignment across tenants, the ID of the resource that holds the managed identity.",
		},
		"effective_scope": attribute.ComputedString("Where the assignment really is. It differs from `scope` for an SMB share role on a file share."),
		"leftover_ids":    attribute.ComputedStrings("The IDs of assignments that a failed apply left behind, such as an old one that a lock kept from being deleted. The next apply deletes them. Normally empty."),
	}
}
