package rbac

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/roles"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const grantExistsCode = "RoleAssignmentExists"

var (
	errGrantExists = errors.New("an assignment of that name already gives this access")
	errStillWanted = errors.New("another resource is configured with this scope, role and principal, and failed before it could take the assignment over")
	errNameTaken   = errors.New("another role assignment has that name")
)

// heldError is a grant that exists, and that no resource gave up.
type heldError struct{ existing roles.Assignment }

func (e *heldError) Error() string { return e.existing.ID() + " already gives this access" }

// acquisition is one resource's effort to hold a grant.
type acquisition struct {
	*service
	// want has no Name unless the resource insists on one.
	want roles.Assignment
	// assumedType is sent if neither want nor an existing assignment has a principal type.
	assumedType string
	// giving is set if the resource is giving up another grant.
	giving bool

	// newName is for an assignment that has to be created, unless want has a Name. Left empty, it is random.
	newName string

	request *request
	// inDoubt is set once a PUT under newName may have been applied.
	inDoubt bool
	// retired names the given assignments that had to be deleted.
	retired []string
	// seized is the assignment taken without its holder's word, because the run was jammed.
	seized *roles.Assignment
}

// run returns the assignment that gives the grant. own is one that the resource already has for it. After an error, it
// returns the assignments that the resource has become responsible for all the same.
func (q *acquisition) run(ctx context.Context, own []roles.Assignment) ([]roles.Assignment, error) {
	q.newName = cmp.Or(q.want.Name, q.newName, uuid.NewString())
	q.request = q.handovers.ask(q.want.Grant())
	for _, assignment := range own {
		q.handovers.take(q.request, assignment)
	}
	got, err := q.obtain(ctx)
	if err != nil {
		q.handovers.noteUnmet(q.want)
	}
	held := q.handovers.close(q.request)
	if err == nil {
		return []roles.Assignment{got}, nil
	}
	held = slices.DeleteFunc(held, func(a roles.Assignment) bool { return slices.Contains(q.retired, a.Name) })
	if q.inDoubt && !errors.As(err, new(*heldError)) {
		held = append(held, q.named(q.newName))
	}
	return held, err
}

func (q *acquisition) named(name string) roles.Assignment {
	assignment := q.want
	assignment.Name = name
	return assignment
}

func isConflict(err error) bool {
	return azure.HasCode(err, grantExistsCode) || errors.Is(err, errGrantExists)
}

func (q *acquisition) obtain(ctx context.Context) (roles.Assignment, error) {
	for vanished := false; ; {
		got, err := q.put(ctx)
		if !isConflict(err) {
			return got, err
		}
		outcome := q.handovers.await(ctx, q.request, q.giving)
		if outcome == handedOver {
			continue
		}
		existing, findErr := q.findGrant(ctx)
		switch {
		case errors.Is(findErr, errGone) && !vanished:
			vanished = true // It was deleted meanwhile, or the refusal came from a stale replica.
		case findErr != nil:
			return got, errors.Join(err, findErr)
		case q.inDoubt && existing.Name == q.newName:
			q.handovers.claim(existing) // An earlier attempt was applied.
			return existing, nil
		case len(q.request.arrived) > 0:
		case outcome == jammed && q.fits(existing) && !q.handovers.claimed(existing):
			q.seized = &existing
			q.handovers.take(q.request, existing)
		default:
			return got, &heldError{existing}
		}
	}
}

func (q *acquisition) findGrant(ctx context.Context) (roles.Assignment, error) {
	existing, err := reread(ctx, "the assignment of this grant", func(ctx context.Context) (roles.Assignment, error) {
		existing, _, err := q.roles.FindGrant(ctx, q.want)
		return existing, err
	}, func(existing roles.Assignment) bool { return existing.Name != "" })
	if err == nil && existing.Name == "" {
		return existing, errGone
	}
	return existing, err
}

// fits reports whether an assignment of the grant can become the wanted one, given what Azure lets a PUT change.
func (q *acquisition) fits(a roles.Assignment) bool {
	return (q.want.Name == "" || q.want.Name == a.Name) && resourceid.Equal(q.want.DelegatedIdentity, a.DelegatedIdentity)
}

func (q *acquisition) put(ctx context.Context) (got roles.Assignment, err error) {
	err = q.retryLag(ctx, "Azure to accept the role assignment at "+q.want.Scope.String(), q.allowance, func(ctx context.Context) error {
		return q.tree.RetryAccessLag(ctx, q.want.Scope, func(ctx context.Context) (err error) {
			got, err = q.attempt(ctx)
			return err
		})
	})
	return got, err
}

// allowance says how long an error may be put down to lag.
func (q *acquisition) allowance(err error) time.Duration {
	switch {
	case azure.HasCode(err, "PrincipalNotFound"):
		return principalLag
	case azure.HasCode(err, "RoleDefinitionDoesNotExist", "RoleAssignmentScopeNotAssignableToRoleDefinition"):
		role, written := q.roles.Written(q.want.Role)
		if written && mayBeAssignable(role, q.want.Scope) || !written && q.tree.Unsettled(q.want.Scope) {
			return replicationLag
		}
		return briefLag
	case azure.HasCode(err, grantExistsCode) && q.handovers.wasRevoked(q.want),
		azure.HasCode(err, "RoleAssignmentUpdateNotPermitted") && q.want.Name != "", errors.Is(err, errNameTaken):
		return briefLag
	case azure.HasCode(err, "LinkedAuthorizationFailed") && q.want.DelegatedIdentity != "":
		return principalLag
	}
	return 0
}

// mayBeAssignable goes by path, so any management group in the role's scopes may hold the scope.
func mayBeAssignable(role roles.Definition, scope resourceid.ID) bool {
	return slices.ContainsFunc(parseScopes(role.AssignableScopes), func(assignable resourceid.ID) bool {
		return assignable.Kind() == resourceid.KindManagementGroup || assignable.Contains(scope)
	})
}

func (q *acquisition) attempt(ctx context.Context) (roles.Assignment, error) {
	unlock, err := q.handovers.lock(ctx, q.want)
	if err != nil {
		return roles.Assignment{}, err
	}
	defer unlock()

	target, isNew := q.named(q.newName), true
	for _, given := range q.handovers.given(q.request) {
		if q.fits(given) {
			target, isNew = q.named(given.Name), false
			target.PrincipalType = cmp.Or(target.PrincipalType, given.PrincipalType)
		} else if err := q.retire(ctx, given); err != nil {
			return given, err
		}
	}
	target.PrincipalType = cmp.Or(target.PrincipalType, q.assumedType)
	if isNew && q.want.Name != "" && !q.inDoubt {
		if err := q.checkNameIsFree(ctx); err != nil {
			return target, err
		}
	}
	got, err := q.roles.PutAssignment(ctx, target)
	q.inDoubt = q.inDoubt || isNew && azure.InDoubt(err)
	if err == nil {
		q.handovers.claim(got)
	}
	return got, err
}

// retire deletes a given assignment that stands in the way of the wanted one.
func (q *acquisition) retire(ctx context.Context, given roles.Assignment) error {
	if slices.Contains(q.retired, given.Name) {
		return nil
	}
	if err := q.roles.DeleteAssignment(ctx, given); err != nil {
		return err
	}
	q.handovers.noteRevoked(given)
	q.retired = append(q.retired, given.Name)
	return nil
}

// checkNameIsFree is needed because a PUT would take over an assignment that has the name.
func (q *acquisition) checkNameIsFree(ctx context.Context) error {
	existing, err := q.roles.GetAssignment(ctx, q.want)
	switch {
	case azure.IsNotFound(err) || err == nil && q.handovers.wasRevoked(existing):
		return nil
	case err != nil:
		return err
	case existing.Grant() == q.want.Grant():
		return errGrantExists
	}
	return errNameTaken
}
