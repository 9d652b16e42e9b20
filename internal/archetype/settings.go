package archetype

import (
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

const (
	enforced    = "Default"
	notEnforced = "DoNotEnforce"

	identityType = "Microsoft.ManagedIdentity/userAssignedIdentities"
)

var settingKeys = []string{"parameters", "enforcement_mode", "not_scopes", "identity", "effects", "non_compliance_message", "exemptions", "exclude", "access_control"}

// settings is what an archetype, an extension or an override says about a group's policy assignments and role assignments.
type settings struct {
	at          Place
	rank        rank
	assignments []assignmentSetting
	access      []access
	// values has everything that is set, as JSON by path, so that two files can be checked for disagreement.
	values map[string]string
}

// rank is shared by one library's extensions of one archetype, none of which may win over another. Other settings have none.
type rank struct {
	library   int
	archetype string
}

// assignmentSetting is what one of the settingKeys sets on one assignment.
type assignmentSetting struct {
	assignment string
	at         Place
	parameters []parameter
	enforce    *bool
	notScopes  []document.Node // Nil leaves them alone; empty clears them.
	identity   []Identity      // The same.
	effects    []part[string]
	messages   []part[string]
	exemptions []part[exemption]
	exclude    *bool
}

// access is the complete list of principals that hold a role on a group.
type access struct {
	role       string
	principals []document.Node
	at         Place
}

// parameter is a value for one of an assignment's parameters.
type parameter struct {
	name        string
	key         string // The name in lower case.
	quoted      string // The name as JSON.
	value       policyjson.Value
	json        string
	at          Place
	source      string
	placeholder bool
}

func newParameter(name string, value any, at Place) parameter {
	encoded := document.Encode(value)
	return parameter{name: name, key: fold(name), quoted: document.Encode(name), value: policyjson.FromNative(value), json: encoded, at: at, source: at.String(), placeholder: holdsPlaceholder(encoded)}
}

// bareValue reads a parameter's value, also as the alz provider takes it: jsonencode({ value = ... }).
func bareValue(n document.Node) any {
	wrapped := func(value any) any {
		if object, _ := value.(map[string]any); len(object) == 1 {
			return object["value"]
		}
		return nil
	}
	if s, ok := n.Value.(string); ok && strings.Contains(s, `"value"`) {
		parsed, _ := document.ParseJSON([]byte(s)) // A string that is not JSON is just a string.
		if value := wrapped(parsed); value != nil {
			return value
		}
	}
	if wrapped(n.Value) != nil {
		n.Warnf(`The parameter gets an object with the one key "value", since a value is written bare here. If that is meant, write jsonencode({ value = { value = ... } }).`)
	}
	return n.Value
}

func (s settings) isEmpty() bool { return len(s.assignments) == 0 && len(s.access) == 0 }

// decodeSettings reads the keys in settingKeys. As in Terraform, null means not set.
func decodeSettings(at Place, field func(string) document.Node) settings {
	s := settings{at: at, values: map[string]string{}}
	add := func(entry document.Node, setting assignmentSetting) {
		setting.assignment, setting.at = entry.Key, entry.At
		s.assignments = append(s.assignments, setting)
	}
	for _, entry := range field("parameters").Entries() {
		var parameters []parameter
		for _, value := range setEntries(entry) {
			p := newParameter(value.Key, bareValue(value), value.At)
			parameters, s.values[fold("parameters."+entry.Key+"."+p.name)] = append(parameters, p), p.json
		}
		add(entry, assignmentSetting{parameters: parameters})
	}
	for _, entry := range setEntries(field("enforcement_mode")) {
		enforce := decodeEnforcement(entry)
		s.values[fold("enforcement_mode."+entry.Key)] = document.Encode(enforce)
		add(entry, assignmentSetting{enforce: &enforce})
	}
	for _, entry := range s.whole("not_scopes", field) {
		add(entry, assignmentSetting{notScopes: entry.Items()})
	}
	for _, entry := range s.whole("identity", field) {
		add(entry, assignmentSetting{identity: decodeIdentitySetting(entry)})
	}
	for _, entry := range s.inParts("effects", field) {
		add(entry, assignmentSetting{effects: decodeParts(entry, decodeEffect)})
	}
	for _, entry := range s.inParts("non_compliance_message", field) {
		add(entry, assignmentSetting{messages: decodeParts(entry, document.Node.AsString)})
	}
	for _, entry := range s.inParts("exemptions", field) {
		add(entry, assignmentSetting{exemptions: decodeParts(entry, decodeExemption)})
	}
	for _, entry := range excludeEntries(field("exclude")) { // Last, so that whatever follows one is of a later step.
		exclude := entry.AsBool()
		s.values[fold("exclude."+entry.Key)] = document.Encode(exclude)
		add(entry, assignmentSetting{exclude: &exclude})
	}
	for _, entry := range s.whole("access_control", field) {
		s.access = append(s.access, access{role: entry.Key, principals: entry.Items(), at: entry.At})
	}
	return s
}

func setEntries(n document.Node) []document.Node {
	return slices.DeleteFunc(n.Entries(), func(entry document.Node) bool { return !entry.IsSet() })
}

// whole returns the entries of a key whose values are replaced as a whole, and adds them to values.
func (s settings) whole(key string, field func(string) document.Node) []document.Node {
	entries := setEntries(field(key))
	for _, entry := range entries {
		s.values[fold(key+"."+entry.Key)] = document.Encode(entry.Value)
	}
	return entries
}

// inParts is whole for a key whose values merge part by part. A part for all disagrees with any other value.
func (s settings) inParts(key string, field func(string) document.Node) []document.Node {
	entries := setEntries(field(key))
	for _, entry := range entries {
		path, parts := fold(key+"."+entry.Key), partEntries(entry)
		for _, p := range parts {
			s.values[path], s.values[path+"."+fold(p.Key)] = "", document.Encode(p.Value)
		}
		if slices.ContainsFunc(parts, func(p document.Node) bool { return p.Key == allParts }) {
			s.values[path] = document.Encode(entry.Value)
			delete(s.values, path+"."+allParts)
		}
	}
	return entries
}

// excludeEntries reads a map to true or false, or a list of the assignments that are true.
func excludeEntries(n document.Node) []document.Node {
	switch n.Value.(type) {
	case nil, map[string]any:
		return setEntries(n)
	}
	var entries []document.Node
	for _, item := range n.Items() {
		if item.Key, item.Value = item.RequiredString(), true; item.Key != "" {
			entries = append(entries, item)
		}
	}
	return entries
}

// decodeIdentitySetting keeps the spelling of an ID, by which the module finds the identity's principal.
func decodeIdentitySetting(n document.Node) []Identity {
	given := n.RequiredString()
	types := []string{"SystemAssigned", "None"}
	switch word, _ := document.FindName(types, given); {
	case word == "SystemAssigned":
		return []Identity{{Type: word}}
	case word == "None" || given == "":
		return []Identity{}
	}
	if id, err := resourceid.Parse(given); !IsLate(given) && (err != nil || !id.HasType(identityType)) {
		n.Errorf("%q is not SystemAssigned, None or an ID of the type %s.%s", given, identityType, suggest.Hint(given, types))
	}
	return []Identity{{Type: "UserAssigned", IDs: []string{given}}}
}

// decodeEnforcement reads CAF's boolean, or Azure's word for it.
func decodeEnforcement(n document.Node) bool {
	if _, isString := n.Value.(string); isString {
		choice := n.OneOf("true", "false", enforced, notEnforced)
		if n.Value == "" {
			n.Errorf("Expected true or false, found an empty string.")
		}
		return choice == "true" || choice == enforced
	}
	return n.AsBool()
}
