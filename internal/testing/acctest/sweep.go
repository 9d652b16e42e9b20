package acctest

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Sweep deletes what tests left on a site, and returns the IDs. That is the groups under parent whose names start with
// NamePrefix, with their roles and policy, and the locks, roles, policy and tasks at parent or in the subscription that carry
// the prefix. A subscription found in one of the groups is moved to parent.
func Sweep(ctx context.Context, getenv func(string) string, parent resourceid.ManagementGroup, subscription resourceid.Subscription) ([]string, error) {
	a, err := newAPI(getenv, azureLag)
	if err != nil {
		return nil, err
	}
	defer a.close()
	return a.sweep(ctx, parent, subscription, NamePrefix)
}

func (a *api) sweep(ctx context.Context, parent resourceid.ManagementGroup, subscription resourceid.Subscription, prefix string) ([]string, error) {
	s := sweeper{api: a, parent: parent, subscription: subscription, prefix: prefix, scopes: []resourceid.ID{parent.ID(), subscription.ID()}}
	// Locks go first, because they block the other deletes.
	for _, step := range []func(context.Context) error{s.sweepLocks, s.findGroups, s.sweepRemediations, s.sweepPolicy, s.sweepRoles, s.sweepGroups} {
		if err := step(ctx); err != nil {
			return s.deleted, err
		}
	}
	return s.deleted, nil
}

type sweeper struct {
	*api
	parent       resourceid.ManagementGroup
	subscription resourceid.Subscription
	prefix       string

	// groups are those to delete, children first. scopes are those to search.
	groups  []sweptGroup
	scopes  []resourceid.ID
	deleted []string
}

type sweptGroup struct {
	name          resourceid.ManagementGroup
	subscriptions []resourceid.Subscription
}

func (s *sweeper) marks(name string) bool { return strings.HasPrefix(name, s.prefix) }

func (s *sweeper) isSwept(scope resourceid.ID) bool {
	return slices.ContainsFunc(s.groups, func(group sweptGroup) bool { return group.name.ID().Equal(scope) })
}

func (s *sweeper) findGroups(ctx context.Context) error {
	// Every wait here rides out a 403, so a caller that may not read the parent is told at once.
	if _, err := s.client.Do(ctx, request(http.MethodGet, s.parent.ID().String())); err != nil {
		return fmt.Errorf("reading management group %s: %w", s.parent, err)
	}
	return s.visit(ctx, s.parent)
}

// visit records the marked groups under one, and then that one unless it is the site's parent.
func (s *sweeper) visit(ctx context.Context, name resourceid.ManagementGroup) error {
	read := request(http.MethodGet, name.ID().String())
	read.Query = url.Values{"$expand": {"children"}}
	var group object
	err := s.wait(ctx, "the children of "+string(name), func(ctx context.Context) (err error) {
		if group, err = azure.Call[object](ctx, s.client, read); s.showsGone(ctx, name.ID().String(), err) {
			return nil // Its parent's list of children lags.
		}
		return err
	})
	if err != nil || group.ID == "" {
		return err
	}
	found := sweptGroup{name: name}
	for _, child := range group.Properties.Children {
		if strings.Contains(strings.ToLower(child.ID), "/subscriptions/") {
			found.subscriptions = append(found.subscriptions, resourceid.Subscription(child.Name))
		} else if s.marks(child.Name) {
			if err := s.visit(ctx, resourceid.ManagementGroup(child.Name)); err != nil {
				return err
			}
		}
	}
	if name != s.parent {
		s.groups, s.scopes = append(s.groups, found), append(s.scopes, name.ID())
	}
	return nil
}

func (s *sweeper) sweepGroups(ctx context.Context) error {
	for _, group := range s.groups {
		for _, subscription := range group.subscriptions {
			if err := s.move(ctx, subscription, s.parent); err != nil {
				return fmt.Errorf("moving %s out of %s: %w", subscription, group.name, err)
			}
		}
		if err := s.delete(ctx, group.name.ID().String()); err != nil {
			return err
		}
	}
	return nil
}

func (s *sweeper) delete(ctx context.Context, id string) error {
	if err := s.write(ctx, http.MethodDelete, id, nil); err != nil {
		return fmt.Errorf("deleting %s: %w", id, err)
	}
	s.deleted = append(s.deleted, id)
	return nil
}
