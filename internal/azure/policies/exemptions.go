package policies

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/hierarchy"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// exemptionVersion is the oldest with resource selectors, and the newest known in every cloud. All are previews.
const exemptionVersion = "2022-07-01-preview"

// Exemptions makes the calls for policy exemptions, and holds their store.
type Exemptions struct {
	Store *azure.Store[Exemption]

	policy   *Client
	listings azure.Memo[string, []Exemption]
}

// ExemptionsFor returns the provider's one client for exemptions.
func ExemptionsFor(client *azure.Client) *Exemptions {
	return azure.Service(client, func(client *azure.Client) *Exemptions {
		c := &Exemptions{policy: For(client)}
		c.Store = azure.NewStore(client, azure.Kind[Exemption]{
			Noun: "policy exemption",
			ID:   Exemption.ResourceID,
			Get:  c.get,
			Put:  c.put,
			Delete: func(ctx context.Context, at Exemption) error {
				_, err := client.Do(ctx, exemptionRequest(http.MethodDelete, at.ID.EscapedPath()))
				return err
			},
			Listings: func(at Exemption) []azure.Listing[Exemption] {
				scope := at.ID.Scope()
				if subscription, ok := scope.Subscription(); ok {
					scope = subscription.ID()
				}
				return []azure.Listing[Exemption]{azure.NewListing("the policy exemptions in "+scope.Key(), Exemption.ResourceID,
					func(ctx context.Context) ([]Exemption, error) { return c.sharedList(ctx, scope) })}
			},
			Shows:          Exemption.shows,
			CanUpdate:      func(want, current Exemption) bool { return current.IsFrom(want.Properties.AssignmentID) },
			NotFoundCode:   "PolicyExemptionNotFound",
			ReadLag:        readLag,
			WithAccess:     c.policy.tree.WithAccessRetry,
			Lag:            c.lag,
			AnswerSuffices: func(Exemption) bool { return true },
		})
		return c
	})
}

type exemptionBody struct {
	ID         string              `json:"id,omitzero"`
	Properties ExemptionProperties `json:"properties"`
}

func exemptionRequest(method, path string) azure.Request {
	return azure.Request{Method: method, Path: path, APIVersion: exemptionVersion, Fresh: true}
}

func (c *Exemptions) get(ctx context.Context, at Exemption) (Exemption, error) {
	body, err := azure.Call[exemptionBody](ctx, c.policy.azure, exemptionRequest(http.MethodGet, at.ID.EscapedPath()))
	return Exemption{at.ID, body.Properties}, err
}

// list returns the exemptions at a management group or, at any other scope, also those above and below it.
func (c *Exemptions) list(ctx context.Context, scope resourceid.ID) (exemptions []Exemption, unusableIDs []string, err error) {
	request := exemptionRequest(http.MethodGet, scope.EscapedPath()+"/providers/"+ExemptionType)
	if scope.Kind() == resourceid.KindManagementGroup {
		request.Query = url.Values{"$filter": {atExactScope}}
	}
	bodies, err := azure.List[struct {
		exemptionBody
		Name string
	}](ctx, c.policy.azure, request)
	for _, body := range bodies {
		listed, usable := hierarchy.ParseListed(body.ID) // Azure mixes the casing of an ID, but not of the name.
		if id, err := resourceid.Build(listed.Scope(), ExemptionType, body.Name); usable && err == nil {
			exemptions = append(exemptions, Exemption{id, body.Properties})
		} else {
			unusableIDs = append(unusableIDs, body.ID)
		}
	}
	return exemptions, unusableIDs, err
}

// sharedList is list once a run, for plans. Callers must not change the result.
func (c *Exemptions) sharedList(ctx context.Context, scope resourceid.ID) ([]Exemption, error) {
	return c.listings.Get(ctx, scope.Key(), func(ctx context.Context) ([]Exemption, error) {
		exemptions, _, err := c.list(ctx, scope)
		return exemptions, err
	})
}

// Under finds the exemptions at and below a scope, for a plan. The error says why there may be more.
func (c *Exemptions) Under(ctx context.Context, scope resourceid.ID) (exemptions []Exemption, incomplete error) {
	for found := range hierarchy.Walk(ctx, c.policy.tree, hierarchy.Search{Scope: scope, Recursive: true}, Exemption.ResourceID,
		func(ctx context.Context, at hierarchy.Search) ([]Exemption, error) {
			shared, err := c.sharedList(ctx, at.Scope)
			return slices.Clone(shared), err
		}) {
		exemptions, incomplete = append(exemptions, found.Objects...), cmp.Or(incomplete, found.Err)
	}
	return exemptions, cmp.Or(incomplete, ctx.Err())
}

const (
	invalidExemption = "InvalidCreatePolicyExemptionRequest"
	invalidReference = "InvalidPolicyDefinitionReference"
)

// errReferencesLag is the refusal of reference IDs that the assigned set has.
var errReferencesLag = errors.New("the set may have changed too recently")

func (c *Exemptions) put(ctx context.Context, want Exemption, current *Exemption) (Exemption, error) {
	request := exemptionRequest(http.MethodPut, want.ID.EscapedPath())
	request.Body, _ = json.Marshal(exemptionBody{Properties: want.Properties}) // Its time and its JSON have been parsed.
	response, err := c.policy.azure.Do(ctx, request)
	switch {
	case azure.HasCode(err, invalidReference):
		// Whether letter case counts is not known, so the set's own spelling is tried too.
		respelled, known := c.inSpellingOfSet(ctx, want.Properties)
		if known && !slices.Equal(respelled, want.Properties.ReferenceIDs) {
			want.Properties.ReferenceIDs = respelled
			return c.put(ctx, want, current)
		} else if known {
			err = fmt.Errorf("%w: %w", errReferencesLag, err)
		}
		return want, err
	case strings.Contains(azure.Refusal(err).Message, "not at or under"): // Its code is that of other refusals too.
		return want, c.policy.askWhyOutOfScope(ctx, err, want.ID.Scope(), []string{want.Properties.AssignmentID})
	case err != nil:
		return want, err
	}
	stored, err := azure.Decode[exemptionBody](response)
	if err != nil {
		return want, fmt.Errorf("%w: %w", azure.ErrUnreadable, err)
	}
	return Exemption{want.ID, stored.Properties}, nil
}

// inSpellingOfSet reports false unless the assigned set is known to have each of the reference IDs.
func (c *Exemptions) inSpellingOfSet(ctx context.Context, p ExemptionProperties) (respelled []string, known bool) {
	valid, _ := c.policy.AssignedReferenceIDs(ctx, p.AssignmentID)
	for _, id := range p.ReferenceIDs {
		if !slices.Contains(valid, id) {
			i := slices.IndexFunc(valid, func(other string) bool { return strings.EqualFold(id, other) })
			if i < 0 {
				return nil, false
			}
			id = valid[i]
		}
		respelled = append(respelled, id)
	}
	return respelled, true
}

func (c *Exemptions) lag(_ context.Context, want Exemption, err error) time.Duration {
	switch {
	case errors.Is(err, errScopeLags):
		return azure.HierarchyCacheTime
	case errors.Is(err, errReferencesLag):
		return readLag
	case azure.HasCode(err, invalidReference):
		return azure.StaleReadLimit // Given its assignment's ID as text, Terraform does not wait for the set's update.
	case azure.HasCode(err, invalidExemption) && !errors.Is(err, ErrOutOfScope):
		return c.policy.AssignmentLag(want.Properties.AssignmentID)
	}
	return 0
}
