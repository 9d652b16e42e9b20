package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ErrNoSuchVersion means that a definition exists, but not in a version that the reference selects.
var ErrNoSuchVersion = errors.New("no such version")

// Referenced reads a definition or set once for all callers, who must not change it. A version, such as 1.*.*, selects the
// newest one that it matches, and "" the latest.
func (c *Client) Referenced(ctx context.Context, id resourceid.ID, version string) (Object, error) {
	if listed, ok := c.fromBuiltInListing(ctx, id); ok {
		// A listing may be stale, so only a single read can say that a version is missing.
		if selected, err := c.selectVersion(ctx, id, listed, version); !errors.Is(err, ErrNoSuchVersion) {
			return selected, err
		}
	}
	var err error
	latest, outcome := c.written(id.String()) // A read may still show what came before.
	if latest.ID == "" || outcome == azure.Deleted {
		latest, err = c.referenced.Get(ctx, id.Key(), func(ctx context.Context) (Object, error) { return c.Get(ctx, id) })
	}
	if err != nil {
		return latest, err
	}
	return c.selectVersion(ctx, id, latest, version)
}

func (c *Client) selectVersion(ctx context.Context, id resourceid.ID, latest Object, version string) (Object, error) {
	if version == "" || latest.Properties.Version == "" || policyjson.NewestVersion(version, []string{latest.Properties.Version}) != "" {
		return latest, nil
	}
	newest := policyjson.NewestVersion(version, latest.Properties.Versions)
	if newest == "" {
		return Object{}, fmt.Errorf("%w as %s of %s, whose latest is %s", ErrNoSuchVersion, version, id, latest.Properties.Version)
	}
	return c.referenced.Get(ctx, id.Key()+"/"+newest, func(ctx context.Context) (Object, error) {
		selected, err := c.getVersion(ctx, id, newest)
		selected.ID, selected.Name = latest.ID, latest.Name
		return selected, err
	})
}

// getVersion finds a preview in the list of versions, since the path of one version takes only x.y.z.
func (c *Client) getVersion(ctx context.Context, id resourceid.ID, version string) (Object, error) {
	path := id.EscapedPath() + "/versions"
	if !strings.Contains(version, "-") {
		return c.get(ctx, path+"/"+url.PathEscape(version))
	}
	request, err := c.request(ctx, http.MethodGet, path)
	if err != nil {
		return Object{}, err
	}
	listed, err := azure.List[Object](ctx, c.azure, request)
	for _, object := range listed {
		if strings.EqualFold(object.Properties.Version, version) {
			return object, nil
		}
	}
	return Object{}, cmp.Or(err, fmt.Errorf("%w as %s in the list of the versions of %s", ErrNoSuchVersion, version, id))
}

// probe holds Azure's refusal to show an object, if any.
type probe struct{ refusal error }

// Probe is Referenced for callers that can do without the object, and so also share its being missing or forbidden.
func (c *Client) Probe(ctx context.Context, id resourceid.ID, version string) (Object, error) {
	found, err := c.probes.Get(ctx, id.Key(), func(ctx context.Context) (probe, error) {
		_, err := c.Referenced(ctx, id, "")
		if azure.IsMissingOrForbidden(err) {
			return probe{err}, nil
		}
		return probe{}, err
	})
	if err = cmp.Or(err, found.refusal); err != nil {
		return Object{}, err
	}
	return c.Referenced(ctx, id, version)
}
