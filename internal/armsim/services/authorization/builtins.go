package authorization

import (
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

// GUIDs of built-in roles.
const (
	OwnerRole                       = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
	ContributorRole                 = "b24988ac-6180-42a0-ab88-20f7382dd24c"
	ReaderRole                      = "acdd72a7-3385-48ef-bd42-f606fba81ae7"
	UserAccessAdministratorRole     = "18d7d88d-d35e-4fb5-a5c3-7773c20a72d9"
	RBACAdministratorRole           = "f58310d9-a9f6-439a-9e8d-f62e7b41a168"
	ManagementGroupContributorRole  = "5d58bcaf-24a5-4b20-bdb6-eed9f69fbe4c"
	ResourcePolicyContributorRole   = "36243c78-bf99-498c-9df9-86d9f8d28608"
	ManagedIdentityOperatorRole     = "f1a07417-d97a-45cb-824c-7a7467783830"
	SMBShareReaderRole              = "aba4ae5f-2193-4029-9191-0cb91df5e314"
	SMBShareContributorRole         = "0c867c2a-1d8c-454a-a3db-ab2ea1bdc8bb"
	SMBShareElevatedContributorRole = "a7264617-510b-434b-a828-9731dc254ea7"
	FilePrivilegedReaderRole        = "b8eda974-7b85-4f76-af95-65846b26df6d"
	BlobDataReaderRole              = "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1"
	BlobDataContributorRole         = "ba92f5b4-2d11-453d-a403-e96b0029c9fe"
)

const (
	fileActions = "Microsoft.Storage/storageAccounts/fileServices/fileshares/files/"
	blobActions = "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/"
)

// builtInRoles have Azure's names and GUIDs. Their actions are cut down to what the simulator checks.
var builtInRoles = []*Role{
	builtInRole(OwnerRole, "Owner", actions("*")),
	builtInRole(ContributorRole, "Contributor", Permission{
		Actions:    []string{"*"},
		NotActions: []string{"Microsoft.Authorization/*/Delete", "Microsoft.Authorization/*/Write", "Microsoft.Authorization/elevateAccess/Action"},
	}),
	builtInRole(ReaderRole, "Reader", actions("*/read")),
	builtInRole(UserAccessAdministratorRole, "User Access Administrator", actions("*/read", "Microsoft.Authorization/*")),
	builtInRole(RBACAdministratorRole, "Role Based Access Control Administrator", actions(arm.RoleAssignmentActions+"/write", arm.RoleAssignmentActions+"/delete", "*/read")),
	builtInRole(ManagementGroupContributorRole, "Management Group Contributor", actions(
		arm.GroupActions+"/delete", arm.GroupActions+"/read", arm.GroupActions+"/write", arm.GroupActions+"/subscriptions/delete",
		arm.GroupActions+"/subscriptions/read", arm.GroupActions+"/subscriptions/write", "Microsoft.Authorization/*/read")),
	builtInRole("ac63b705-f282-497d-ac71-919bf39d939d", "Management Group Reader", actions(
		arm.GroupActions+"/read", arm.GroupActions+"/subscriptions/read", "Microsoft.Authorization/*/read")),
	builtInRole(ResourcePolicyContributorRole, "Resource Policy Contributor", actions(
		"*/read", "Microsoft.Authorization/policyassignments/*", "Microsoft.Authorization/policydefinitions/*",
		"Microsoft.Authorization/policysetdefinitions/*", "Microsoft.Authorization/policyexemptions/*", "Microsoft.PolicyInsights/*")),

	builtInRole(SMBShareReaderRole, "Storage File Data SMB Share Reader", dataActions(fileActions, "read")),
	builtInRole(SMBShareContributorRole, "Storage File Data SMB Share Contributor", dataActions(fileActions, "read", "write", "delete")),
	builtInRole(SMBShareElevatedContributorRole, "Storage File Data SMB Share Elevated Contributor",
		dataActions(fileActions, "read", "write", "delete", "modifypermissions/action")),
	builtInRole(FilePrivilegedReaderRole, "Storage File Data Privileged Reader", dataActions(fileActions, "read")),
	builtInRole("69566ab7-960f-475b-8e7c-b3118f30c6bd", "Storage File Data Privileged Contributor",
		dataActions(fileActions, "read", "write", "delete", "modifypermissions/action")),
	builtInRole(BlobDataReaderRole, "Storage Blob Data Reader", dataActions(blobActions, "read")),
	builtInRole(BlobDataContributorRole, "Storage Blob Data Contributor", dataActions(blobActions, "read", "write", "delete")),
	builtInRole("b7e6dc6d-f1e8-4753-8033-0f276bb0955b", "Storage Blob Data Owner", dataActions(blobActions, "*")),
	builtInRole("00482a5a-887f-4fb3-b363-3b7fe8e74483", "Key Vault Administrator", dataActions("Microsoft.KeyVault/vaults/", "*")),
	builtInRole("4633458b-17de-408a-b874-0445c86b69e6", "Key Vault Secrets User", dataActions("Microsoft.KeyVault/vaults/secrets/", "getSecret/action")),

	builtInRole("17d1049b-9a84-46fb-8f53-869881c3d3ab", "Storage Account Contributor", actions("Microsoft.Storage/storageAccounts/*")),
	builtInRole("81a9662b-bebf-436f-a333-f67b29880f12", "Storage Account Key Operator Service Role",
		actions("Microsoft.Storage/storageAccounts/listkeys/action", "Microsoft.Storage/storageAccounts/regeneratekey/action")),
	builtInRole("4939a1f6-9ae0-4e48-a1e0-f2cbe897382d", "SQL Managed Instance Contributor", actions("Microsoft.Sql/managedInstances/*")),
	builtInRole("4d97b98b-1d4f-4787-a291-c67834d212e7", "Network Contributor", actions("Microsoft.Network/*")),
	builtInRole("b12aa53e-6015-4669-85d0-8515ebb3ae7f", "Private DNS Zone Contributor", actions("Microsoft.Network/privateDnsZones/*")),
	builtInRole("9980e02c-c2be-4d73-94e8-173b1dc7cf3c", "Virtual Machine Contributor", actions("Microsoft.Compute/virtualMachines/*")),
	builtInRole("92aaf0da-9dab-42b6-94a3-d43ce8d16293", "Log Analytics Contributor", actions("*/read", "Microsoft.OperationalInsights/*", "Microsoft.Resources/deployments/*")),
	builtInRole("749f88d5-cbae-40b8-bcfc-e573ddc772fa", "Monitoring Contributor", actions("*/read", "Microsoft.Insights/*", "Microsoft.Resources/deployments/*")),
	builtInRole("43d0d8ad-25c7-4714-9337-8ba259a9fe05", "Monitoring Reader", actions("*/read")),
	builtInRole("fb1c8493-542b-48eb-b624-b4c8fea62acd", "Security Admin", actions("Microsoft.Security/*")),
	builtInRole("39bc4728-0917-49c7-9d2c-d95423bc2eb4", "Security Reader", actions("Microsoft.Security/*/read")),
	builtInRole("5e467623-bb1f-42f4-a55d-6e525e11384b", "Backup Contributor", actions("Microsoft.RecoveryServices/Vaults/*")),
	builtInRole(ManagedIdentityOperatorRole, "Managed Identity Operator", actions("Microsoft.ManagedIdentity/userAssignedIdentities/*/read", "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action")),
	builtInRole("4a9ae827-6dc8-4573-8ac7-8239d42aa03f", "Tag Contributor", actions("Microsoft.Resources/tags/*")),
	builtInRole("fa23ad8b-c56e-40d8-ac0c-ce449e1d2c64", "Billing Reader", actions("Microsoft.Billing/*/read")),
	builtInRole("7f951dda-4ed3-4680-a7ca-43fe172d538d", "AcrPull", actions("Microsoft.ContainerRegistry/registries/pull/read")),
}

func builtInRole(guid, name string, permission Permission) *Role {
	role := (&Role{
		ID: guid, Name: name, Description: "The built-in role " + name + ".", BuiltIn: true,
		AssignableScopes: []string{"/"}, Permissions: []Permission{permission},
		audit: audit{}.touched("", time.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)),
	}).clone()
	return &role
}

func actions(list ...string) Permission { return Permission{Actions: list} }

func dataActions(prefix string, verbs ...string) Permission {
	return Permission{DataActions: lists.Map(verbs, func(verb string) string { return prefix + verb })}
}
