package rbac

import (
	"context"
	"errors"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// doubtLimit is how long a read that contradicts state is repeated before it is believed.
	doubtLimit = 2 * time.Second
	// briefLag is allowed for an error that is as likely to be a mistake as lag.
	briefLag = 20 * time.Second
	// principalLag is allowed for a new principal to reach Resource Manager.
	principalLag = 45 * time.Second
	// lingerLimit is allowed for Azure to notice that the last assignment of a role has gone.
	lingerLimit = 3 * time.Minute
	// replicationLag is allowed for a write of this run to reach every replica.
	replicationLag = 10 * time.Minute
)

// errGone means that an object does not exist, and that more than one answer says so.
var errGone = errors.New("it does not exist")

// within shortens a limit to half of the time left, so that a short timeout still ends in an explanation.
func within(ctx context.Context, limit time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		return max(min(limit, time.Until(deadline)/2), time.Millisecond)
	}
	return limit
}

// reread repeats a read until the result is as expected, because a replica may lack an object, or hold an old version,
// that an earlier read already showed. Failing that, it returns the last version seen, or errGone if there was none.
func reread[T any](ctx context.Context, what string, read func(context.Context) (T, error), expected func(T) bool) (T, error) {
	var last T
	found := false
	unexpected := errors.New("it is missing or has changed")
	err := azure.WaitUpTo(ctx, within(ctx, doubtLimit), "a second opinion on "+what, func(ctx context.Context) error {
		object, err := read(ctx)
		if err != nil && !azure.IsNotFound(err) {
			return err
		}
		if err == nil {
			if last, found = object, true; expected(object) {
				return nil
			}
		}
		return azure.NotYet(unexpected)
	})
	switch {
	case err != nil && (!errors.Is(err, unexpected) || ctx.Err() != nil):
		return last, err
	case !found:
		return last, errGone
	}
	return last, nil
}

func anything[T any](T) bool { return true }

// reach runs an operation on an existing object, waiting out lagging access. Azure also answers 403 below a management
// group that has been deleted, which becomes errGone.
func (s *service) reach(ctx context.Context, scope resourceid.ID, operation func(context.Context) error) error {
	err := s.tree.RetryAccessLag(ctx, scope, operation)
	if s.tree.DeniedForMissingGroup(ctx, scope, err) {
		return errGone
	}
	return err
}

// retryLag repeats a write for as long as allowance gives its error, counted from when that error was first seen.
// All the allowances together leave half of the time for explaining a failure.
func (s *service) retryLag(ctx context.Context, what string, allowance func(error) time.Duration, write func(context.Context) error) error {
	deadlines := map[string]time.Time{}
	return s.azure.RetryLag(ctx, within(ctx, time.Hour), what, func(err error) bool {
		limit := allowance(err)
		if limit == 0 {
			return false
		}
		kind := azure.Refusal(err).Code + limit.String()
		if _, seen := deadlines[kind]; !seen {
			deadlines[kind] = time.Now().Add(within(ctx, limit))
		}
		return time.Now().Before(deadlines[kind])
	}, write)
}
