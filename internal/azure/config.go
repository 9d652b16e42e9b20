package azure

import (
	"context"
	"encoding/base64"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/hashicorp/go-azure-sdk/sdk/auth"
	"github.com/hashicorp/go-azure-sdk/sdk/environments"

	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Config is the provider block, with the environment's values filled in.
type Config struct {
	Environment  string
	MetadataHost string
	Subscription resourceid.Subscription

	PolicyAPIVersion string

	TenantID, ClientID, ClientSecret, OIDCToken Setting
	AuxiliaryTenantIDs                          []string

	Certificate, CertificatePath, CertificatePassword string

	OIDCRequestURL, OIDCRequestToken, ServiceConnectionID string
	MSIEndpoint, MSIAPIVersion                            string
	UseCLI, UseMSI, UseOIDC                               bool

	UserAgent, CorrelationID string

	// Unknown names the sign-in arguments whose values Terraform learns only during apply. Signing in without them
	// could pick another identity, so it is refused.
	Unknown             []string
	SubscriptionUnknown bool
}

// Setting is a value that may be given in several places, which must then agree.
type Setting struct {
	Name    string
	Sources []Source
}

// Source is one place where a setting may be given: as Value, or in the file at Path.
type Source struct {
	Origin, Value, Path string
}

// resolve reads files at every sign-in, because a cluster rotates its token file.
func (s Setting) resolve() (string, error) {
	var value, origin string
	for _, source := range s.Sources {
		given := source.Value
		if source.Path != "" {
			content, err := os.ReadFile(source.Path)
			if err != nil {
				return "", fmt.Errorf("reading the %s from %s: %w", s.Name, source.Origin, err)
			}
			given = strings.TrimPrefix(string(content), "\uFEFF")
		}
		given = strings.TrimSpace(given)
		if given == "" {
			continue
		}
		if value != "" && given != value {
			return "", fmt.Errorf("%s and %s give different values for the %s: remove one", origin, source.Origin, s.Name)
		}
		value, origin = given, source.Origin
	}
	return value, nil
}

// MetadataURL turns metadata_host into a base URL. Plain HTTP would expose the token, so only loopback may use it.
func MetadataURL(host string) (string, error) {
	text := strings.TrimRight(strings.TrimSpace(host), "/")
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || parsed.RawQuery != "" {
		return "", fmt.Errorf("%q is not a host name such as management.azure.com", host)
	}
	if !protectsToken(parsed) {
		return "", fmt.Errorf("%q must use https: http:// is accepted for a loopback address only", host)
	}
	return parsed.String(), nil
}

func protectsToken(address *url.URL) bool {
	loopback := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	return address.Scheme == "https" || address.Scheme == "http" && loopback
}

// NamedCloud returns the addresses of a cloud that the SDK knows.
func NamedCloud(name string) (*environments.Environment, error) {
	cloud, err := environments.FromName(strings.TrimSpace(name))
	if err != nil {
		return nil, fmt.Errorf("%q is not a cloud: use public, usgovernment or china, or set metadata_host", name)
	}
	return cloud, nil
}

// isSovereign reports US Government or China, under the SDK's name or the one in their metadata.
func isSovereign(cloud *environments.Environment) bool {
	return strings.Contains(cloud.Name, environments.AzureUSGovernmentCloud) || strings.Contains(cloud.Name, environments.AzureChinaCloud)
}

func (c Config) cloud(ctx context.Context) (*environments.Environment, error) {
	if c.MetadataHost == "" {
		return NamedCloud(c.Environment)
	}
	address, err := MetadataURL(c.MetadataHost)
	if err != nil {
		return nil, err
	}
	return environments.FromEndpoint(ctx, address)
}

func (c Config) credentials(cloud *environments.Environment) (auth.Credentials, error) {
	credentials := auth.Credentials{
		Environment:        *cloud,
		AuxiliaryTenantIDs: c.AuxiliaryTenantIDs,

		EnableAuthenticatingUsingClientSecret:      true,
		EnableAuthenticatingUsingClientCertificate: true,
		ClientCertificatePath:                      c.CertificatePath,
		ClientCertificatePassword:                  c.CertificatePassword,

		EnableAuthenticationUsingOIDC:            c.UseOIDC,
		EnableAuthenticationUsingGitHubOIDC:      c.UseOIDC,
		EnableAuthenticationUsingADOPipelineOIDC: c.UseOIDC,
		OIDCTokenRequestURL:                      c.OIDCRequestURL,
		OIDCTokenRequestToken:                    c.OIDCRequestToken,
		ADOPipelineServiceConnectionID:           c.ServiceConnectionID,

		EnableAuthenticatingUsingManagedIdentity: c.UseMSI,
		CustomManagedIdentityEndpoint:            c.MSIEndpoint,
		CustomManagedIdentityAPIVersion:          c.MSIAPIVersion,

		EnableAuthenticatingUsingAzureCLI: c.UseCLI,
		AzureCliSubscriptionIDHint:        string(c.Subscription),
	}
	var err error
	for _, field := range []struct {
		setting Setting
		value   *string
	}{
		{c.TenantID, &credentials.TenantID},
		{c.ClientID, &credentials.ClientID},
		{c.ClientSecret, &credentials.ClientSecret},
		{c.OIDCToken, &credentials.OIDCAssertionToken},
	} {
		if *field.value, err = field.setting.resolve(); err != nil {
			return auth.Credentials{}, err
		}
	}
	if credentials.ClientCertificateData, err = base64.StdEncoding.DecodeString(strings.TrimSpace(c.Certificate)); err != nil {
		return auth.Credentials{}, fmt.Errorf("client_certificate must be a PKCS#12 bundle in base64: %w", err)
	}
	return credentials, nil
}
