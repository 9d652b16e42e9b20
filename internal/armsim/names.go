package armsim

import (
	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/authorization"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/entra"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/locks"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/management"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/policy"
)

// A test imports only this package. Each name here is documented where it is declared.

// How the tenant behaves.
type (
	Behaviour          = arm.Behaviour
	Bucket             = arm.Bucket
	Cloud              = arm.Cloud
	Fault              = arm.Fault
	Limits             = arm.Limits
	RandomFaults       = arm.RandomFaults
	HierarchyGuesses   = arm.HierarchyGuesses
	LockGuesses        = arm.LockGuesses
	ExemptionGuesses   = arm.ExemptionGuesses
	RemediationGuesses = arm.RemediationGuesses
	PolicyGuesses      = arm.PolicyGuesses
	RoleGuesses        = arm.RoleGuesses
)

// What the tenant was asked, and what it holds.
type (
	Kind                 = arm.Kind
	Principal            = arm.Principal
	Refusal              = arm.Refusal
	Request              = arm.Request
	Caller               = entra.Caller
	Group                = management.Group
	Permission           = authorization.Permission
	Role                 = authorization.Role
	RoleAssignment       = authorization.RoleAssignment
	RoleAssignmentEvent  = authorization.RoleAssignmentEvent
	ManagementLock       = locks.ManagementLock
	NonCompliantResource = policy.NonCompliantResource
	RemediationTask      = policy.RemediationTask
)

// The clouds, and the kinds of request.
const (
	Public       = arm.Public
	USGovernment = arm.USGovernment
	China        = arm.China

	ResourceManager = arm.ResourceManager
	SignIn          = arm.SignIn
	Metadata        = arm.Metadata
)

// What every fresh tenant holds, and the types of principal.
const (
	TenantID            = arm.TenantID
	DefaultSubscription = arm.DefaultSubscription
	CallerID            = arm.CallerID
	ClientID            = arm.ClientID
	ClientSecret        = arm.ClientSecret
	PrincipalID         = arm.PrincipalID
	OtherCallerID       = arm.OtherCallerID

	UserPrincipal    = arm.UserPrincipal
	GroupPrincipal   = arm.GroupPrincipal
	ServicePrincipal = arm.ServicePrincipal
)

// Sign-in.
const (
	AuxiliaryTenantID   = entra.AuxiliaryTenantID
	ManagedIdentityPath = entra.ManagedIdentityPath
	GitHubIDTokenPath   = entra.GitHubIDTokenPath
	DevOpsIDTokenPath   = entra.DevOpsIDTokenPath
	IDTokenRequestToken = entra.IDTokenRequestToken
	IDToken             = entra.IDToken
)

// The default caller's role assignment, and the GUIDs of built-in roles.
const (
	CallerRoleAssignment = authorization.CallerRoleAssignment

	OwnerRole                       = authorization.OwnerRole
	ContributorRole                 = authorization.ContributorRole
	ReaderRole                      = authorization.ReaderRole
	UserAccessAdministratorRole     = authorization.UserAccessAdministratorRole
	RBACAdministratorRole           = authorization.RBACAdministratorRole
	ManagementGroupContributorRole  = authorization.ManagementGroupContributorRole
	ResourcePolicyContributorRole   = authorization.ResourcePolicyContributorRole
	ManagedIdentityOperatorRole     = authorization.ManagedIdentityOperatorRole
	SMBShareReaderRole              = authorization.SMBShareReaderRole
	SMBShareContributorRole         = authorization.SMBShareContributorRole
	SMBShareElevatedContributorRole = authorization.SMBShareElevatedContributorRole
	FilePrivilegedReaderRole        = authorization.FilePrivilegedReaderRole
	BlobDataReaderRole              = authorization.BlobDataReaderRole
	BlobDataContributorRole         = authorization.BlobDataContributorRole
)

// What Privileged Identity Management makes a role assignment for.
const (
	PIMActivation = authorization.PIMActivation
	PIMTimeBound  = authorization.PIMTimeBound
	PIMPermanent  = authorization.PIMPermanent
)

// The IDs of built-in policies.
const (
	AllowedLocationsPolicy = policy.AllowedLocationsPolicy
	RequireTagPolicy       = policy.RequireTagPolicy
	InheritTagPolicy       = policy.InheritTagPolicy
	DeployLogsPolicy       = policy.DeployLogsPolicy
	VersionedPolicy        = policy.VersionedPolicy
	PreviewPolicy          = policy.PreviewPolicy
	BaselineSet            = policy.BaselineSet
)

// Locks.
const (
	LockName     = locks.LockName
	CanNotDelete = locks.CanNotDelete
	ReadOnly     = locks.ReadOnly
)

// GroupID is the ID of the management group with that name.
func GroupID(name string) string { return arm.GroupID(name) }

// SubscriptionID is the ID of the subscription with that GUID.
func SubscriptionID(guid string) string { return arm.SubscriptionID(guid) }

// SubscriptionGUID names the nth subscription. A fresh tenant has 0 and 1, under the root.
func SubscriptionGUID(n int) string { return arm.SubscriptionGUID(n) }
