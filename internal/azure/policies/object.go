package policies

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Kind is the full resource type of a policy object.
type Kind string

// The kinds of policy object.
const (
	Definition Kind = "Microsoft.Authorization/policyDefinitions"
	Set        Kind = "Microsoft.Authorization/policySetDefinitions"
	Assignment Kind = "Microsoft.Authorization/policyAssignments"
)

var nouns = map[Kind]string{Definition: "policy definition", Set: "policy set definition", Assignment: "policy assignment"}

// Noun returns the kind as users say it.
func (k Kind) Noun() string { return nouns[k] }

// ID returns the ID of the named object at a scope. Built-ins are at the tenant root.
func (k Kind) ID(scope resourceid.ID, name string) (resourceid.ID, error) {
	return resourceid.Build(scope, string(k), name)
}

// ParseID reads the ID of an object of one of the kinds, and respells its type as Azure does.
func ParseID(value string, kinds ...Kind) (resourceid.ID, error) {
	id, err := resourceid.Parse(value)
	if err != nil {
		return id, err
	}
	if kind := KindOf(id); slices.Contains(kinds, kind) {
		return kind.ID(id.Scope(), id.Name())
	}
	var wanted []string
	for _, kind := range kinds {
		wanted = append(wanted, kind.Noun())
	}
	return id, fmt.Errorf("%q is not the ID of a %s, which ends in /providers/%s/<name>", value, strings.Join(wanted, " or "), kinds[0])
}

// KindOf returns the kind that an ID names, or "" if it is no policy object.
func KindOf(id resourceid.ID) Kind {
	for kind := range nouns {
		if id.HasType(string(kind)) {
			return kind
		}
	}
	return ""
}

// IsBuiltIn reports whether the ID names one of Microsoft's definitions or sets.
func IsBuiltIn(id resourceid.ID) bool { return id.Scope().Kind() == resourceid.KindTenant }

// Object is a definition, set or assignment. In a request, a nil slice is left out and an empty one is sent.
type Object struct {
	ID         string     `json:"id,omitzero"`
	Name       string     `json:"name,omitzero"`
	Location   string     `json:"location,omitzero"`
	Identity   Identity   `json:"identity,omitzero"`
	Properties Properties `json:"properties"`
}

// Properties keeps what users write as JSON in policyjson values, because typed structs would drop keys.
type Properties struct {
	DisplayName string           `json:"displayName,omitzero"`
	Description string           `json:"description,omitzero"`
	Metadata    policyjson.Value `json:"metadata,omitzero"`
	// Parameters are declarations in a definition or set, and values in an assignment.
	Parameters policyjson.Value `json:"parameters,omitzero"`

	// Definitions and sets.
	PolicyType string                 `json:"policyType,omitzero"`
	Version    string                 `json:"version,omitzero"`
	Versions   []string               `json:"versions,omitzero"`
	Mode       string                 `json:"mode,omitzero"`
	Rule       policyjson.Value       `json:"policyRule,omitzero"`
	References []policyjson.Reference `json:"policyDefinitions,omitzero"`
	Groups     []Group                `json:"policyDefinitionGroups,omitzero"`

	// Assignments.
	Scope             string             `json:"scope,omitzero"`
	DefinitionID      string             `json:"policyDefinitionId,omitzero"`
	DefinitionVersion string             `json:"definitionVersion,omitzero"`
	EnforcementMode   string             `json:"enforcementMode,omitzero"`
	NotScopes         []string           `json:"notScopes,omitzero"`
	Messages          []Message          `json:"nonComplianceMessages,omitzero"`
	Overrides         []Override         `json:"overrides,omitzero"`
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitzero"`

	// unmodelled holds the properties that have no field here.
	unmodelled policyjson.Value
}

// modelledProperties has the fields of Properties, without its methods.
type modelledProperties Properties

// notCarriedOver are the keys that have a field, and those that Azure writes itself.
var notCarriedOver = func() []string {
	keys := []string{"instanceId", "latestDefinitionVersion", "effectiveDefinitionVersion"}
	for field := range reflect.TypeFor[Properties]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}()

// UnmarshalJSON also keeps the properties that have no field.
func (p *Properties) UnmarshalJSON(data []byte) error {
	var all map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(data, (*modelledProperties)(p)), json.Unmarshal(data, &all)); err != nil {
		return err
	}
	var others []policyjson.Field
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if !slices.ContainsFunc(notCarriedOver, func(known string) bool { return strings.EqualFold(known, key) }) {
			value, err := policyjson.Stored(string(all[key]))
			if err != nil {
				return err
			}
			others = append(others, policyjson.Field{Key: key, Value: value})
		}
	}
	p.unmodelled = policyjson.NewObject(others...)
	return nil
}

// MarshalJSON also writes the properties that have no field.
func (p Properties) MarshalJSON() ([]byte, error) {
	modelled, err := encode(modelledProperties(p))
	if err != nil || p.unmodelled.IsEmpty() {
		return modelled, err
	}
	all, err := policyjson.Stored(string(modelled))
	if err != nil {
		return nil, err
	}
	return policyjson.NewObject(slices.Concat(all.Fields(), p.unmodelled.Fields())...).MarshalJSON()
}

// ResourceID is the zero ID for an object whose scope is not known yet.
func (o Object) ResourceID() resourceid.ID {
	id, _ := resourceid.Parse(o.ID)
	return id
}

// Encode returns the object as a request body.
func (o Object) Encode() ([]byte, error) {
	o.ID, o.Name = "", ""
	return encode(o)
}

// encode uses no more escapes than JSON needs, since a body's size is limited.
func encode[T Object | modelledProperties](value T) ([]byte, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return body.Bytes(), err
}

// definitionIDs returns the IDs of what an assignment applies, or of a set's references.
func (o Object) definitionIDs() []string {
	var ids []string
	if o.Properties.DefinitionID != "" {
		ids = append(ids, o.Properties.DefinitionID)
	}
	for _, reference := range o.Properties.References {
		ids = append(ids, reference.DefinitionID)
	}
	return ids
}

// WrittenAt is when Azure last stored the object, or the zero time for a built-in.
func (o Object) WrittenAt() time.Time {
	audit := policyjson.AuditOf(o.Properties.Metadata)
	at, _ := time.Parse(time.RFC3339Nano, cmp.Or(audit.UpdatedOn, audit.CreatedOn))
	return at
}

// Group is a heading under which a set's references are reported.
type Group struct {
	Name                 string `json:"name"`
	DisplayName          string `json:"displayName,omitzero"`
	Category             string `json:"category,omitzero"`
	Description          string `json:"description,omitzero"`
	AdditionalMetadataID string `json:"additionalMetadataId,omitzero"`
}

// The types of an assignment's identity.
const (
	NoIdentity     = "None"
	SystemAssigned = "SystemAssigned"
	UserAssigned   = "UserAssigned"
)

// Identity is an assignment's managed identity.
type Identity struct {
	Type         string              `json:"type"`
	PrincipalID  string              `json:"principalId,omitzero"`
	TenantID     string              `json:"tenantId,omitzero"`
	UserAssigned map[string]struct{} `json:"userAssignedIdentities,omitempty"`
}

// Message is shown for resources that do not comply.
type Message struct {
	Content     string `json:"message"`
	ReferenceID string `json:"policyDefinitionReferenceId,omitzero"`
}

// Override replaces a value, such as the effect, for what its selectors match.
type Override struct {
	Kind      string     `json:"kind"`
	Value     string     `json:"value"`
	Selectors []Selector `json:"selectors,omitempty"`
}

// ResourceSelector narrows an assignment to the resources that its selectors match.
type ResourceSelector struct {
	Name      string     `json:"name,omitzero"`
	Selectors []Selector `json:"selectors"`
}

// Selector matches by one property.
type Selector struct {
	Kind  string   `json:"kind"`
	In    []string `json:"in,omitempty"`
	NotIn []string `json:"notIn,omitempty"`
}
