package provider

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// argument is one of the provider block's arguments. Names and variables are azurerm's.
type argument struct {
	kind      schema.ValueType
	variables []string
	secret    bool
	purpose   string
}

func plain(purpose string, variables ...string) argument {
	return argument{kind: schema.TypeString, purpose: purpose, variables: variables}
}

func secret(purpose string, variables ...string) argument {
	return argument{kind: schema.TypeString, purpose: purpose, variables: variables, secret: true}
}

func flag(purpose string, variables ...string) argument {
	return argument{kind: schema.TypeBool, purpose: purpose, variables: variables}
}

var arguments = map[string]argument{
	"subscription_id": plain("The default subscription, as a GUID or ID. Only a new object with no other scope needs it.", "ARM_SUBSCRIPTION_ID"),
	"tenant_id":       plain("The tenant to sign in to.", "ARM_TENANT_ID"),
	"environment":     plain("The cloud: `public` (the default), `usgovernment` or `china`.", "ARM_ENVIRONMENT"),
	"metadata_host":   plain("A host that lists the cloud's addresses, used in place of `environment`. It may start with `http://` for a loopback address only.", "ARM_METADATA_HOSTNAME"),

	"auxiliary_tenant_ids": {kind: schema.TypeList, purpose: "Up to three more tenants whose tokens go with each request. In the variable, separate them with `;`.", variables: []string{"ARM_AUXILIARY_TENANT_IDS"}},

	"client_id":                   plain("The client ID of the application or managed identity.", "ARM_CLIENT_ID"),
	"client_id_file_path":         plain("A file that holds the client ID.", "ARM_CLIENT_ID_FILE_PATH"),
	"client_secret":               secret("The application's secret.", "ARM_CLIENT_SECRET"),
	"client_secret_file_path":     plain("A file that holds the application's secret.", "ARM_CLIENT_SECRET_FILE_PATH"),
	"client_certificate":          secret("The application's certificate and key: a PKCS#12 bundle in base64.", "ARM_CLIENT_CERTIFICATE"),
	"client_certificate_path":     plain("A PKCS#12 file with the application's certificate and key.", "ARM_CLIENT_CERTIFICATE_PATH"),
	"client_certificate_password": secret("The password of the PKCS#12 bundle.", "ARM_CLIENT_CERTIFICATE_PASSWORD"),

	"use_oidc":             flag("Allow signing in with an OpenID Connect token. Defaults to `false`.", "ARM_USE_OIDC"),
	"oidc_token":           secret("An OpenID Connect ID token.", "ARM_OIDC_TOKEN"),
	"oidc_token_file_path": plain("A file that holds an ID token. It is read again at each sign-in.", "ARM_OIDC_TOKEN_FILE_PATH"),
	"oidc_request_url":     plain("Where the pipeline hands out ID tokens.", "ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL", "SYSTEM_OIDCREQUESTURI"),
	"oidc_request_token":   secret("The bearer token for `oidc_request_url`.", "ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"),

	"ado_pipeline_service_connection_id": plain("The Azure DevOps service connection to ask for an ID token.", "ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID", "AZURESUBSCRIPTION_SERVICE_CONNECTION_ID"),
	"use_aks_workload_identity":          flag("Sign in with `AZURE_CLIENT_ID`, `AZURE_TENANT_ID` and `AZURE_FEDERATED_TOKEN_FILE`, which AKS gives a pod. Defaults to `false`.", "ARM_USE_AKS_WORKLOAD_IDENTITY"),

	"use_msi":         flag("Allow signing in with a managed identity. Defaults to `false`.", "ARM_USE_MSI"),
	"msi_endpoint":    plain("The managed identity's token address, where it is not a virtual machine's.", "ARM_MSI_ENDPOINT"),
	"msi_api_version": plain("The API version for the managed identity's token address.", "ARM_MSI_API_VERSION"),
	"use_cli":         flag("Allow signing in through the Azure CLI. Defaults to `true`.", "ARM_USE_CLI"),

	"policy_api_version": plain("The API version for policy definitions, sets and assignments, such as `2023-04-01`. "+
		"Defaults to `2025-01-01`, or to `2023-04-01` in US Government and China.", "ARM_POLICY_API_VERSION"),

	"partner_id":                     plain("A partner GUID to add to the user agent.", "ARM_PARTNER_ID"),
	"disable_correlation_request_id": flag("Do not send `x-ms-correlation-request-id`, which ties a run's requests together in the activity log.", "ARM_DISABLE_CORRELATION_REQUEST_ID"),
}

func blockSchema() map[string]*schema.Schema {
	block := azurermOnlySchema()
	for name, a := range arguments {
		block[name] = &schema.Schema{
			Type:        a.kind,
			Optional:    true,
			Sensitive:   a.secret,
			Description: a.purpose + " Also read from `" + strings.Join(a.variables, "`, then `") + "`.",
		}
		if a.kind == schema.TypeList {
			block[name].Elem = &schema.Schema{Type: schema.TypeString}
		}
	}
	return block
}
