package policies

import (
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// ExemptionType is the resource type of a policy exemption.
const ExemptionType = "Microsoft.Authorization/policyExemptions"

// Exemption takes what is at and below the scope of its ID out of an assignment. go-azure-sdk has no model of it.
type Exemption struct {
	ID         resourceid.ID
	Properties ExemptionProperties
}

// ExemptionProperties are all replaced by a PUT.
type ExemptionProperties struct {
	AssignmentID string `json:"policyAssignmentId"`
	// ReferenceIDs choose among the references of an assigned set. With none, the whole set is exempted.
	ReferenceIDs      []string           `json:"policyDefinitionReferenceIds,omitempty"`
	Category          string             `json:"exemptionCategory"`
	ExpiresOn         time.Time          `json:"expiresOn,omitzero"`
	DisplayName       string             `json:"displayName,omitzero"`
	Description       string             `json:"description,omitzero"`
	Metadata          policyjson.Value   `json:"metadata,omitzero"`
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`
	ScopeValidation   string             `json:"assignmentScopeValidation,omitzero"`
}

// DoNotValidate lets an exemption lie outside its assignment's scope.
const DoNotValidate = "DoNotValidate"

// ResourceID is the zero ID while the exemption's name or scope is unknown.
func (e Exemption) ResourceID() resourceid.ID { return e.ID }

// IsFrom reports whether the exemption points at an assignment.
func (e Exemption) IsFrom(assignmentID string) bool {
	return resourceid.Equal(e.Properties.AssignmentID, assignmentID)
}

// shows compares content, since a write that an update may skip has no time stamp yet.
func (e Exemption) shows(written Exemption) bool {
	a, b := e.Properties, written.Properties
	return e.IsFrom(b.AssignmentID) && slices.Equal(a.ReferenceIDs, b.ReferenceIDs) && strings.EqualFold(a.Category, b.Category) && a.ExpiresOn.Equal(b.ExpiresOn) &&
		a.DisplayName == b.DisplayName && a.Description == b.Description && policyjson.Rule.Equal(a.Metadata, b.Metadata) &&
		strings.EqualFold(a.ScopeValidation, DoNotValidate) == strings.EqualFold(b.ScopeValidation, DoNotValidate) &&
		slices.EqualFunc(a.ResourceSelectors, b.ResourceSelectors, ResourceSelector.equal)
}

func (r ResourceSelector) equal(other ResourceSelector) bool {
	return r.Name == other.Name && slices.EqualFunc(r.Selectors, other.Selectors, func(a, b Selector) bool {
		return strings.EqualFold(a.Kind, b.Kind) && slices.Equal(a.In, b.In) && slices.Equal(a.NotIn, b.NotIn)
	})
}
