package arm

// ExemptionGuesses switches what is unverified about policy exemptions. Off is the likelier or kinder answer.
type ExemptionGuesses struct {
	// ExemptionIDsLowerCased serves an exemption's ID and its assignment's in lower case. Azure mixes casings.
	ExemptionIDsLowerCased bool
	// ExemptionReferenceCaseCounts refuses a reference ID that the set spells in another case.
	ExemptionReferenceCaseCounts bool
	// PastExpiryRefused refuses to write an exemption that has expired.
	PastExpiryRefused bool
	// ExpiryOffsetRefused refuses an expiry that is not given in UTC.
	ExpiryOffsetRefused bool
	// GroupExemptionListIsShallow keeps a management group's list of exemptions out of what is below it.
	GroupExemptionListIsShallow bool
}

// RemediationGuesses switches what is unverified about remediation tasks. Off is the likelier or kinder answer.
type RemediationGuesses struct {
	// RemediationDefaultsFilledIn serves the default resource count, parallel deployments and failure threshold.
	RemediationDefaultsFilledIn bool
	// RemediationAssignmentFixed refuses to run an existing task for another assignment.
	RemediationAssignmentFixed bool
	// RemediationTargetUnchecked accepts a task for an assignment or a reference that does not exist, and deploys nothing.
	RemediationTargetUnchecked bool
	// RemediationGoesWithAssignment deletes a task with its assignment.
	RemediationGoesWithAssignment bool
	// FailedRemediationIsComplete ends a task with failed deployments as Complete, not Failed, unless they stopped it.
	FailedRemediationIsComplete bool
	// MissingRemediationIsResourceNotFound answers ResourceNotFound, as for a missing scope, not RemediationNotFound.
	MissingRemediationIsResourceNotFound bool
}
