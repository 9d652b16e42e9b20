// Package aliases simulates the read of a resource provider that lists its policy aliases.
package aliases

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// Catalogue holds the aliases that the tenant serves. It starts empty, and knows no resource provider.
type Catalogue struct {
	tenant    *arm.Tenant
	providers map[string]provider // By folded namespace.
}

type provider struct {
	ID            string         `json:"id"`
	Namespace     string         `json:"namespace"`
	ResourceTypes []resourceType `json:"resourceTypes"`
}

type resourceType struct {
	Name    string  `json:"resourceType"`
	Aliases []alias `json:"aliases,omitempty"`
}

type alias struct {
	Name        string `json:"name"`
	DefaultPath string `json:"defaultPath"`
}

// Register adds the service to a tenant.
func Register(tenant *arm.Tenant) *Catalogue {
	catalogue := &Catalogue{tenant, map[string]provider{}}
	on := arm.Router(func(c *arm.Call) *arm.Call { return c })
	api := arm.InEveryCloud("Microsoft.Resources", "providers", "2020-06-01", "2021-04-01", "2022-09-01", "2023-07-01")
	tenant.Register(arm.Service{Routes: api.Serves(on(http.MethodGet, "/providers/{namespace}", catalogue.getProvider))})
	return catalogue
}

func (s *Catalogue) getProvider(c *arm.Call) *arm.Reply {
	found, ok := s.providers[arm.Fold(c.Names["namespace"])]
	if !ok {
		return arm.Refuse(http.StatusNotFound, "InvalidResourceNamespace", "The resource namespace '%s' is invalid.", c.Names["namespace"])
	}
	if !strings.EqualFold(c.Query.Get("$expand"), "resourceTypes/aliases") {
		found.ResourceTypes = slices.Clone(found.ResourceTypes)
		for i := range found.ResourceTypes {
			found.ResourceTypes[i].Aliases = nil
		}
	}
	return arm.OK(found)
}

// LoadAliases replaces the aliases with those in a file, which may be gzipped. It holds an object from resource type, to
// alias, to path, as azscope_policy_aliases gives; or else one object a line, each with "type" and "aliases".
func (s *Catalogue) LoadAliases(content []byte) error {
	byType, err := parse(content)
	if err != nil {
		return err
	}
	providers := map[string]provider{}
	for _, fullType := range slices.Sorted(maps.Keys(byType)) {
		namespace, name, ok := strings.Cut(fullType, "/")
		if !ok {
			return fmt.Errorf("%q is not a resource type, such as Microsoft.Storage/storageAccounts", fullType)
		}
		listed := resourceType{Name: name}
		for _, aliasName := range slices.Sorted(maps.Keys(byType[fullType])) {
			listed.Aliases = append(listed.Aliases, alias{aliasName, byType[fullType][aliasName]})
		}
		key := arm.Fold(namespace)
		providers[key] = provider{"/providers/" + namespace, namespace, append(providers[key].ResourceTypes, listed)}
	}
	defer s.tenant.Lock()()
	s.providers = providers
	return nil
}

func parse(content []byte) (byType map[string]map[string]string, err error) {
	if unzipped, notGzip := gzip.NewReader(bytes.NewReader(content)); notGzip == nil {
		if content, err = io.ReadAll(unzipped); err != nil {
			return nil, err
		}
	}
	if content, err = rawjson.AsUTF8(content); err != nil {
		return nil, err
	}
	byType = map[string]map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(content)); ; {
		var line struct {
			Type    string
			Aliases map[string]string
		}
		switch err := decoder.Decode(&line); {
		case len(byType) == 0 && line.Type == "":
			return byType, rawjson.DecodeFile(content, &byType)
		case errors.Is(err, io.EOF):
			return byType, nil
		case err != nil:
			return nil, fmt.Errorf("object %d: %w", len(byType)+1, err)
		}
		byType[line.Type] = line.Aliases
	}
}
