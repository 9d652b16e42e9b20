package arm

// HierarchyGuesses switches what is unverified about management groups. Off is the likelier or kinder answer.
type HierarchyGuesses struct {
	// RepeatPlacementRefused answers 400, not 200, to placing a subscription where it already is.
	RepeatPlacementRefused bool
	// PlacementElsewhereIs400 answers 400, not 404, to reading an association under the wrong group.
	PlacementElsewhereIs400 bool
	// GrandchildPlacementFound answers 200 to reading an association under any ancestor.
	GrandchildPlacementFound bool
	// StrayDetachIs404 answers 404, not 400, to deleting an association under the wrong group.
	StrayDetachIs404 bool
	// DetachFromDefaultRefused answers 400, not 200, to deleting an association under the root or the default group.
	DetachFromDefaultRefused bool
	// UnknownSubscriptionLacksRights answers a move of an unknown subscription with the refusal for missing role
	// assignment rights, not SubscriptionNotFound.
	UnknownSubscriptionLacksRights bool
	// DisabledSubscriptionsStay refuses to move a disabled subscription.
	DisabledSubscriptionsStay bool
	// NestedRoleAssignmentsDoNotBlock exempts role assignments at resource groups and resources from the custom role rule.
	NestedRoleAssignmentsDoNotBlock bool
	// GroupWriteRefusalIs403 answers 403, not 400, when the right to write to a parent group is missing.
	GroupWriteRefusalIs403 bool
	// SiblingCreatesConflict answers 409 to creating a group while another is being created under the same parent.
	SiblingCreatesConflict bool
	// GroupUpdateIsAsync answers 202, not 200, to a PUT that changes a group.
	GroupUpdateIsAsync bool
	// NonEmptyDeleteFailsLate accepts the delete of a group that has children, and fails its operation.
	NonEmptyDeleteFailsLate bool
	// OpaqueOperationURLs serves the status of a create at a path that cannot be derived from the group's name.
	OpaqueOperationURLs bool
	// MissingGroupIs404AtRoot answers 404, not 403, for a missing group if the caller has rights at "/".
	MissingGroupIs404AtRoot bool
	// NameCheckHidesForbidden calls a name available if the caller may not read the group that has it.
	NameCheckHidesForbidden bool
	// SubscriptionListIsDeep lists the subscriptions of a group's descendants with its own.
	SubscriptionListIsDeep bool
	// UnsetSettingsAre404 answers 404, not the defaults, for hierarchy settings that were never written.
	UnsetSettingsAre404 bool
	// SettingsKeepOldValues keeps what a PUT of the hierarchy settings leaves out, and everything through a DELETE.
	SettingsKeepOldValues bool
	// DefaultGroupDeleteRefused refuses to delete the default group. Off, the root takes its place.
	DefaultGroupDeleteRefused bool
	// AncestorsAreObjects puts objects, not names, in a group's managementGroupAncestors.
	AncestorsAreObjects bool
	// SubscriptionAncestorsLag serves a subscription's managementGroupAncestors from the token's cached hierarchy.
	SubscriptionAncestorsLag bool
}

// RoleGuesses switches what is unverified about roles and role assignments. Off is the likelier or kinder answer.
type RoleGuesses struct {
	// LowerCaseRoleAssignmentScopes answers with a role assignment's scope in lower case, not as its creator spelled it.
	LowerCaseRoleAssignmentScopes bool
	// TenantScopesEchoRoleID answers with the role ID as it was sent, for a role assignment outside any group or
	// subscription.
	TenantScopesEchoRoleID bool
	// RoleAssignmentUpdateIs200 answers 200, not 201, to updating a role assignment.
	RoleAssignmentUpdateIs200 bool
	// RoleAssignmentRoleChangeIgnored accepts a new role for an existing role assignment and keeps the old one, instead of
	// refusing.
	RoleAssignmentRoleChangeIgnored bool
	// ConflictOmitsRoleAssignmentID leaves the existing role assignment's ID out of RoleAssignmentExists, as older answers
	// do.
	ConflictOmitsRoleAssignmentID bool
	// TypedPrincipalsUnchecked accepts any GUID as a principal of type User or ServicePrincipal.
	TypedPrincipalsUnchecked bool
	// GroupRoleAssignmentListIsShallow keeps a management group's list of role assignments out of its subscriptions.
	GroupRoleAssignmentListIsShallow bool
	// RoleActionsRequired refuses a custom role with a permission block whose actions are absent or null.
	RoleActionsRequired bool
	// OtherRefusalStatuses changes the status of each role or policy refusal of which only the code is known: 400 and
	// 409 swap, and an unknown role in a role assignment gives 404.
	OtherRefusalStatuses bool
}

// PolicyGuesses switches what is unverified about policy. Off is the likelier or kinder answer.
type PolicyGuesses struct {
	// RecasePolicyValues respells a parameter's type ("array" to "Array"), the mode and an assignment's location.
	RecasePolicyValues bool
	// RecasePolicyIDs lets each PUT respell the scope in an object's ID, where the first writer's spelling would stay.
	RecasePolicyIDs bool
	// StoreEmptyPolicyFields serves omitted parameters, groups, group names, notScopes and messages as empty values.
	StoreEmptyPolicyFields bool
	// StampLastSynced adds metadata.lastSyncedToArgOn on every write.
	StampLastSynced bool
	// UpdateKeepsOmitted keeps an assignment's definitionVersion, notScopes, overrides, resourceSelectors, parameters,
	// messages and metadata, and a definition's version, when an update leaves them out.
	UpdateKeepsOmitted bool
	// UpdateKeepsUnlistedProperties keeps a property such as externalEvaluationEnforcementSettings, which the simulator
	// stores without knowing it, when an update leaves it out. Off, the likelier answer, erases it.
	UpdateKeepsUnlistedProperties bool
	// DefinitionMayKeepUnusedParameters accepts an update that leaves a definition's parameter unused, as for a set.
	DefinitionMayKeepUnusedParameters bool
	// ChinaHasOldPolicyVersions ends China's API versions at 2021-06-01 for definitions and sets and at 2022-06-01 for
	// assignments, which Microsoft's EPAC uses there. Hostile leaves it off, since a client has to be told.
	ChinaHasOldPolicyVersions bool
	// RandomReferenceIDs generates a new ID on every PUT for a policy definition reference without one, instead of a
	// content hash.
	RandomReferenceIDs bool
	// ReferenceIDsIgnoreCase refuses two reference IDs in one set that differ only in case.
	ReferenceIDsIgnoreCase bool
	// UnassignedMayGainParameters accepts a new parameter without a default while nothing uses the object.
	UnassignedMayGainParameters bool
	// ParameterTypesFixed refuses an update that changes a parameter's type.
	ParameterTypesFixed bool
	// ParameterCaseFixed refuses an update that changes the case of a parameter's name.
	ParameterCaseFixed bool
	// AllowedValuesFixed refuses an update that removes one of a parameter's allowed values.
	AllowedValuesFixed bool
	// PreviewVersionStamp fills an omitted definitionVersion with "1.*.*-preview", not "1.*.*", for a preview target.
	PreviewVersionStamp bool
	// DropExtraParameterMetadata keeps only the four documented keys of a custom parameter's metadata. Hostile leaves
	// it off, since no client could then tell the loss from drift.
	DropExtraParameterMetadata bool
}

// LockGuesses switches what is unverified about management locks. Off is the likelier or kinder answer.
type LockGuesses struct {
	// LockIDsRecased spells "resourcegroups" in a lock's ID, as has been seen in a listing.
	LockIDsRecased bool
	// ReadOnlyLockStopsMove refuses to move a subscription that has a ReadOnly lock.
	ReadOnlyLockStopsMove bool
}
