package archetype

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// role is a role definition file. Its name is the file's roleName.
type role struct {
	named
	at     Place
	seed   string // The file's own "name", from which each group's GUID is derived.
	format Format
	body   RoleDefinition
}

func decodeRole(n node, f *file) *role {
	field := armBody(n, roleType)
	property := field("properties").fields("roleName", "description", "type", "permissions", "assignableScopes",
		"createdOn", "updatedOn", "createdBy", "updatedBy")
	property("type").oneOf("CustomRole")
	return &role{
		named:  named{name: property("roleName").requiredText()},
		at:     n.at,
		seed:   field("name").requiredText(),
		format: f.format,
		body: RoleDefinition{
			Description:      property("description").text(),
			AssignableScopes: property("assignableScopes").texts(),
			Permissions:      each(property("permissions"), decodePermission),
		},
	}
}

func decodePermission(n node) Permission {
	field := n.fields("actions", "notActions", "dataActions", "notDataActions")
	return Permission{field("actions").texts(), field("notActions").texts(), field("dataActions").texts(), field("notDataActions").texts()}
}

func (r *resolver) placeRoles(g *group, names []string) {
	g.roles = map[string]RoleDefinition{}
	byGUID := map[string]*role{}
	for _, name := range names {
		source := r.catalog.roles.entries[fold(name)].seenFrom(r, g)
		out := source.body
		out.Scope = g.id
		if source.format == ALZ || len(out.AssignableScopes) == 0 { // In an ALZ file, the first scope is a placeholder.
			out.AssignableScopes = append([]string{g.id}, out.AssignableScopes[min(1, len(out.AssignableScopes)):]...)
		}
		out.Name, out.GUID = r.nameRole(source, g)
		if other := byGUID[out.GUID]; other != nil {
			r.problems.errorf(source.at, "The roles %q and %q (%s) have the same \"name\", so they would get one GUID. Give each its own.", source.name, other.name, other.at)
		}
		byGUID[out.GUID] = source
		g.roles[fold(name)] = out
		r.result.RoleDefinitions[g.key(source.name)] = out
	}
}

// nameRole gives a role the name and GUID that the CAF module or the alz provider would. Role names are unique in
// a tenant, so both work the group into them.
func (r *resolver) nameRole(source *role, g *group) (name, guid string) {
	if cmp.Or(r.roleNaming, source.format) == ALZ {
		return source.name + " (" + g.name + ")", uuidV5(uuid.NameSpaceURL, g.name+source.seed).String()
	}
	namespace, err := uuid.Parse(source.seed)
	if err != nil {
		r.problems.errorf(source.at, "The role's \"name\" must be a GUID, from which CAF's naming derives each group's own. It is %q.", source.seed)
	}
	return "[" + strings.ToUpper(g.name) + "] " + source.name, uuidV5(namespace, g.id).String()
}

func uuidV5(namespace uuid.UUID, texts ...string) uuid.UUID {
	for _, text := range texts {
		namespace = uuid.NewSHA1(namespace, []byte(text))
	}
	return namespace
}

// placeAccess grants roles on a group. For each role, the last layer that names it gives the whole list.
func (r *resolver) placeAccess(g *group, layers []layer) {
	type grant struct {
		access
		base RoleAssignment
	}
	byRole := map[string]grant{}
	for _, l := range layers {
		inLayer := map[string]string{}
		for _, a := range l.access {
			base := r.findRole(a, g)
			key := fold(base.RoleID + base.RoleName)
			if other, ok := inLayer[key]; ok {
				r.problems.errorf(a.at, "This key and %q both mean one role. Merge them.", other)
			}
			inLayer[key], byRole[key] = a.role, grant{a, base}
		}
	}
	for _, grant := range byRole {
		var seen []string
		for _, principal := range grant.principals {
			out := grant.base
			out.Scope, out.PrincipalID = g.id, principal.requiredText()
			out.Name = uuidV5(uuid.NameSpaceURL, grant.role, g.id, out.PrincipalID).String() // As the CAF module names it.
			if guid, err := resourceid.ParseGUID(out.PrincipalID); err == nil {
				out.PrincipalID = guid
			} else if !IsLate(out.PrincipalID) {
				principal.errorf("%q is not a principal's object ID, which is a GUID.", out.PrincipalID)
			}
			if !slices.Contains(seen, out.PrincipalID) {
				seen = append(seen, out.PrincipalID)
				r.result.RoleAssignments[g.key(out.Name)] = out
			}
		}
	}
}

// findRole identifies a role by GUID or ID, or by its library or deployed name if a group at or above g holds it.
// Any other name is left for Azure to look up.
func (r *resolver) findRole(a access, g *group) RoleAssignment {
	const rolePath = "/providers/" + roleType + "/"
	if guid, err := resourceid.ParseRole(a.role); err == nil {
		return RoleAssignment{RoleID: rolePath + guid}
	}
	for holder := g; holder != nil; holder = holder.parent {
		for name, held := range holder.roles {
			if name == fold(a.role) || strings.EqualFold(held.Name, a.role) {
				return RoleAssignment{RoleID: rolePath + held.GUID}
			}
		}
	}
	if r.catalog.roles.entries[fold(a.role)] != nil && !g.incomplete {
		r.problems.errorf(a.at, "The role %q is not held by %q or a group above it. Add it to the role_definitions of an archetype there.", a.role, g.name)
	}
	return RoleAssignment{RoleName: a.role}
}
