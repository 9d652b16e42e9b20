package acctest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Sweep deletes what tests left on a site, and returns the IDs. That is the groups under parent whose names start with
// prefix, with their roles and policy, and the roles and policy at parent or in the subscription that carry the prefix.
// A subscription found in one of the groups is moved to parent.
func Sweep(ctx context.Context, client *azure.Client, parent resourceid.ManagementGroup, subscription resourceid.Subscription, prefix string) ([]string, error) {
	s := sweeper{client: client, tree: hierarchy.For(client), refuge: parent, prefix: prefix, scopes: []resourceid.ID{parent.ID(), subscription.ID()}}
	if _, err := s.findGroups(ctx, parent); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{s.sweepPolicy, s.sweepRoles, s.sweepGroups} {
		if err := step(ctx); err != nil {
			return s.deleted, err
		}
	}
	return s.deleted, nil
}

type sweeper struct {
	client *azure.Client
	tree   *hierarchy.Client
	refuge resourceid.ManagementGroup
	prefix string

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

// findGroups records the marked groups under one, and returns that one.
func (s *sweeper) findGroups(ctx context.Context, name resourceid.ManagementGroup) (hierarchy.Group, error) {
	group, err := s.tree.Group(ctx, name)
	if err != nil {
		return group, fmt.Errorf("reading %s: %w", name, err)
	}
	for _, childName := range group.Groups {
		if !s.marks(string(childName)) {
			continue
		}
		child, err := s.findGroups(ctx, childName)
		if err != nil {
			return group, err
		}
		s.groups, s.scopes = append(s.groups, sweptGroup{childName, child.Subscriptions}), append(s.scopes, childName.ID())
	}
	return group, nil
}

func (s *sweeper) sweepGroups(ctx context.Context) error {
	for _, group := range s.groups {
		for _, subscription := range group.subscriptions {
			if err := s.tree.Place(ctx, subscription, s.refuge); err != nil {
				return fmt.Errorf("moving %s out of %s: %w", subscription, group.name, err)
			}
		}
		if err := s.record(group.name.ID().String(), s.tree.DeleteGroup(ctx, group.name)); err != nil {
			return err
		}
	}
	return nil
}

// record notes the outcome of a delete.
func (s *sweeper) record(id string, err error) error {
	if err != nil {
		return fmt.Errorf("deleting %s: %w", id, err)
	}
	s.deleted = append(s.deleted, id)
	return nil
}
