package armsim

// The custom role and its role assignment that SeedFoundingCase adds.
const (
	FoundingRole           = "f00d0000-0000-4000-8000-000000000006"
	FoundingRoleName       = "Operator of A"
	FoundingRoleAssignment = "f00d0000-0000-4000-8000-000000000007"
)

// SeedFoundingCase sets up a move that is legal only if it is direct. A holds A1 and A2, DefaultSubscription is in A1,
// and PrincipalID has a custom role there that is assignable only at A.
func (t *Tenant) SeedFoundingCase() {
	t.AddGroup("A", "")
	t.AddGroup("A1", "A")
	t.AddGroup("A2", "A")
	t.Place(DefaultSubscription, "A1")
	t.AddRole(Role{
		ID: FoundingRole, Name: FoundingRoleName, AssignableScopes: []string{GroupID("A")},
		Permissions: []Permission{{Actions: []string{"*/read"}}},
	})
	t.AddRoleAssignment(RoleAssignment{Name: FoundingRoleAssignment, Scope: SubscriptionID(DefaultSubscription), RoleID: FoundingRole, PrincipalID: PrincipalID})
}
