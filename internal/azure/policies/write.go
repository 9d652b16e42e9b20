package policies

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const (
	// readLag bounds the wait for a completed write to show in reads and in Azure's own checks.
	readLag = time.Minute
	// hierarchyLag is how long Azure says that a change to the tree may take to reach Azure Policy.
	hierarchyLag = 30 * time.Minute
)

var (
	// ErrExists means that a create found its ID taken, and wrote nothing.
	ErrExists = errors.New("it already exists")
	// ErrOutOfScope means that an assignment's definition is really not at or above its scope.
	ErrOutOfScope = errors.New("the definition is not at or above the assignment's scope")
)

// Create writes an object that must not exist yet. If the error is azure.InDoubt, it may exist all the same.
func (s *Service) Create(ctx context.Context, id resourceid.ID, object Object) (Object, error) {
	// A read may still show what this run deleted in order to replace it.
	if last, _ := s.lastWrite.Load(id.Key()); last != http.MethodDelete {
		if _, err := s.getWithAccess(ctx, id); err == nil {
			return Object{}, ErrExists
		} else if !azure.IsNotFound(err) {
			return Object{}, err
		}
	}
	stored, err := s.Put(ctx, id, object)
	if azure.InDoubt(err) {
		// The ID was free, so what holds it now is this write, whose answer was lost.
		if found, readErr := s.awaitWrite(ctx, id, time.Time{}, staleRecheck); readErr == nil {
			return found, nil
		}
	}
	return stored, err
}

// Put writes an object and returns it as Azure stored it. Sending it twice does no harm.
func (s *Service) Put(ctx context.Context, id resourceid.ID, object Object) (Object, error) {
	body, err := object.Encode()
	if err != nil {
		return Object{}, err
	}
	var stored Object
	started := time.Now()
	lagging := func(err error) bool {
		return errors.Is(err, errScopeLags) || time.Since(started) < readLag && s.missesNewDefinition(err, object)
	}
	err = s.client.RetryLag(ctx, hierarchyLag, "Azure Policy to catch up with a recent change", lagging, func(ctx context.Context) error {
		response, err := s.write(ctx, http.MethodPut, id, body)
		if err != nil {
			return s.explainOutOfScope(ctx, err, id.Scope(), object.Properties.DefinitionID)
		}
		stored, err = azure.Decode[Object](response)
		return err
	})
	return stored, err
}

// Confirm waits until reads show what Put stored.
func (s *Service) Confirm(ctx context.Context, id resourceid.ID, stored Object) error {
	_, err := s.awaitWrite(ctx, id, stored.WrittenAt(), readLag)
	return err
}

// InUseError is Azure's refusal to delete a definition or set that others refer to.
type InUseError struct {
	error
	Users Users
}

func (e *InUseError) Unwrap() error { return e.error }

// Delete removes an object, if it is still there, and waits until reads agree.
func (s *Service) Delete(ctx context.Context, id resourceid.ID) error {
	err := azure.WaitUpTo(ctx, readLag, "Azure to see that nothing refers to "+id.String(), func(ctx context.Context) error {
		_, err := s.write(ctx, http.MethodDelete, id, nil)
		if !azure.HasCode(err, "InvalidDeletePolicyDefinitionRequest", "InvalidDeletePolicySetDefinitionRequest") {
			return err
		}
		inUse := &InUseError{err, s.UsersOf(ctx, id)}
		if len(inUse.Users.IDs) == 0 && inUse.Users.Incomplete == nil {
			return azure.NotYet(inUse) // Its last user has only just let go.
		}
		return inUse
	})
	if err != nil && !IsGone(err) {
		return err
	}
	// The delete is complete whatever reads say, so their failure is not reported.
	_ = azure.WaitUpTo(ctx, readLag, "reads to show that "+id.String()+" is gone", func(ctx context.Context) error {
		if _, err := s.Get(ctx, id); err != nil {
			return err
		}
		return azure.NotYet(errOlder)
	})
	return nil
}

func (s *Service) write(ctx context.Context, method string, id resourceid.ID, body []byte) (response *azure.Response, err error) {
	err = s.withAccess(ctx, id, func(ctx context.Context) (err error) {
		response, err = s.client.Do(ctx, azure.Request{Method: method, Path: id.EscapedPath(), APIVersion: apiVersion, Body: body})
		return err
	})
	if err == nil {
		s.lastWrite.Store(id.Key(), method)
	}
	if err == nil || azure.InDoubt(err) {
		s.referenced.Forget(id.Key())
		s.writes.Add(1)
	}
	return response, err
}

var errScopeLags = errors.New("the hierarchy may have changed too recently")

// explainOutOfScope asks the tree what Azure's "out of scope" means, since the text is the same for lag and for a
// mistake. Its code also covers other refusals, so the wording has to tell.
func (s *Service) explainOutOfScope(ctx context.Context, err error, scope resourceid.ID, definitionID string) error {
	definition, parseErr := resourceid.Parse(definitionID)
	if parseErr != nil || !azure.HasCode(err, "InvalidCreatePolicyAssignmentRequest") || !strings.Contains(azure.Refusal(err).Message, "out of scope") {
		return err
	}
	above, tree := definition.Scope().Contains(scope), hierarchy.Of(s.client)
	if holder, inGroup := definition.ManagementGroup(); inGroup && !above {
		ancestors, readErr := tree.Ancestors(ctx, scope)
		if readErr != nil && !tree.Unsettled(scope) {
			return err
		}
		above = readErr != nil || slices.ContainsFunc(ancestors, holder.Equal)
	}
	if above {
		return fmt.Errorf("%w: %w", errScopeLags, err)
	}
	return fmt.Errorf("%w: %s is not above %s.\n\n%w", ErrOutOfScope, definition.Scope(), scope, err)
}

// missesNewDefinition reports a refusal for want of a definition or set that this run has written.
func (s *Service) missesNewDefinition(err error, object Object) bool {
	isNew := func(id string) bool {
		last, _ := s.lastWrite.Load(resourceid.Key(id))
		return last == http.MethodPut && strings.Contains(strings.ToLower(azure.Refusal(err).Message), path.Base(resourceid.Key(id)))
	}
	return azure.HasCode(err, "PolicyDefinitionNotFound", "PolicySetDefinitionNotFound") && (isNew(object.Properties.DefinitionID) ||
		slices.ContainsFunc(object.Properties.Members, func(member policyjson.Member) bool { return isNew(member.DefinitionID) }))
}
