package archetype

import (
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

const (
	enforced    = "Default"
	notEnforced = "DoNotEnforce"
)

var settingKeys = []string{"parameters", "enforcement_mode", "not_scopes", "access_control"}

// settings is what an archetype, an extension or an override says about a group's policy assignments and role assignments.
type settings struct {
	at          Place
	rank        rank
	assignments []assignmentSetting
	access      []access
}

// rank is shared by one library's extensions of one archetype, none of which may win over another. Other settings have none.
type rank struct {
	library   int
	archetype string
}

// assignmentSetting sets one thing on an assignment: its parameters, its enforcement or its excluded scopes.
type assignmentSetting struct {
	assignment string
	at         Place
	parameters []parameter
	enforce    *bool
	notScopes  []document.Node // Nil leaves them alone; empty clears them.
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
	s := settings{at: at}
	for _, entry := range field("parameters").Entries() {
		setting := assignmentSetting{assignment: entry.Key, at: entry.At}
		for _, value := range entry.Entries() {
			if value.IsSet() {
				setting.parameters = append(setting.parameters, newParameter(value.Key, bareValue(value), value.At))
			}
		}
		s.assignments = append(s.assignments, setting)
	}
	for _, entry := range field("enforcement_mode").Entries() {
		if entry.IsSet() {
			s.assignments = append(s.assignments, assignmentSetting{assignment: entry.Key, at: entry.At, enforce: new(decodeEnforcement(entry))})
		}
	}
	for _, entry := range field("not_scopes").Entries() {
		if entry.IsSet() {
			s.assignments = append(s.assignments, assignmentSetting{assignment: entry.Key, at: entry.At, notScopes: entry.Items()})
		}
	}
	for _, entry := range field("access_control").Entries() {
		if entry.IsSet() {
			s.access = append(s.access, access{role: entry.Key, principals: entry.Items(), at: entry.At})
		}
	}
	return s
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

// values lists everything that is set, as JSON by path, so that two files can be checked for disagreement.
func (s settings) values() map[string]string {
	values := map[string]string{}
	join := func(items []document.Node) string {
		var encoded []string
		for _, item := range items {
			encoded = append(encoded, document.Encode(item.Value))
		}
		return strings.Join(encoded, ",")
	}
	for _, setting := range s.assignments {
		for _, p := range setting.parameters {
			values[fold("parameters."+setting.assignment+"."+p.name)] = p.json
		}
		if setting.enforce != nil {
			values[fold("enforcement_mode."+setting.assignment)] = document.Encode(*setting.enforce)
		}
		if setting.notScopes != nil {
			values[fold("not_scopes."+setting.assignment)] = join(setting.notScopes)
		}
	}
	for _, a := range s.access {
		values[fold("access_control."+a.role)] = join(a.principals)
	}
	return values
}
