package policies

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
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

// FindByName looks at the scope, then among the built-ins, then above the scope. At the tenant root there are only
// built-ins.
func (s *Service) FindByName(ctx context.Context, kind Kind, scope resourceid.ID, name string) (Object, error) {
	for _, at := range []resourceid.ID{scope, {}} {
		id, err := kind.ID(at, name)
		if err != nil {
			return Object{}, err
		}
		if object, err := s.Referenced(ctx, id, ""); !azure.IsNotFound(err) && !azure.IsForbidden(err) {
			return object, err
		}
	}
	custom, err := s.customInReach(ctx, kind, scope)
	if err != nil {
		return Object{}, err
	}
	return pick(kind, scope, custom, name, func(o Object) string { return o.Name })
}

// stageTag is the prefix that Microsoft puts on a display name as a built-in enters or leaves service.
var stageTag = regexp.MustCompile(`(?i)^(\s*\[(preview|deprecated)\]\s*:?)+`)

// FindByDisplayName looks among the built-ins and the custom objects at or above the scope. If no display name is the
// given one, it compares again without their [Preview] and [Deprecated] tags, and reports retagged.
func (s *Service) FindByDisplayName(ctx context.Context, kind Kind, scope resourceid.ID, displayName string) (found Object, retagged bool, err error) {
	custom, err := s.customInReach(ctx, kind, scope)
	if err != nil {
		return Object{}, false, err
	}
	builtIn, err := s.list(ctx, kind, resourceid.ID{}, unfiltered)
	if err != nil {
		return Object{}, false, fmt.Errorf("listing the built-ins: %w", err)
	}
	all := slices.Concat(custom, builtIn)
	spell := strings.TrimSpace
	if retagged = !slices.ContainsFunc(all, func(o Object) bool { return strings.EqualFold(spell(o.Properties.DisplayName), spell(displayName)) }); retagged {
		spell = func(name string) string { return strings.TrimSpace(stageTag.ReplaceAllString(name, "")) }
	}
	found, err = pick(kind, scope, all, spell(displayName), func(o Object) string { return spell(o.Properties.DisplayName) })
	return found, retagged, err
}

func (s *Service) customInReach(ctx context.Context, kind Kind, scope resourceid.ID) ([]Object, error) {
	if scope.Kind() == resourceid.KindTenant {
		return nil, nil
	}
	custom, err := s.list(ctx, kind, scope, customOnly)
	if err != nil {
		return nil, fmt.Errorf("listing the custom ones at %s: %w", scope, err)
	}
	return custom, nil
}

// pick returns the one candidate whose label is the wanted one, ignoring case.
func pick(kind Kind, scope resourceid.ID, candidates []Object, wanted string, label func(Object) string) (Object, error) {
	var found Object
	var labels, matches []string
	for _, candidate := range candidates {
		labels = append(labels, label(candidate))
		if strings.EqualFold(label(candidate), wanted) {
			found = candidate
			matches = append(matches, fmt.Sprintf("\n  - %s (%s)", candidate.ID, candidate.Properties.DisplayName))
		}
	}
	switch {
	case len(matches) == 1:
		return found, nil
	case len(matches) > 1:
		slices.Sort(matches)
		return Object{}, fmt.Errorf("%d %ss match, so choose one by its id:%s", len(matches), kind.Noun(), strings.Join(matches, ""))
	case scope.Kind() == resourceid.KindTenant:
		return Object{}, fmt.Errorf("no built-in %s matches, and no management group or subscription was given to search.%s", kind.Noun(), suggest.Hint(wanted, labels))
	}
	return Object{}, fmt.Errorf("no %s matches, either built in or at or above %s.%s", kind.Noun(), scope, suggest.Hint(wanted, labels))
}
