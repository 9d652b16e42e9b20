package rbac

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
)

func readAssignment(ctx context.Context, d *schema.ResourceData, client *azure.Client) diag.Diagnostics {
	s, state := serviceOf(client), assignmentStateOf(d.GetRawState())
	s.refreshed.Store(true)
	recorded, err := state.recorded()
	if err != nil {
		return report.Failure("read role assignment", d.Id(), err)
	}
	held, err := s.readLeftovers(ctx, state.Leftovers)
	if err != nil {
		return report.Failure("read the leftovers of role assignment", d.Id(), err)
	}
	switch current, err := s.refreshAssignment(ctx, recorded); {
	case err == nil:
		held = slices.Insert(held, 0, current)
	case !errors.Is(err, errGone):
		return report.Failure("read role assignment", d.Id(), err)
	case len(held) == 0:
		d.SetId("")
		return nil
	}
	state.hold(held)
	state.RoleName = s.roleName(ctx, held[0], state.RoleName)
	return saveAssignment(d, state)
}

// refreshAssignment reads an assignment that state describes, or only places if it is being imported.
func (s *service) refreshAssignment(ctx context.Context, recorded roles.Assignment) (roles.Assignment, error) {
	asRecorded := func(a roles.Assignment) bool { return a.Grant() == recorded.Grant() && sameSettings(a, recorded) }
	if listed, ok := s.roles.ListedAssignment(ctx, recorded); ok && asRecorded(listed) {
		return listed, nil
	}
	return s.rereadAssignment(ctx, recorded, func(a roles.Assignment) bool { return recorded.Role == "" || asRecorded(a) })
}

// rereadAssignment reads an assignment singly, or returns errGone.
func (s *service) rereadAssignment(ctx context.Context, at roles.Assignment, expected func(roles.Assignment) bool) (current roles.Assignment, err error) {
	err = s.reach(ctx, at.Scope, func(ctx context.Context) (err error) {
		current, err = reread(ctx, at.ID(), func(ctx context.Context) (roles.Assignment, error) { return s.roles.GetAssignment(ctx, at) }, expected)
		return err
	})
	return current, err
}

// readLeftovers returns those that still exist.
func (s *service) readLeftovers(ctx context.Context, ids []string) ([]roles.Assignment, error) {
	var leftovers []roles.Assignment
	for _, id := range ids {
		leftover, err := parseAssignmentID(id)
		if err == nil {
			leftover, err = s.refreshAssignment(ctx, leftover)
		}
		if err == nil {
			leftovers = append(leftovers, leftover)
		} else if !errors.Is(err, errGone) {
			return nil, err
		}
	}
	return leftovers, nil
}

// holdings returns the assignment that state describes, and then its leftovers.
func (s *service) holdings(ctx context.Context, state assignmentState) ([]roles.Assignment, error) {
	recorded, err := state.recorded()
	if err != nil {
		return nil, err
	}
	leftovers, err := s.readLeftovers(ctx, state.Leftovers)
	return append([]roles.Assignment{recorded}, leftovers...), err
}
