package archetype

import (
	"cmp"
	"strings"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
)

// role is a role definition file. Its name is the file's roleName.
type role struct {
	named
	at     Place
	seed   string // The file's own "name", from which each group's GUID is derived.
	format Format
	body   RoleDefinition
}

func decodeRole(n document.Node, f *library.File) *role {
	field := armBody(n, roleType)
	property := field("properties").Fields("roleName", "description", "type", "permissions", "assignableScopes",
		"createdOn", "updatedOn", "createdBy", "updatedBy")
	property("type").OneOf("CustomRole")
	if scopes := property("assignableScopes").Items(); f.Format == ALZ && len(scopes) > 0 {
		if first := scopes[0].AsString(); first != scopePlaceholder && !isPlaceholderGroup(first) {
			scopes[0].Warnf("The scope %q is not used: in an ALZ file the first one stands for the role's group. Put %s before it.", first, scopePlaceholder)
		}
	}
	return &role{
		named:  named{name: property("roleName").RequiredString()},
		at:     n.At,
		seed:   field("name").RequiredString(),
		format: f.Format,
		body: RoleDefinition{
			Description:      property("description").AsString(),
			AssignableScopes: property("assignableScopes").Strings(),
			Permissions:      document.Each(property("permissions"), decodePermission),
		},
	}
}

func decodePermission(n document.Node) Permission {
	field := n.Fields("actions", "notActions", "dataActions", "notDataActions")
	return Permission{field("actions").Strings(), field("notActions").Strings(), field("dataActions").Strings(), field("notDataActions").Strings()}
}

func (r *resolver) placeRoles(g *group, names []string) {
	g.roles = map[string]RoleDefinition{}
	byGUID := map[string]*role{}
	for _, name := range names {
		source := r.catalog.roles.Get(name).For(g.forTemplates())
		out := source.body
		out.Scope = g.id
		if source.format == ALZ || len(out.AssignableScopes) == 0 { // In an ALZ file, the first scope is a placeholder.
			out.AssignableScopes = append([]string{g.id}, out.AssignableScopes[min(1, len(out.AssignableScopes)):]...)
		}
		out.Name, out.GUID = r.nameRole(source, g)
		if other := byGUID[out.GUID]; other != nil {
			r.problems.Errorf(source.at, "The roles %q and %q (%s) have the same \"name\", so they would get one GUID. Give each its own.", source.name, other.name, other.at)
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
		r.problems.Errorf(source.at, "The role's \"name\" must be a GUID, from which CAF's naming derives each group's own. It is %q.", source.seed)
	}
	return "[" + strings.ToUpper(g.name) + "] " + source.name, uuidV5(namespace, g.id).String()
}

func uuidV5(namespace uuid.UUID, names ...string) uuid.UUID {
	for _, name := range names {
		namespace = uuid.NewSHA1(namespace, []byte(name))
	}
	return namespace
}
