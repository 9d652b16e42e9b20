// Package aliases reads the policy aliases that resource providers publish.
package aliases

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	"github.com/hashicorp/go-azure-sdk/resource-manager/resources/2022-09-01/providers"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/parallel"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
)

// Paths maps a resource type to its aliases, and each to where its value is. That is "" if it is not a plain path.
type Paths map[string]map[string]string

// Listing is one namespace's aliases, or why they could not be read.
type Listing struct {
	Paths Paths
	Index policyrule.Aliases
	Err   error
}

// Client reads each namespace once a run.
type Client struct {
	api              *providers.ProvidersClient
	listings, probes azure.Memo[string, Listing]
}

// For returns the provider's one aliases client.
func For(client *azure.Client) *Client {
	return azure.Service(client, func(client *azure.Client) *Client {
		c := &Client{}
		c.api, _ = providers.NewProvidersClientWithBaseURI(azure.SDKBase)
		client.Carry(c.api.Client)
		return c
	})
}

var namespaceForm = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+$`)

// ParseNamespace returns a resource provider's name without the space or slash around it.
func ParseNamespace(given string) (string, error) {
	namespace := strings.Trim(strings.TrimSpace(given), "/")
	if !namespaceForm.MatchString(namespace) {
		return "", fmt.Errorf("%q is not a resource provider's name, such as Microsoft.Storage", given)
	}
	return namespace, nil
}

// Read returns a listing for each namespace, which the caller must not change.
func (c *Client) Read(ctx context.Context, namespaces []string) []Listing {
	return c.each(namespaces, func(namespace string) (Listing, error) {
		return c.listings.Get(ctx, strings.ToLower(namespace), func(ctx context.Context) (Listing, error) {
			paths, err := c.read(ctx, namespace)
			return Listing{Paths: paths, Index: policyrule.NewAliases(paths)}, err
		})
	})
}

// Probe is Read for plan-time checks. A failure is shared too, so that hundreds of definitions do not each wait for it.
func (c *Client) Probe(ctx context.Context, namespaces []string) []Listing {
	return c.each(namespaces, func(namespace string) (Listing, error) {
		return c.probes.Get(ctx, strings.ToLower(namespace), func(ctx context.Context) (Listing, error) {
			return c.Read(ctx, []string{namespace})[0], nil
		})
	})
}

func (c *Client) each(namespaces []string, get func(namespace string) (Listing, error)) []Listing {
	const concurrentReads = 8
	return parallel.Map(concurrentReads, namespaces, func(_ int, given string) Listing {
		namespace, err := ParseNamespace(given)
		var listing Listing
		if err == nil {
			listing, err = get(namespace)
		}
		if err != nil {
			return Listing{Err: err}
		}
		return listing
	})
}

func (c *Client) read(ctx context.Context, namespace string) (Paths, error) {
	answer, err := c.api.GetAtTenantScope(azure.ForSDK(ctx), providers.NewProviderID(namespace),
		providers.GetAtTenantScopeOperationOptions{Expand: new("resourceTypes/aliases")})
	if err != nil {
		return nil, err
	}
	return pathsOf(pointer.From(answer.Model)), nil
}

func pathsOf(provider providers.Provider) Paths {
	paths := Paths{}
	for _, resourceType := range pointer.From(provider.ResourceTypes) {
		newest := newestVersion(pointer.From(resourceType.ApiVersions))
		ofType := map[string]string{}
		for _, alias := range pointer.From(resourceType.Aliases) {
			ofType[pointer.From(alias.Name)] = pathIn(newest, alias)
		}
		if len(ofType) > 0 {
			paths[pointer.From(provider.Namespace)+"/"+pointer.From(resourceType.ResourceType)] = ofType
		}
	}
	return paths
}

// newestVersion prefers a stable version, whose name is just a date, to any preview.
func newestVersion(versions []string) string {
	stable := slices.DeleteFunc(slices.Clone(versions), func(version string) bool { return len(version) > len("2006-01-02") })
	if len(stable) > 0 {
		return slices.Max(stable)
	}
	return slices.Max(append([]string{""}, versions...))
}

// pathIn falls back to the default path, which alone is not enough: it can be that of a version long superseded.
func pathIn(version string, alias providers.Alias) string {
	path, pattern := alias.DefaultPath, alias.DefaultPattern
	for _, versioned := range pointer.From(alias.Paths) {
		if slices.Contains(pointer.From(versioned.ApiVersions), version) {
			path, pattern = versioned.Path, versioned.Pattern
		}
	}
	if pointer.From(pointer.From(pattern).Type) == providers.AliasPatternTypeExtract {
		return ""
	}
	return pointer.From(path)
}
