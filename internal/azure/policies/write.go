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
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// readLag bounds the wait for a completed write to show in reads and in Azure's own checks.
const readLag = time.Minute

var (
	// ErrExists means that a create found its ID taken, and wrote nothing.
	ErrExists = errors.New("it already exists")
	// ErrUnreadable means that Azure completed a write, but its answer could not be read.
	ErrUnreadable = errors.New("the answer to the write is unreadable")
)

// Create writes an object that must not exist yet. If the error is azure.InDoubt, it may exist all the same.
func (s *Service) Create(ctx context.Context, id resourceid.ID, object Object) (Object, error) {
	// A read may still show what this run deleted in order to replace it.
	if last, _ := s.lastWrite.Load(id.Key()); last != http.MethodDelete {
		if _, err := s.getWithAccess(ctx, id); err == nil && !s.vanishes(ctx, id) {
			return Object{}, ErrExists
		} else if err != nil && !azure.IsNotFound(err) {
			return Object{}, err
		}
	}
	stored, err := s.Put(ctx, id, object)
	if azure.InDoubt(err) {
		// The ID was free, so what holds it now is this write, whose answer was lost.
		if found, readErr := s.getSinceBriefly(ctx, id, time.Time{}); readErr == nil {
			return found, nil
		}
	}
	return stored, err
}

// vanishes reports that an object which one read showed was the stale trace of a delete. It wants two reads in a row
// to miss it, since a wrong answer would overwrite somebody's policy.
func (s *Service) vanishes(ctx context.Context, id resourceid.ID) bool {
	misses := 0
	_, err := briefly(ctx, "a second opinion on "+id.String(), func(err error) bool { return err != nil }, func(ctx context.Context) (Object, error) {
		if _, err := s.Get(ctx, id); !azure.IsNotFound(err) {
			misses = 0
		} else if misses++; misses == 2 {
			return Object{}, nil
		}
		return Object{}, ErrExists
	})
	return err == nil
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
			return s.explainOutOfScope(ctx, err, id.Scope(), object)
		}
		if stored, err = azure.Decode[Object](response); err != nil {
			return fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
		s.remember(ctx, id, stored)
		return nil
	})
	return stored, err
}

// Confirm waits until reads show what Put stored.
func (s *Service) Confirm(ctx context.Context, id resourceid.ID, stored Object) error {
	return azure.WaitUpTo(ctx, readLag, "reads to show the last write to "+id.String(), func(ctx context.Context) error {
		_, err := s.getSince(ctx, id, stored.WrittenAt())
		if missesWrite(err) {
			return azure.NotYet(err)
		}
		return err
	})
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
	err = s.withAccess(ctx, id.Scope(), func(ctx context.Context) (err error) {
		response, err = s.client.Do(ctx, azure.Request{Method: method, Path: id.EscapedPath(), APIVersion: apiVersion, Body: body})
		return err
	})
	if err == nil {
		s.lastWrite.Store(id.Key(), method)
	}
	if err == nil || azure.InDoubt(err) {
		s.referenced.Forget(id.Key())
		s.probes.Forget(id.Key())
		s.writes.Add(1)
	}
	return response, err
}

// wrote reports whether this run has put or deleted the object.
func (s *Service) wrote(id resourceid.ID) bool {
	_, written := s.lastWrite.Load(id.Key())
	return written
}

// missesNewDefinition reports a refusal for want of a definition or set that this run has written.
func (s *Service) missesNewDefinition(err error, object Object) bool {
	isNew := func(id string) bool {
		last, _ := s.lastWrite.Load(resourceid.Key(id))
		return last == http.MethodPut && strings.Contains(strings.ToLower(azure.Refusal(err).Message), path.Base(resourceid.Key(id)))
	}
	return azure.HasCode(err, "PolicyDefinitionNotFound", "PolicySetDefinitionNotFound") && slices.ContainsFunc(object.references(), isNew)
}
