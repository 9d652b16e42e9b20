package policies

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

var (
	// ErrOutOfScope means that a policy object refers to another that is really not at or above its scope.
	ErrOutOfScope = errors.New("what it refers to is out of scope")

	errScopeLags = errors.New("the hierarchy may have changed too recently")
)

// explainOutOfScope asks the tree what Azure's "out of scope" means, since the message is the same for lag and for a
// mistake. Its codes also cover other refusals, so the words that both messages share have to tell.
func (c *Client) explainOutOfScope(ctx context.Context, refusal error, scope resourceid.ID, object Object) error {
	if !azure.HasCode(refusal, "InvalidCreatePolicyAssignmentRequest", "InvalidCreatePolicySetDefinitionRequest") ||
		!strings.Contains(azure.Refusal(refusal).Message, "should be specified only at or above") {
		return refusal
	}
	return c.askWhyOutOfScope(ctx, refusal, scope, object.definitionIDs())
}

// askWhyOutOfScope wraps a refusal in ErrOutOfScope or errScopeLags, if the tree tells which.
func (c *Client) askWhyOutOfScope(ctx context.Context, refusal error, scope resourceid.ID, references []string) error {
	changed := c.tree.ChangedThisRun(scope)
	_, err := azure.RetryStaleRead(ctx, azure.StaleReadLimit, "the groups above "+scope.String(),
		func(ctx context.Context) (struct{}, error) {
			return struct{}{}, c.checkInScope(ctx, scope, references)
		},
		func(_ struct{}, err error) bool { return changed && errors.Is(err, ErrOutOfScope) })
	switch {
	case errors.Is(err, ErrOutOfScope):
		return fmt.Errorf("%w.\n\n%w", err, refusal)
	case err == nil || changed:
		return fmt.Errorf("%w: %w", errScopeLags, refusal)
	}
	return refusal
}

// checkInScope fails with ErrOutOfScope for the first policy object that is not held at or above the scope.
func (c *Client) checkInScope(ctx context.Context, scope resourceid.ID, references []string) error {
	var ancestors []resourceid.ManagementGroup
	for _, reference := range references {
		definition, err := resourceid.Parse(reference)
		if err != nil {
			return err
		}
		if IsBuiltIn(definition) || definition.Scope().Contains(scope) {
			continue
		}
		holder, inGroup := definition.ManagementGroup()
		if inGroup && ancestors == nil {
			if ancestors, err = c.tree.Ancestors(ctx, scope); err != nil {
				return err
			}
		}
		if !inGroup || !slices.ContainsFunc(ancestors, holder.Equal) {
			return fmt.Errorf("%w: %q is defined at %s, which is not above %s", ErrOutOfScope, definition.Name(), definition.Scope(), scope)
		}
	}
	return nil
}
