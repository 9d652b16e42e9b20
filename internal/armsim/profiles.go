package armsim

import "time"

// Instant has no latency, lag or limits, and its operations finish at once.
func Instant() Behaviour { return Behaviour{} }

// Azure has Resource Manager's usual latency, token buckets and page size, and the management group service's own
// limits. Their window is unverified, and a minute is a cautious guess.
func Azure() Behaviour {
	return Behaviour{
		Latency:             100 * time.Millisecond,
		PageSize:            500,
		OperationTime:       2 * time.Second,
		OperationRetryAfter: 10,
		RemediationTime:     20 * time.Second,
		ReadBucket:          Bucket{Size: 250, RefillPerSecond: 25},
		WriteBucket:         Bucket{Size: 200, RefillPerSecond: 10},
		DeleteBucket:        Bucket{Size: 200, RefillPerSecond: 10},
		GroupCounterWindow:  time.Minute,
	}
}

// Hostile has small pages, lag, faults, and each unverified fact at its least convenient. Its lag is short, so that
// tests stay quick.
func Hostile() Behaviour {
	return Behaviour{
		PageSize:            3,
		OperationTime:       100 * time.Millisecond,
		RemediationTime:     400 * time.Millisecond,
		GroupCounterWindow:  time.Second,
		PlainTextThrottling: true,
		RandomFaults:        RandomFaults{Seed: 1, Throttle: 0.06, ServerError: 0.04},
		ReadLag:             300 * time.Millisecond,
		FlappingReads:       true,
		StaleDespiteNoCache: true,
		ListingCacheTime:    300 * time.Millisecond,
		NewGroupAccessLag:   300 * time.Millisecond,
		NewIdentityLag:      300 * time.Millisecond,
		HierarchyCacheTime:  400 * time.Millisecond,
		HierarchyGuesses: HierarchyGuesses{
			RepeatPlacementRefused:         true,
			PlacementElsewhereIs400:        true,
			GrandchildPlacementFound:       true,
			DetachFromDefaultRefused:       true,
			UnknownSubscriptionLacksRights: true,
			DisabledSubscriptionsStay:      true,
			GroupWriteRefusalIs403:         true,
			SiblingCreatesConflict:         true,
			GroupUpdateIsAsync:             true,
			NonEmptyDeleteFailsLate:        true,
			OpaqueOperationURLs:            true,
			NameCheckHidesForbidden:        true,
			SubscriptionListIsDeep:         true,
			UnsetSettingsAre404:            true,
			SettingsKeepOldValues:          true,
			DefaultGroupDeleteRefused:      true,
			AncestorsAreObjects:            true,
			SubscriptionAncestorsLag:       true,
		},
		RoleGuesses: RoleGuesses{
			LowerCaseRoleAssignmentScopes:    true,
			TenantScopesEchoRoleID:           true,
			RoleAssignmentUpdateIs200:        true,
			RoleAssignmentRoleChangeIgnored:  true,
			ConflictOmitsRoleAssignmentID:    true,
			TypedPrincipalsUnchecked:         true,
			GroupRoleAssignmentListIsShallow: true,
			RoleActionsRequired:              true,
			OtherRefusalStatuses:             true,
		},
		PolicyGuesses: PolicyGuesses{
			RecasePolicyValues:     true,
			RecasePolicyIDs:        true,
			StoreEmptyPolicyFields: true,
			StampLastSynced:        true,
			UpdateKeepsOmitted:     true,
			RandomReferenceIDs:     true,
			ReferenceIDsIgnoreCase: true,
			ParameterTypesFixed:    true,
			ParameterCaseFixed:     true,
			AllowedValuesFixed:     true,
			PreviewVersionStamp:    true,
		},
		ExemptionGuesses: ExemptionGuesses{
			ExemptionIDsLowerCased:       true,
			ExemptionReferenceCaseCounts: true,
			PastExpiryRefused:            true,
			ExpiryOffsetRefused:          true,
			GroupExemptionListIsShallow:  true,
		},
		RemediationGuesses: RemediationGuesses{
			RemediationDefaultsFilledIn:          true,
			RemediationAssignmentFixed:           true,
			RemediationTargetUnchecked:           true,
			RemediationGoesWithAssignment:        true,
			FailedRemediationIsComplete:          true,
			MissingRemediationIsResourceNotFound: true,
		},
		LockGuesses: LockGuesses{LockIDsRecased: true, ReadOnlyLockStopsMove: true},
	}
}
