package policies

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// errNoMatch starts the error of a search that found nothing.
var errNoMatch = errors.New("nothing matches")

// FindByID waits briefly for a custom object, which another provider may only just have created.
func (c *Client) FindByID(ctx context.Context, id resourceid.ID) (Object, error) {
	object, err := c.Referenced(ctx, id, "")
	if azure.IsMissingOrForbidden(err) && !IsBuiltIn(id) {
		return c.stores[KindOf(id)].Read(ctx, Object{ID: id.String()})
	}
	return object, err
}

// FindByName looks at the scope, then among the built-ins, then above the scope. At the tenant root there are only
// built-ins.
func (c *Client) FindByName(ctx context.Context, kind Kind, scope resourceid.ID, name string) (Object, error) {
	for _, at := range []resourceid.ID{scope, {}} {
		id, err := kind.ID(at, name)
		if err != nil {
			return Object{}, err
		}
		if object, err := c.Probe(ctx, id, ""); !azure.IsMissingOrForbidden(err) {
			return object, err
		}
	}
	return c.search(ctx, kind, scope, func(custom []Object) (Object, error) {
		return pick(kind, scope, custom, name, func(o Object) string { return o.Name })
	})
}

// stageTag is the prefix that Microsoft puts on a display name as a built-in enters or leaves service.
var stageTag = regexp.MustCompile(`(?i)^(\s*\[(preview|deprecated)\]\s*:?)+`)

// FindByDisplayName looks among the built-ins and the custom objects at or above the scope. If no display name is the
// given one, it compares again without their [Preview] and [Deprecated] tags, and reports retagged.
func (c *Client) FindByDisplayName(ctx context.Context, kind Kind, scope resourceid.ID, displayName string) (found Object, retagged bool, err error) {
	builtIn, err := c.builtInHeaders(ctx, kind)
	if err != nil {
		return Object{}, false, fmt.Errorf("listing the built-ins: %w", err)
	}
	found, err = c.search(ctx, kind, scope, func(custom []Object) (Object, error) {
		all, spell := slices.Concat(custom, builtIn), strings.TrimSpace
		if retagged = !slices.ContainsFunc(all, func(o Object) bool { return strings.EqualFold(spell(o.Properties.DisplayName), spell(displayName)) }); retagged {
			spell = func(name string) string { return strings.TrimSpace(stageTag.ReplaceAllString(name, "")) }
		}
		return pick(kind, scope, all, spell(displayName), func(o Object) string { return spell(o.Properties.DisplayName) })
	})
	if err == nil && IsBuiltIn(found.ResourceID()) {
		found, err = c.Referenced(ctx, found.ResourceID(), "")
	}
	return found, retagged, err
}

// search lets choose pick among the custom objects at or above the scope. Their listing may be stale, so it is fetched
// again if nothing matches, and what this run has written is not taken from it.
func (c *Client) search(ctx context.Context, kind Kind, scope resourceid.ID, choose func(custom []Object) (Object, error)) (Object, error) {
	if scope.Kind() == resourceid.KindTenant {
		return choose(nil)
	}
	isMiss := func(_ Object, err error) bool { return errors.Is(err, errNoMatch) }
	found, err := azure.RetryStaleRead(ctx, azure.StaleReadLimit, "the "+kind.Noun()+"s at "+scope.String(), func(ctx context.Context) (Object, error) {
		var custom []Object
		if err := c.tree.WithAccessRetry(ctx, scope, func(ctx context.Context) (err error) {
			custom, err = c.list(ctx, kind, scope, customOnly)
			return err
		}); err != nil {
			return Object{}, fmt.Errorf("listing the custom ones at %s: %w", scope, err)
		}
		found, err := choose(custom)
		if isMiss(found, err) {
			c.listings.Forget(c.listingKey(kind, scope, customOnly))
		}
		return found, err
	}, isMiss)
	if _, outcome := c.written(found.ID); outcome != azure.NotWritten {
		return c.Referenced(ctx, found.ResourceID(), "")
	}
	return found, err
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
		return Object{}, fmt.Errorf("%w among the built-in %ss, and no management group or subscription was given to search.%s", errNoMatch, kind.Noun(), suggest.Hint(wanted, labels))
	}
	return Object{}, fmt.Errorf("%w among the %ss that are built in, or at or above %s.%s", errNoMatch, kind.Noun(), scope, suggest.Hint(wanted, labels))
}
