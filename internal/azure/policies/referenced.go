package policies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ErrNoSuchVersion means that a definition exists, but not in a version that the pin selects.
var ErrNoSuchVersion = errors.New("no such version")

// Referenced reads a definition or set once for all callers, who must not change it. A pin, such as 1.*.*, selects the
// newest version that it matches, and "" the latest.
func (s *Service) Referenced(ctx context.Context, id resourceid.ID, pin string) (Object, error) {
	latest, err := s.referenced.Get(ctx, id.Key(), func(ctx context.Context) (Object, error) { return s.Get(ctx, id) })
	if err != nil || pin == "" || latest.Properties.Version == "" || policyjson.NewestVersion(pin, []string{latest.Properties.Version}) != "" {
		return latest, err
	}
	version := policyjson.NewestVersion(pin, latest.Properties.Versions)
	if version == "" {
		return Object{}, fmt.Errorf("%w as %s of %s, whose latest is %s", ErrNoSuchVersion, pin, id, latest.Properties.Version)
	}
	return s.referenced.Get(ctx, id.Key()+"/"+version, func(ctx context.Context) (Object, error) {
		pinned, err := s.get(ctx, id.EscapedPath()+"/versions/"+url.PathEscape(version))
		pinned.ID, pinned.Name = latest.ID, latest.Name
		return pinned, err
	})
}

// remember gives Referenced what this run has written, since a read may still show what came before.
func (s *Service) remember(ctx context.Context, id resourceid.ID, stored Object) {
	s.referenced.Forget(id.Key())
	_, _ = s.referenced.Get(ctx, id.Key(), func(context.Context) (Object, error) { return stored, nil })
}

// probe holds Azure's refusal to show an object, if any.
type probe struct{ refusal error }

// Probe is Referenced for callers that can do without the object, and so also share its being missing or forbidden.
func (s *Service) Probe(ctx context.Context, id resourceid.ID, pin string) (Object, error) {
	found, err := s.probes.Get(ctx, id.Key(), func(ctx context.Context) (probe, error) {
		_, err := s.Referenced(ctx, id, "")
		if azure.IsMissingOrForbidden(err) {
			return probe{err}, nil
		}
		return probe{}, err
	})
	if err = cmp.Or(err, found.refusal); err != nil {
		return Object{}, err
	}
	return s.Referenced(ctx, id, pin)
}
