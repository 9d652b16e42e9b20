package policyjson

// NeedsIdentity reports whether an effect changes resources, which an assignment does through a managed identity.
func NeedsIdentity(effect string) bool {
	return containsFold([]string{"modify", "deployIfNotExists"}, effect)
}

// TakesMessages reports whether a definition of the mode can have a non-compliance message. A resource provider mode cannot.
func TakesMessages(mode string) bool { return containsFold([]string{"", "All", "Indexed"}, mode) }

// RoleDefinitionIDs returns the roles that a rule asks for, as it spells them.
func RoleDefinitionIDs(rule Value) []string {
	var ids []string
	for _, id := range rule.Get("then", "details", "roleDefinitionIds").items {
		ids = append(ids, id.Text())
	}
	return ids
}
