package rbac

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
)

const (
	maxRoleName    = 512
	maxDescription = 2048
	maxCondition   = 8 << 10
)

const assignmentDescription = "Gives a principal a role at a scope. A change creates the new assignment before it deletes the old one, so access has no gap.\n\n" +
	"## Changes\n\n" +
	"| Change | What happens |\n| --- | --- |\n" +
	"| Another spelling of the same scope, role or principal | Nothing. |\n" +
	"| `description`, `condition`, `condition_version` | The assignment changes in place. |\n" +
	"| `scope`, the role or `principal_id` | An update creates the new assignment, then deletes the old one. If a value that was unknown turns out equal, nothing is written. |\n" +
	"| The same, with `name` set and unchanged | A replacement, with a gap in access, because Azure cannot reuse a name. If the value was unknown, or the plan ran with `-refresh=false`, it is an update that fails and deletes nothing. |\n" +
	"| `name` or `delegated_managed_identity_resource_id` alone | A replacement, with a gap, because Azure holds one assignment for each scope, role and principal. |\n" +
	"| `-replace` or a taint, with nothing changed | The assignment is kept and written again. If the apply stops in between, the next one asks you to import it. Under `create_before_destroy` the apply fails and changes nothing. |\n" +
	"| The scope is replaced under the same ID | Azure deletes the assignment with its scope, and the update writes it again, provided that `scope` was unknown in the plan. For that, a plan with `-refresh=false` also checks that the assignments at management groups, resource groups and resources exist. |\n\n" +
	"## Passing grants between resources\n\n" +
	"After a shortened `count` list, a swap or a renamed key, one apply leaves exactly the configured grants. A resource whose grant already exists waits for its holder to let go, " +
	"until no grant has moved for 5 seconds, and then fails with an import block. A holder that runs after that keeps the assignment and fails too, until the next apply. A delete never waits, so a grant whose holder is destroyed first is missing until its new resource is created: a `moved` block avoids that.\n\n" +
	"If ten resources wait at once, Terraform cannot start their holders. In an apply that is passing grants, they then take the assignments over, each with a warning. With `-parallelism` below 10 they may fail instead, and a swap always fails at 1.\n\n" +
	"A plan fails if it would delete an assignment that another resource also has in state, as after an import. Take one of the two out of state.\n\n" +
	"## Waiting\n\n" +
	"A principal that Azure does not know is tried for 45 seconds, and a role for 20, or for 10 minutes if this apply wrote the role or moved the scope. No such wait takes more than half of the time left under `timeouts`."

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

// assignmentSchema marks nothing as forcing a replacement and suppresses no difference: whether two values mean the same
// depends on the other attributes, so planAssignment decides.
func assignmentSchema() map[string]*schema.Schema {
	role := []string{"role_definition_id", "role_definition_name"}
	return map[string]*schema.Schema{
		"scope": {
			Type: schema.TypeString, Required: true, ValidateDiagFunc: attribute.Valid("scope", resourceid.ParseScope),
			Description: "Where the role applies: the ID of a management group, subscription, resource group or resource, a subscription's GUID, `/`, a provider such as `/providers/Microsoft.Capacity`, or a billing scope. " +
				"Case does not matter. For a file share, see [File share access](../guides/file-share-access.md).",
		},
		"role_definition_id": {
			Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: role, ValidateDiagFunc: attribute.Valid("role", resourceid.ParseRole),
			Description: "The role's GUID, or its ID under any scope. Give this or `role_definition_name`; switching between them is no change.",
		},
		"role_definition_name": {
			Type: schema.TypeString, Optional: true, Computed: true, ExactlyOneOf: role, ValidateDiagFunc: attribute.Valid("role name", parseRoleName),
			Description: "The name of a built-in or custom role, in any case.",
		},
		"principal_id": {
			Type: schema.TypeString, Required: true, ValidateDiagFunc: attribute.Valid("principal", parsePrincipal),
			Description: "The object ID of the user, group, service principal or managed identity. An application's client ID will not do.",
		},
		"principal_type": {
			Type: schema.TypeString, Optional: true, Computed: true, ValidateDiagFunc: attribute.Valid("principal type", parsePrincipalType),
			Description: "One of `" + strings.Join(principalTypes, "`, `") + "`. By default Azure looks it up. Giving it spares the wait for a new user or service principal.",
		},
		"name": {
			Type: schema.TypeString, Optional: true, Computed: true, ValidateDiagFunc: attribute.Valid("role assignment name", resourceid.ParseGUID),
			Description: "The assignment's GUID, unique in the tenant. By default it is generated, which is what lets a grant change without a replacement.",
		},
		"description": {
			Type: schema.TypeString, Optional: true, ValidateDiagFunc: upTo("description", maxDescription),
			Description: "Why the access is given, in up to 2,048 characters.",
		},
		"condition": {
			Type: schema.TypeString, Optional: true, ValidateDiagFunc: upTo("condition", maxCondition),
			Description: "An attribute-based condition that limits the access, of up to 8 KB.",
		},
		"condition_version": {
			Type: schema.TypeString, Optional: true, Computed: true,
			ValidateDiagFunc: validation.ToDiagFunc(validation.StringInSlice([]string{"1.0", "2.0"}, false)),
			Description:      "The syntax of `condition`: `1.0` or `2.0`. Defaults to `2.0` when there is a condition.",
		},
		"skip_service_principal_aad_check": {
			Type: schema.TypeBool, Optional: true, Computed: true,
			Description: "If `true`, a new assignment is sent with the principal type `ServicePrincipal`, unless `principal_type` is set. Defaults to `false`.",
		},
		"delegated_managed_identity_resource_id": {
			Type: schema.TypeString, Optional: true, ValidateDiagFunc: attribute.Valid("managed identity", resourceid.Parse),
			Description: "For a grant across tenants, the ID of the resource that holds the managed identity.",
		},
		"effective_scope": attribute.ComputedText("Where the assignment really is. It differs from `scope` for an SMB share role on a file share."),
		"leftover_ids":    attribute.ComputedTexts("The IDs of assignments that a failed apply left behind, such as an old one that a lock kept from being deleted. The next apply deletes them. Normally empty."),
	}
}
