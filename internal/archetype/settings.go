package archetype

import (
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

const (
	enforced    = "Default"
	notEnforced = "DoNotEnforce"
)

var settingKeys = []string{"parameters", "enforcement_mode", "not_scopes", "access_control"}

// settings is what an archetype, an extension or an override says about a group's assignments and grants.
type settings struct {
	at          Place
	rank        rank
	assignments []assignmentSetting
	access      []access
}

// rank is shared by one library's extensions of one archetype, none of which may win over another. Other settings have none.
type rank struct {
	library   *library
	archetype string
}

// assignmentSetting sets one thing on an assignment: its parameters, its enforcement or its excluded scopes.
type assignmentSetting struct {
	assignment string
	at         Place
	parameters []parameter
	enforce    *bool
	notScopes  []node // Nil leaves them alone; empty clears them.
}

// access is the complete list of principals that hold a role on a group.
type access struct {
	role       string
	principals []node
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
	text := encode(value)
	return parameter{name: name, key: fold(name), quoted: encode(name), value: policyjson.FromNative(value), json: text, at: at, source: at.String(), placeholder: holdsPlaceholder(text)}
}

// bareValue reads a parameter's value, also as the alz provider takes it: jsonencode({ value = ... }).
func bareValue(n node) any {
	wrapped := func(value any) any {
		if object, _ := value.(map[string]any); len(object) == 1 {
			return object["value"]
		}
		return nil
	}
	if text, ok := n.value.(string); ok && strings.Contains(text, `"value"`) {
		parsed, _ := parseJSON([]byte(text)) // Text that is not JSON is just text.
		if value := wrapped(parsed); value != nil {
			return value
		}
	}
	if wrapped(n.value) != nil {
		n.warnf(`The parameter gets an object with the one key "value", since a value is written bare here. If that is meant, write jsonencode({ value = { value = ... } }).`)
	}
	return n.value
}

func (s settings) isEmpty() bool { return len(s.assignments) == 0 && len(s.access) == 0 }

// decodeSettings reads the keys in settingKeys. As in Terraform, null means not set.
func decodeSettings(at Place, field func(string) node) settings {
	s := settings{at: at}
	for _, entry := range field("parameters").entries() {
		setting := assignmentSetting{assignment: entry.key, at: entry.at}
		for _, value := range entry.entries() {
			if value.isSet() {
				setting.parameters = append(setting.parameters, newParameter(value.key, bareValue(value), value.at))
			}
		}
		s.assignments = append(s.assignments, setting)
	}
	for _, entry := range field("enforcement_mode").entries() {
		if entry.isSet() {
			s.assignments = append(s.assignments, assignmentSetting{assignment: entry.key, at: entry.at, enforce: new(decodeEnforcement(entry))})
		}
	}
	for _, entry := range field("not_scopes").entries() {
		if entry.isSet() {
			s.assignments = append(s.assignments, assignmentSetting{assignment: entry.key, at: entry.at, notScopes: entry.items()})
		}
	}
	for _, entry := range field("access_control").entries() {
		if entry.isSet() {
			s.access = append(s.access, access{role: entry.key, principals: entry.items(), at: entry.at})
		}
	}
	return s
}

// decodeEnforcement reads CAF's boolean, or Azure's word for it.
func decodeEnforcement(n node) bool {
	if _, isText := n.value.(string); isText {
		choice := n.oneOf("true", "false", enforced, notEnforced)
		if n.value == "" {
			n.errorf("Expected true or false, found empty text.")
		}
		return choice == "true" || choice == enforced
	}
	return n.boolean()
}

// values lists everything that is set, as text by path, so that two files can be checked for disagreement.
func (s settings) values() map[string]string {
	values := map[string]string{}
	join := func(items []node) string {
		var texts []string
		for _, item := range items {
			texts = append(texts, encode(item.value))
		}
		return strings.Join(texts, ",")
	}
	for _, setting := range s.assignments {
		for _, p := range setting.parameters {
			values[fold("parameters."+setting.assignment+"."+p.name)] = p.json
		}
		if setting.enforce != nil {
			values[fold("enforcement_mode."+setting.assignment)] = encode(*setting.enforce)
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
