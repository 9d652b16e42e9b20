package provider

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const maxAuxiliaryTenants = 3

var apiVersionForm = regexp.MustCompile(`^\d{4}-\d{2}-\d{2}(-preview)?$`)

// blockReader reads each argument from the block, else from its variables, and gathers what is wrong with them.
type blockReader struct {
	block  cty.Value
	getenv func(string) string
	diags  diag.Diagnostics
}

func readBlock(block cty.Value, getenv func(string) string, product string) (azure.Config, diag.Diagnostics) {
	r := &blockReader{block: block, getenv: getenv}
	config := azure.Config{
		Environment:  cmp.Or(r.trimmed("environment"), "public"),
		MetadataHost: r.trimmed("metadata_host"),

		PolicyAPIVersion: r.trimmed("policy_api_version"),

		TenantID:           r.setting("tenant ID", "tenant_id"),
		ClientID:           r.setting("client ID", "client_id", "client_id_file_path"),
		ClientSecret:       r.setting("client secret", "client_secret", "client_secret_file_path"),
		OIDCToken:          r.setting("ID token", "oidc_token", "oidc_token_file_path"),
		AuxiliaryTenantIDs: r.auxiliaryTenants(),

		Certificate:         r.trimmed("client_certificate"),
		CertificatePath:     r.trimmed("client_certificate_path"),
		CertificatePassword: r.verbatim("client_certificate_password"),

		OIDCRequestURL:      r.trimmed("oidc_request_url"),
		OIDCRequestToken:    r.trimmed("oidc_request_token"),
		ServiceConnectionID: r.trimmed("ado_pipeline_service_connection_id"),
		MSIEndpoint:         r.trimmed("msi_endpoint"),
		MSIAPIVersion:       r.trimmed("msi_api_version"),

		UseCLI:  r.flag("use_cli", true),
		UseMSI:  r.flag("use_msi", false),
		UseOIDC: r.flag("use_oidc", false),

		UserAgent: r.userAgent(product),
	}
	if r.flag("use_aks_workload_identity", false) {
		addWorkloadIdentity(&config, getenv)
	}
	if !r.flag("disable_correlation_request_id", false) {
		config.CorrelationID = cmp.Or(strings.TrimSpace(getenv("ARM_CORRELATION_REQUEST_ID")), uuid.NewString())
	}
	var err error
	if given := r.trimmed("subscription_id"); given != "" {
		config.Subscription, err = resourceid.ParseSubscription(given)
		r.check("subscription_id", err)
	}
	if version := config.PolicyAPIVersion; version != "" && !apiVersionForm.MatchString(version) {
		r.check("policy_api_version", fmt.Errorf("%q is not an API version such as 2023-04-01", version))
	}
	if config.MetadataHost != "" {
		_, err = azure.MetadataURL(config.MetadataHost)
		r.check("metadata_host", err)
	} else {
		_, err = azure.NamedCloud(config.Environment)
		r.check("environment", err)
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		switch {
		case block.GetAttr(name).IsWhollyKnown():
		case name == "subscription_id":
			config.SubscriptionUnknown = true
		default:
			config.Unknown = append(config.Unknown, name)
		}
	}
	return config, r.diags
}

func addWorkloadIdentity(config *azure.Config, getenv func(string) string) {
	config.UseOIDC = true
	config.TenantID.Sources = append(config.TenantID.Sources, azure.Source{Origin: "AZURE_TENANT_ID", Value: getenv("AZURE_TENANT_ID")})
	config.ClientID.Sources = append(config.ClientID.Sources, azure.Source{Origin: "AZURE_CLIENT_ID", Value: getenv("AZURE_CLIENT_ID")})
	config.OIDCToken.Sources = append(config.OIDCToken.Sources, azure.Source{Origin: "AZURE_FEDERATED_TOKEN_FILE", Path: getenv("AZURE_FEDERATED_TOKEN_FILE")})
}

func (r *blockReader) check(name string, err error) {
	if err != nil {
		r.diags = append(r.diags, diag.Diagnostic{
			Severity:      diag.Error,
			Summary:       fmt.Sprintf("Invalid %s or %s", name, arguments[name].variables[0]),
			Detail:        err.Error(),
			AttributePath: cty.GetAttrPath(name),
		})
	}
}

// doubt warns of a value that Azure is not known to refuse.
func (r *blockReader) doubt(name, detail string) {
	r.diags = append(r.diags, diag.Diagnostic{
		Severity: diag.Warning, Summary: fmt.Sprintf("Check %s or %s", name, arguments[name].variables[0]), Detail: detail, AttributePath: cty.GetAttrPath(name),
	})
}

func (r *blockReader) variable(name string) string {
	for _, variable := range arguments[name].variables {
		if value := r.getenv(variable); value != "" {
			return value
		}
	}
	return ""
}

func (r *blockReader) verbatim(name string) string {
	if r.block.GetAttr(name).IsNull() {
		return r.variable(name)
	}
	given, _ := attribute.KnownString(r.block, name)
	return given
}

func (r *blockReader) trimmed(name string) string { return strings.TrimSpace(r.verbatim(name)) }

func (r *blockReader) flag(name string, fallback bool) bool {
	if value := r.block.GetAttr(name); !value.IsNull() {
		return value.RawEquals(cty.True)
	}
	given := strings.TrimSpace(r.variable(name))
	if given == "" {
		return fallback
	}
	on, err := strconv.ParseBool(given)
	if err != nil {
		r.check(name, fmt.Errorf("%q is neither true nor false", given))
	}
	return on
}

func (r *blockReader) setting(what, name string, files ...string) azure.Setting {
	setting := azure.Setting{Name: what, Sources: []azure.Source{{Origin: name, Value: r.trimmed(name)}}}
	for _, file := range files {
		setting.Sources = append(setting.Sources, azure.Source{Origin: file, Path: r.trimmed(file)})
	}
	return setting
}

func (r *blockReader) auxiliaryTenants() []string {
	const name = "auxiliary_tenant_ids"
	tenants := attribute.Strings(r.block, name)
	if len(tenants) == 0 {
		tenants = strings.FieldsFunc(r.variable(name), func(c rune) bool { return strings.ContainsRune(";, \t\r\n", c) })
	}
	if len(tenants) > maxAuxiliaryTenants {
		r.doubt(name, "Azure may refuse a request that carries tokens for more than three auxiliary tenants.")
	}
	return tenants
}

func (r *blockReader) userAgent(product string) string {
	parts := append([]string{product}, strings.Fields(r.getenv("TF_APPEND_USER_AGENT"))...)
	if partner := r.trimmed("partner_id"); partner != "" {
		guid, err := resourceid.ParseGUID(strings.TrimSuffix(strings.TrimPrefix(partner, "pid-"), "-partnercenter"))
		if err != nil {
			r.doubt("partner_id", err.Error()+". It is left out of the user agent.")
			return strings.Join(parts, " ")
		}
		if strings.HasSuffix(partner, "-partnercenter") {
			guid += "-partnercenter"
		}
		parts = append(parts, "pid-"+guid)
	}
	return strings.Join(parts, " ")
}

// NewClient signs in as the provider does when it has no block. Tools outside Terraform use it.
func NewClient(getenv func(string) string) (*azure.Client, error) {
	block := map[string]cty.Value{}
	for name := range arguments {
		block[name] = cty.NullVal(cty.DynamicPseudoType)
	}
	config, diags := readBlock(cty.ObjectVal(block), getenv, "terraform-provider-azscope")
	for _, d := range diags {
		if d.Severity == diag.Error {
			return nil, fmt.Errorf("%s: %s", d.Summary, d.Detail)
		}
	}
	return azure.NewClient(config), nil
}
