package acctest

import (
	"context"
	"fmt"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Sweep deletes the groups under parent whose names start with prefix, and returns their names. A subscription found
// in one is moved to parent.
func Sweep(ctx context.Context, client *azure.Client, parent resourceid.ManagementGroup, prefix string) ([]resourceid.ManagementGroup, error) {
	s := sweeper{tree: hierarchy.Of(client), refuge: parent, prefix: prefix}
	top, err := s.tree.Group(ctx, parent)
	if err == nil {
		err = s.sweepChildren(ctx, top)
	}
	return s.deleted, err
}

type sweeper struct {
	tree    *hierarchy.Client
	refuge  resourceid.ManagementGroup
	prefix  string
	deleted []resourceid.ManagementGroup
}

func (s *sweeper) sweepChildren(ctx context.Context, group hierarchy.Group) error {
	for _, child := range group.Groups {
		if !strings.HasPrefix(string(child), s.prefix) {
			continue
		}
		if err := s.sweep(ctx, child); err != nil {
			return fmt.Errorf("sweeping %s: %w", child, err)
		}
	}
	return nil
}

func (s *sweeper) sweep(ctx context.Context, name resourceid.ManagementGroup) error {
	group, err := s.tree.Group(ctx, name)
	if err != nil {
		return err
	}
	if err := s.sweepChildren(ctx, group); err != nil {
		return err
	}
	for _, subscription := range group.Subscriptions {
		if err := s.tree.Place(ctx, subscription, s.refuge); err != nil {
			return err
		}
	}
	if err := s.tree.DeleteGroup(ctx, name); err != nil {
		return err
	}
	s.deleted = append(s.deleted, name)
	return nil
}
