package acctest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Properties are what Azure shows of an object. A key is a path within its properties, such as permissions.0.actions.0.
type Properties map[string]string

// AddGroup creates a group under the site's parent, outside Terraform.
func (s *Site) AddGroup(suffix string) resourceid.ManagementGroup {
	s.t.Helper()
	name := resourceid.ManagementGroup(s.Name(suffix))
	id, parent := name.ID().String(), s.Parent.ID().String()
	s.Do(func(ctx context.Context) error {
		return s.api.write(ctx, http.MethodPut, id, fmt.Appendf(nil, `{"properties":{"details":{"parent":{"id":%q}}}}`, parent))
	})
	s.Do(func(ctx context.Context) error {
		return s.api.awaitSteady(ctx, id, Properties{"details.parent.id": parent})
	})
	return name
}

// Put creates an object with these JSON properties, outside Terraform.
func (s *Site) Put(id, properties string) {
	s.t.Helper()
	s.Do(func(ctx context.Context) error {
		if err := s.api.write(ctx, http.MethodPut, id, fmt.Appendf(nil, `{"properties":%s}`, properties)); err != nil {
			return err
		}
		return s.api.awaitSteady(ctx, id, nil)
	})
}

// MoveSubscription moves the spare subscription outside Terraform.
func (s *Site) MoveSubscription(group resourceid.ManagementGroup) {
	s.t.Helper()
	s.Do(func(ctx context.Context) error { return s.api.move(ctx, s.Subscription, group) })
}

// ParentOfSubscription asks the tenant where the spare subscription is.
func (s *Site) ParentOfSubscription() (parent resourceid.ManagementGroup) {
	s.t.Helper()
	s.Do(func(ctx context.Context) (err error) {
		parent, err = s.api.parentOf(ctx, s.Subscription)
		return err
	})
	return parent
}

// Caller is the object ID of the identity that runs the test, the one principal that every tenant is known to have.
func (s *Site) Caller() (objectID string) {
	s.t.Helper()
	s.Do(func(ctx context.Context) error {
		caller, err := s.api.client.Caller(ctx)
		objectID = caller.ObjectID
		return err
	})
	return objectID
}

// Edit changes one string among an object's properties outside Terraform, and waits until reads show it.
func (s *Site) Edit(id, property, value string) {
	s.t.Helper()
	s.Do(func(ctx context.Context) error {
		var whole, properties map[string]json.RawMessage
		err := s.api.wait(ctx, id, func(ctx context.Context) (err error) {
			whole, err = azure.Call[map[string]json.RawMessage](ctx, s.api.client, request(http.MethodGet, id))
			return err
		})
		if err != nil {
			return err
		}
		if err := json.Unmarshal(whole["properties"], &properties); err != nil {
			return err
		}
		// These hold strings and valid JSON, which always encode.
		properties[property], _ = json.Marshal(value)
		whole["properties"], _ = json.Marshal(properties)
		body, _ := json.Marshal(whole)
		if err := s.api.write(ctx, http.MethodPut, id, body); err != nil {
			return err
		}
		return s.api.awaitSteady(ctx, id, Properties{property: value})
	})
}

func (a *api) move(ctx context.Context, subscription resourceid.Subscription, group resourceid.ManagementGroup) error {
	id := AssociationID(group, subscription)
	if err := a.write(ctx, http.MethodPut, id, nil); err != nil {
		return err
	}
	return a.awaitSteady(ctx, id, Properties{"parent.id": group.ID().String()})
}

// await polls until Azure shows the object with these properties, in any case.
func (a *api) await(ctx context.Context, id string, want Properties) error {
	return a.wait(ctx, id+" to read as expected", func(ctx context.Context) error { return a.shows(ctx, id, want) })
}

// awaitSteady wants several such reads in a row. A stale one can follow a fresh one, and would hide a change from a plan.
func (a *api) awaitSteady(ctx context.Context, id string, want Properties) error {
	const enough = 4
	agreeing := 0
	return a.wait(ctx, id+" to read as expected", func(ctx context.Context) error {
		if err := a.shows(ctx, id, want); err != nil {
			agreeing = 0
			return err
		}
		if agreeing++; agreeing < enough {
			return azure.NotYet(fmt.Errorf("only %d reads in a row agree", agreeing))
		}
		return nil
	})
}

func (a *api) shows(ctx context.Context, id string, want Properties) error {
	got, err := azure.Call[struct{ Properties json.RawMessage }](ctx, a.client, request(http.MethodGet, id))
	if azure.IsNotFound(err) || azure.Status(err) == http.StatusBadRequest {
		return azure.NotYet(err)
	} else if err != nil {
		return err
	}
	for path, value := range want {
		if shown := valueAt(got.Properties, path); !strings.EqualFold(shown, value) {
			return azure.NotYet(fmt.Errorf("%s is %q, want %q", path, shown, value))
		}
	}
	return nil
}

// awaitGone polls, since a delete returns before reads agree with it.
func (a *api) awaitGone(ctx context.Context, id string) error {
	return a.wait(ctx, id+" to be gone", func(ctx context.Context) error {
		_, err := a.client.Do(ctx, request(http.MethodGet, id))
		switch {
		case err == nil:
			return azure.NotYet(errors.New("it still exists"))
		case a.showsGone(ctx, id, err):
			return nil
		}
		return err
	})
}

// valueAt returns a value in the form of Instance.Text, which is "" where the path leads nowhere.
func valueAt(value json.RawMessage, path string) string {
	for step := range strings.SplitSeq(path, ".") {
		var fields map[string]json.RawMessage
		var elements []json.RawMessage
		if json.Unmarshal(value, &fields) == nil {
			value = fields[step]
		} else if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(value, &elements) == nil && i < len(elements) {
			value = elements[i]
		} else {
			return ""
		}
	}
	return plainText(value)
}
