package policies

import (
	"cmp"
	"context"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// This file holds what exemptions and remediation tasks need to know of the assignment that they point at.

// assignmentReads holds each assignment, or why it could not be read.
type assignmentReads struct {
	azure.Memo[string, assignmentRead]
}

type assignmentRead struct {
	Object
	err error
}

// SharedAssignment reads an assignment for a plan: once however many ask, and from a listing where many are asked for.
func (c *Client) SharedAssignment(ctx context.Context, id resourceid.ID) (Object, error) {
	reads := azure.Service(c.azure, func(*azure.Client) *assignmentReads { return &assignmentReads{} })
	read, err := reads.Get(ctx, id.Key(), func(ctx context.Context) (assignmentRead, error) {
		store, at := c.stores[Assignment], Object{ID: id.String()}
		if listed, ok := store.Listed(ctx, at, store.Listings(at)); ok {
			return assignmentRead{listed, nil}, nil
		}
		object, err := store.Read(ctx, at)
		return assignmentRead{object, err}, ctx.Err()
	})
	return read.Object, cmp.Or(err, read.err)
}

// AssignedReferenceIDs lists those of the set that an assignment applies, as this run has left the two. A definition has none.
func (c *Client) AssignedReferenceIDs(ctx context.Context, assignmentID string) ([]string, error) {
	id, err := ParseID(assignmentID, Assignment)
	if err != nil {
		return nil, err
	}
	assignment, err := c.Referenced(ctx, id, "")
	if err != nil {
		return nil, err
	}
	if id, err = ParseID(assignment.Properties.DefinitionID, Definition, Set); err != nil {
		return nil, err
	}
	target, err := c.Referenced(ctx, id, assignment.Properties.DefinitionVersion)
	return target.ReferenceIDs(), err
}

// ReferenceIDs lists those of a set.
func (o Object) ReferenceIDs() (ids []string) {
	for _, reference := range o.Properties.References {
		ids = append(ids, reference.ReferenceID)
	}
	return ids
}

// AssignmentLag is how long to retry a refusal whose code is given both for a missing assignment and for mistakes.
func (c *Client) AssignmentLag(assignmentID string) time.Duration {
	if _, outcome := c.written(assignmentID); outcome == azure.Created {
		return azure.BriefLag
	}
	return azure.StaleReadLimit // Another provider may only just have created it.
}
