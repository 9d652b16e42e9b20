package archetype

// Result is what the groups hold. The JSON names are the data source's attributes, and within each object the
// arguments of the resource that deploys it. A key is "<group>/<name>", except for groups and exemptions.
type Result struct {
	ManagementGroups       map[string]ManagementGroup     `json:"management_groups"`
	PolicyDefinitions      map[string]PolicyDefinition    `json:"policy_definitions"`
	PolicySetDefinitions   map[string]PolicySetDefinition `json:"policy_set_definitions"`
	PolicyAssignments      map[string]PolicyAssignment    `json:"policy_assignments"`
	PolicyExemptions       map[string]PolicyExemption     `json:"policy_exemptions"`
	RoleDefinitions        map[string]RoleDefinition      `json:"role_definitions"`
	RoleAssignments        map[string]RoleAssignment      `json:"role_assignments"`
	Provenance             map[string]Provenance          `json:"provenance"`
	UnresolvedPlaceholders map[string][]string            `json:"unresolved_placeholders"`
}

func newResult() *Result {
	return &Result{
		ManagementGroups:       map[string]ManagementGroup{},
		PolicyDefinitions:      map[string]PolicyDefinition{},
		PolicySetDefinitions:   map[string]PolicySetDefinition{},
		PolicyAssignments:      map[string]PolicyAssignment{},
		PolicyExemptions:       map[string]PolicyExemption{},
		RoleDefinitions:        map[string]RoleDefinition{},
		RoleAssignments:        map[string]RoleAssignment{},
		Provenance:             map[string]Provenance{},
		UnresolvedPlaceholders: map[string][]string{},
	}
}

// ManagementGroup is one group of the hierarchy. A top group has depth 1.
type ManagementGroup struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	DisplayName string   `json:"display_name"`
	ParentID    string   `json:"parent_management_group_id,omitempty"`
	Depth       int      `json:"depth"`
	Exists      bool     `json:"exists"`
	Archetypes  []string `json:"archetypes"`
}

// PolicyHeader is what definitions and sets have in common. Metadata and Parameters are JSON.
type PolicyHeader struct {
	ID                string `json:"id"`
	Name              string `json:"name"`
	ManagementGroupID string `json:"management_group_id"`
	PolicyType        string `json:"policy_type"`
	DisplayName       string `json:"display_name"`
	Description       string `json:"description,omitempty"`
	Metadata          string `json:"metadata,omitempty"`
	Parameters        string `json:"parameters,omitempty"`
}

// PolicyDefinition is a custom definition placed on a group.
type PolicyDefinition struct {
	PolicyHeader
	Mode       string `json:"mode"`
	PolicyRule string `json:"policy_rule"`
}

// PolicySetDefinition is a custom set placed on a group. Members is a JSON array in Azure's form.
type PolicySetDefinition struct {
	PolicyHeader
	Members string        `json:"policy_definitions"`
	Groups  []PolicyGroup `json:"policy_definition_group"`
}

// PolicyGroup is a heading under which a set files its policy definition references.
type PolicyGroup struct {
	Name                 string `json:"name"`
	DisplayName          string `json:"display_name,omitempty"`
	Category             string `json:"category,omitempty"`
	Description          string `json:"description,omitempty"`
	AdditionalMetadataID string `json:"additional_metadata_resource_id,omitempty"`
}

// PolicyAssignment is an assignment on a group. Metadata and Parameters are JSON in Azure's form.
type PolicyAssignment struct {
	ID                 string             `json:"id"`
	Name               string             `json:"name"`
	Scope              string             `json:"scope"`
	PolicyDefinitionID string             `json:"policy_definition_id"`
	DefinitionVersion  string             `json:"definition_version,omitempty"`
	DisplayName        string             `json:"display_name"`
	Description        string             `json:"description,omitempty"`
	Location           string             `json:"location,omitempty"`
	Enforce            bool               `json:"enforce"`
	Metadata           string             `json:"metadata,omitempty"`
	Parameters         string             `json:"parameters"`
	NotScopes          []string           `json:"not_scopes"`
	Identity           []Identity         `json:"identity"`
	Messages           []Message          `json:"non_compliance_message"`
	Overrides          []EffectOverride   `json:"overrides"`
	ResourceSelectors  []ResourceSelector `json:"resource_selectors"`
}

// Identity is an assignment's managed identity.
type Identity struct {
	Type string   `json:"type"`
	IDs  []string `json:"identity_ids,omitempty"`
}

// Message is a non-compliance message, for one policy definition reference if it has a reference ID.
type Message struct {
	Content     string `json:"content"`
	ReferenceID string `json:"policy_definition_reference_id,omitempty"`
}

// EffectOverride replaces the effect, or the version, of the policies that its selectors pick.
type EffectOverride struct {
	Value     string     `json:"value"`
	Selectors []Selector `json:"selectors"`
}

// ResourceSelector limits an assignment to the resources that its selectors pick.
type ResourceSelector struct {
	Name      string     `json:"name"`
	Selectors []Selector `json:"selectors"`
}

// Selector picks resources, or a set's policy definition references.
type Selector struct {
	Kind  string   `json:"kind,omitempty"`
	In    []string `json:"in,omitempty"`
	NotIn []string `json:"not_in,omitempty"`
}

// PolicyExemption is an entry of exemptions. Its key is "<group>/<assignment>/<name>".
type PolicyExemption struct {
	Name            string   `json:"name"`
	Scope           string   `json:"scope"`
	AssignmentID    string   `json:"policy_assignment_id"`
	Category        string   `json:"exemption_category"`
	ExpiresOn       string   `json:"expires_on,omitempty"`
	ReferenceIDs    []string `json:"policy_definition_reference_ids,omitempty"`
	DisplayName     string   `json:"display_name"`
	Description     string   `json:"description,omitempty"`
	ScopeValidation string   `json:"assignment_scope_validation,omitempty"`
}

// RoleDefinition is a custom role placed on a group. Its key holds the library's name for it, and Name the deployed one.
type RoleDefinition struct {
	GUID             string       `json:"role_definition_id"`
	Name             string       `json:"name"`
	Scope            string       `json:"scope"`
	Description      string       `json:"description,omitempty"`
	AssignableScopes []string     `json:"assignable_scopes"`
	Permissions      []Permission `json:"permissions"`
}

// Permission is one block of a role's actions.
type Permission struct {
	Actions        []string `json:"actions"`
	NotActions     []string `json:"not_actions"`
	DataActions    []string `json:"data_actions"`
	NotDataActions []string `json:"not_data_actions"`
}

// RoleAssignment is a role assignment from access_control. It has either a role ID or a role name.
type RoleAssignment struct {
	Name        string `json:"name"`
	Scope       string `json:"scope"`
	PrincipalID string `json:"principal_id"`
	RoleID      string `json:"role_definition_id,omitempty"`
	RoleName    string `json:"role_definition_name,omitempty"`
}

// Provenance names the file or input behind each part of an assignment.
type Provenance struct {
	File        string            `json:"file"`
	PlacedBy    string            `json:"placed_by"`
	Enforcement string            `json:"enforcement"`
	NotScopes   string            `json:"not_scopes"`
	Parameters  map[string]string `json:"parameters"`

	// These are null unless a step after the file sets them. The maps have the keys of their settings.
	Exclude    string            `json:"exclude,omitempty"`
	Identity   string            `json:"identity,omitempty"`
	Effects    map[string]string `json:"effects,omitempty"`
	Messages   map[string]string `json:"non_compliance_message,omitempty"`
	Exemptions map[string]string `json:"exemptions,omitempty"`
}
