package archetype

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// effectiveAccess is the list of principals that is in force for a role.
type effectiveAccess struct {
	access
	base RoleAssignment
	rank rank
}

// placeAccess assigns roles on a group. For each role, the last layer that names it gives the whole list.
func (r *resolver) placeAccess(g *group, layers []layer) {
	byRole := map[string]effectiveAccess{}
	for _, l := range layers {
		inLayer := map[string]string{}
		for _, a := range l.access {
			base := r.findRole(a, g)
			key := fold(base.RoleID + base.RoleName)
			if other, ok := inLayer[key]; ok {
				r.problems.Errorf(a.at, "This key and %q both mean one role. Merge them.", other)
			}
			earlier, replaces := byRole[key]
			switch {
			case replaces && l.rank != (rank{}) && l.rank == earlier.rank && inLayer[key] == "" && a.role != earlier.role:
				r.problems.Errorf(a.at, "This key and %q in %s both mean one role. Spell it alike in both.", earlier.role, earlier.at.Source)
			case !replaces && len(a.principals) == 0:
				r.checkRevocation(a, base, byRole)
			}
			inLayer[key], byRole[key] = a.role, effectiveAccess{a, base, l.rank}
		}
	}
	for _, a := range byRole {
		var seen []string
		for _, principal := range a.principals {
			out := a.base
			out.Scope, out.PrincipalID = g.id, principal.RequiredString()
			out.Name = uuidV5(uuid.NameSpaceURL, a.role, g.id, out.PrincipalID).String() // As the CAF module names it.
			if guid, err := resourceid.ParseGUID(out.PrincipalID); err == nil {
				out.PrincipalID = guid
			} else if !IsLate(out.PrincipalID) {
				principal.Errorf("%q is not a principal's object ID, which is a GUID.", out.PrincipalID)
			}
			if !slices.Contains(seen, out.PrincipalID) {
				seen = append(seen, out.PrincipalID)
				r.result.RoleAssignments[g.key(out.Name)] = out
			}
		}
	}
}

// checkRevocation warns of an empty list that clears nothing, if it looks meant for a role that an earlier layer assigned.
func (r *resolver) checkRevocation(a access, role RoleAssignment, assigned map[string]effectiveAccess) {
	for _, key := range sortedKeys(assigned) {
		other := assigned[key]
		if len(other.principals) == 0 || other.at.Source == a.at.Source {
			continue
		}
		// Offline, a built-in role's name cannot be matched to its GUID.
		nameAndID := role.RoleName != "" && isRoleID(other.role) || other.base.RoleName != "" && isRoleID(a.role)
		if nameAndID || role.RoleName != "" && len(suggest.Nearest(a.role, []string{other.role})) > 0 {
			r.problems.Warnf(a.at, "This takes no access away: %s assigns %q, which stays. If that role is meant, spell it the same way.", other.at.Source, other.role)
		}
	}
}

func isRoleID(s string) bool {
	_, err := resourceid.ParseRole(s)
	return err == nil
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
	if r.catalog.roles.Get(a.role) != nil && !g.incomplete {
		r.problems.Errorf(a.at, "The role %q is not held by %q or a group above it. Add it to the role_definitions of an archetype there.", a.role, g.name)
	}
	return RoleAssignment{RoleName: a.role}
}
