package arm

import "slices"

// The usual principal types.
const (
	UserPrincipal    = "User"
	GroupPrincipal   = "Group"
	ServicePrincipal = "ServicePrincipal"
)

// Principal is an object in the directory.
type Principal struct {
	ID   string `json:"id"`
	Type string `json:"type"` // ServicePrincipal if empty
	// MemberOf lists the directory groups whose role assignments it shares.
	MemberOf []string `json:"memberOf"`
	// GlobalAdministrator may delete a subscription's last administrator.
	GlobalAdministrator bool `json:"globalAdministrator"`
}

// Identities lists a principal and the groups that it belongs to, directly or not.
func (t *Tenant) Identities(principal string) []string {
	found := []string{Fold(principal)}
	for i := 0; i < len(found); i++ {
		for _, parent := range t.Principals[found[i]].MemberOf {
			if !slices.Contains(found, Fold(parent)) {
				found = append(found, Fold(parent))
			}
		}
	}
	return found
}
