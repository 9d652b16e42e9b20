package policies

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// hierarchyLag is how long Azure says that a change to the tree may take to reach Azure Policy.
const hierarchyLag = 30 * time.Minute

var (
	// ErrOutOfScope means that an assignment or set refers to a definition that is really not at or above its scope.
	ErrOutOfScope = errors.New("the definition is out of scope")

	errScopeLags = errors.New("the hierarchy may have changed too recently")
)

// explainOutOfScope asks the tree what Azure's "out of scope" means, since the text is the same for lag and for a
// mistake. Its codes also cover other refusals, so the wording has to tell.
func (s *Service) explainOutOfScope(ctx context.Context, refusal error, scope resourceid.ID, object Object) error {
	if !azure.HasCode(refusal, "InvalidCreatePolicyAssignmentRequest", "InvalidCreatePolicySetDefinitionRequest") ||
		!strings.Contains(azure.Refusal(refusal).Message, "out of scope") {
		return refusal
	}
	unsettled := hierarchy.For(s.client).Unsettled(scope)
	mayBeStale := func(err error) bool { return unsettled && errors.Is(err, ErrOutOfScope) }
	_, err := briefly(ctx, "reads to show where "+scope.String()+" now is", mayBeStale, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, s.checkReach(ctx, scope, object.references())
	})
	switch {
	case errors.Is(err, ErrOutOfScope):
		return fmt.Errorf("%w.\n\n%w", err, refusal)
	case err == nil || unsettled:
		return fmt.Errorf("%w: %w", errScopeLags, refusal)
	}
	return refusal
}

// checkReach fails with ErrOutOfScope for the first definition or set that is not held at or above the scope.
func (s *Service) checkReach(ctx context.Context, scope resourceid.ID, references []string) error {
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
			if ancestors, err = hierarchy.For(s.client).Ancestors(ctx, scope); err != nil {
				return err
			}
		}
		if !inGroup || !slices.ContainsFunc(ancestors, holder.Equal) {
			return fmt.Errorf("%w: %q is held by %s, which is not above %s", ErrOutOfScope, definition.Name(), definition.Scope(), scope)
		}
	}
	return nil
}
