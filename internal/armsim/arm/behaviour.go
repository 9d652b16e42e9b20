package arm

import "time"

// Behaviour holds the tenant's switches. Its zero value is the instant profile.
type Behaviour struct {
	// Cloud decides the name in the metadata, and which API versions are served.
	Cloud Cloud
	// NoPIMLicence refuses every request to Privileged Identity Management, as in a tenant without Entra ID P2.
	NoPIMLicence bool

	// Latency delays every Resource Manager request.
	Latency time.Duration
	// PageSize is the most items on a page of any listing. Zero means 1,000. Policy pages hold at most 500 without $top.
	PageSize int
	// OperationTime is how long creating or deleting a management group takes, and cancelling a remediation task.
	OperationTime time.Duration
	// RemediationTime is how long a remediation task runs.
	RemediationTime time.Duration
	// OperationRetryAfter is the Retry-After, in seconds, on a running operation. Azure's value is unverified.
	OperationRetryAfter int

	// ReadBucket, WriteBucket and DeleteBucket throttle each caller, at the tenant and at each subscription.
	ReadBucket, WriteBucket, DeleteBucket Bucket
	// GroupCounterWindow turns on the management group service's own counter, which allows 60 group calls and 250
	// association writes in each window. Azure's window is unverified.
	GroupCounterWindow time.Duration
	// PlainTextThrottling makes the body of a 429 "Too Many Requests" instead of JSON.
	PlainTextThrottling bool
	// RandomFaults fails a share of requests. Its zero value is off.
	RandomFaults RandomFaults

	// ReadLag is how long after a write the reads of an object, listings included, may show its previous version. Unless
	// FlappingReads or RandomFaults.StaleRead is set, all of them do.
	ReadLag time.Duration
	// FlappingReads makes fresh and stale answers alternate within ReadLag. The tenant's first write, and every second
	// one after it, starts with a fresh answer.
	FlappingReads bool
	// StaleDespiteNoCache makes hierarchy reads lag even with Cache-Control: no-cache, as replication can.
	StaleDespiteNoCache bool
	// ListingCacheTime is how long a listing without Cache-Control: no-cache shows each object as it was before its last
	// change. Unlike ReadLag, it covers changes made through the tenant's methods, so call Settle after seeding.
	ListingCacheTime time.Duration
	// NewGroupAccessLag is how long requests at a new management group get a 403, whatever their token.
	NewGroupAccessLag time.Duration
	// NewIdentityLag is how long a role assignment to a policy assignment's new identity gets PrincipalNotFound, unless
	// it gives the principal's type.
	NewIdentityLag time.Duration
	// HierarchyCacheTime is how long a token misses the groups and moves made after it was issued. A new token sees them.
	HierarchyCacheTime time.Duration

	// IDTokenLifetime is how long after its first use an OIDC ID token can be exchanged again. Zero means for ever.
	IDTokenLifetime time.Duration

	// Limits replaces Azure's quotas.
	Limits Limits

	HierarchyGuesses
	RoleGuesses
	PolicyGuesses
	ExemptionGuesses
	RemediationGuesses
	LockGuesses
}

// Bucket is one of Resource Manager's token buckets. A zero Size means no limit.
type Bucket struct {
	Size            int
	RefillPerSecond float64
}

// RandomFaults gives the chance, from 0 to 1, of each fault on a Resource Manager request. One method and path fails
// at most twice in a row, so a client that retries always gets through.
type RandomFaults struct {
	// Seed restarts the random sequence whenever it changes.
	Seed uint64
	// Throttle answers 429, and ServerError 500, 502 or 503, with Retry-After 0 and without running the request.
	Throttle, ServerError float64
	// ErrorAfterCommit runs a write and then answers 500.
	ErrorAfterCommit float64
	// ExpiredToken expires the token that the request carries.
	ExpiredToken float64
	// CutBeforeCommit and CutAfterCommit close the connection with no answer.
	CutBeforeCommit, CutAfterCommit float64
	// StaleRead is the chance that a read within ReadLag is stale. It takes the place of FlappingReads.
	StaleRead float64
}

// Limits holds quotas that a test may want lower. A zero field means Azure's documented value.
type Limits struct {
	Groups                         int // 10,000
	GroupResponseBytes             int // 15 MB, for $expand=children
	RoleAssignmentsPerSubscription int // 4,000
	RoleAssignmentsPerGroup        int // 500
	CustomRoles                    int // 5,000
	DefinitionsPerScope            int // 500
	SetsPerScope                   int // 200
	SetsPerTenant                  int // 2,500
	AssignmentsPerScope            int // 200
}
