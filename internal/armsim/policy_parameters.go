package armsim

import (
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

var (
	parameterKeys  = []string{"type", "metadata", "allowedValues", "defaultValue", "schema"}
	parameterTypes = []string{"String", "Array", "Object", "Boolean", "Integer", "Float", "DateTime"}
	parameterCall  = regexp.MustCompile(`(?i)\bparameters\s*\(\s*'([^']*)'\s*\)`)
)

// parameter is one that a definition or set declares.
type parameter struct {
	name, kind   string
	defaultValue json.RawMessage // nil if it has none
	allowed      []json.RawMessage
}

func declaredIn(properties object) []parameter {
	return mapped(properties.child("parameters"), func(f field) parameter {
		o := decoded[object](f.value)
		return parameter{f.name, o.text("type"), o.get("defaultValue"), decoded[[]json.RawMessage](o.get("allowedValues"))}
	})
}

func parameterNames(parameters []parameter) []string {
	return mapped(parameters, func(p parameter) string { return p.name })
}

// findParameter gives the zero parameter if there is none of that name.
func findParameter(parameters []parameter, name string) parameter {
	if i := slices.IndexFunc(parameters, func(p parameter) bool { return strings.EqualFold(p.name, name) }); i >= 0 {
		return parameters[i]
	}
	return parameter{}
}

// allows matches with case. An array passes if it is allowed as a whole, or if each of its items is.
func (p parameter) allows(value json.RawMessage) bool {
	listed := func(value json.RawMessage) bool {
		return slices.ContainsFunc(p.allowed, func(allowed json.RawMessage) bool {
			return string(allowed) == string(value) || reflect.DeepEqual(decoded[any](allowed), decoded[any](value))
		})
	}
	if len(p.allowed) == 0 || listed(value) {
		return true
	}
	items := decoded[[]json.RawMessage](value)
	return items != nil && len(filter(items, listed)) == len(items)
}

func isExpression(text string) bool {
	return strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "[[") && strings.HasSuffix(text, "]")
}

// passedParameter is the name in a value that is exactly [parameters('name')], and otherwise empty.
func passedParameter(value json.RawMessage) string {
	text := decoded[string](value)
	if match := parameterCall.FindStringSubmatch(text); match != nil && text == "["+match[0]+"]" {
		return match[1]
	}
	return ""
}

// parametersUsedIn lists the parameters that expressions name. A deployment's template has its own, so it is skipped.
func parametersUsedIn(documents ...json.RawMessage) []string {
	var names []string
	var walk func(value any, path string)
	walk = func(value any, path string) {
		switch value := value.(type) {
		case string:
			if isExpression(value) {
				names = append(names, mapped(parameterCall.FindAllStringSubmatch(value, -1), func(match []string) string { return match[1] })...)
			}
		case []any:
			for _, item := range value {
				walk(item, path)
			}
		case map[string]any:
			for key, item := range value {
				if below := path + "/" + fold(key); below != "/details/deployment/properties/template" {
					walk(key, below)
					walk(item, below)
				}
			}
		}
	}
	for _, document := range documents {
		walk(decoded[any](document), "")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// completeParameters checks the declarations, and puts their keys in Azure's order.
func (c *call) completeParameters(d *draft) *reply {
	declarations, limit := d.properties.child("parameters"), 20
	if d.kind == setKind {
		limit = 400
	}
	if len(declarations) > limit {
		return d.invalid("request is invalid. It has '%d' parameters, and the limit is '%d'.", len(declarations), limit)
	}
	for i, f := range declarations {
		o := decoded[object](f.value)
		if unknown := o.without(parameterKeys...); len(unknown) > 0 {
			return undecodable("Could not find member '" + unknown[0].name + "' on object of type 'PolicyParameterDefinition'")
		}
		if !containsFold(parameterTypes, o.text("type")) {
			return invalid("InvalidPolicyParameterType", "The type '%s' of the policy parameter '%s' is not supported.", o.text("type"), f.name)
		}
		if c.behaviour.RecasePolicyValues {
			o = o.with("type", respelled(o.text("type"), parameterTypes...))
		}
		if metadata := o.child("metadata"); metadata != nil && c.behaviour.DropExtraParameterMetadata {
			o = o.with("metadata", metadata.without(metadata.without("displayName", "description", "strongType", "assignPermissions").names()...))
		}
		slices.SortStableFunc(o, func(a, b field) int {
			return slices.Index(parameterKeys, respelled(a.name, parameterKeys...)) - slices.Index(parameterKeys, respelled(b.name, parameterKeys...))
		})
		declarations[i].value = encode(o)
	}
	if declarations != nil {
		d.properties = d.properties.with("parameters", declarations)
	}
	return nil
}

// checkParameterUse refuses a parameter that is used but not declared, or declared but not used.
func (c *call) checkParameterUse(d *draft, used []string, where, remedy string) *reply {
	declared, subject := d.properties.child("parameters").names(), "policy "+d.name
	if d.kind == setKind {
		subject = "policy set '" + d.name + "'"
	}
	if undeclared := missingFrom(declared, used); undeclared != nil {
		return c.guessed(http.StatusBadRequest, "InvalidPolicyParameters", "The policy '%s' has undefined parameter '%s' which is used in %s.", d.name, undeclared[0], where)
	}
	// No parameter can be removed, so an update has to leave behind the one whose last use it drops.
	mayStay := d.existing != nil && (d.kind == setKind || c.behaviour.DefinitionMayKeepUnusedParameters)
	if unused := missingFrom(used, declared); unused != nil && !mayStay {
		return invalid("UnusedPolicyParameters",
			"The %s has defined parameters '%s' which are not used in %s. Please either remove these parameters from the definition or ensure that they are %s.",
			subject, strings.Join(unused, ","), where, remedy)
	}
	return nil
}

func (c *call) checkParameterUpdate(d *draft) *reply {
	if d.existing == nil {
		return nil
	}
	code, noun := "InvalidPolicyParameterUpdate", "policy"
	if d.kind == setKind {
		code, noun = "InvalidPolicySetParameterUpdate", "policy set"
	}
	before, after := d.existing.parameters(), declaredIn(d.properties)
	if len(after) < len(before) {
		return invalid(code,
			"The existing policy has '%d' parameter(s) which is greater than the count of parameter(s) '%d' in the policy being added. Policy parameters cannot be removed during policy update.",
			len(before), len(after))
	}
	renamed := filter(before, func(old parameter) bool {
		now := findParameter(after, old.name)
		return now.name == "" || now.name != old.name && c.behaviour.ParameterCaseFixed
	})
	if renamed != nil {
		return invalid(code, "The existing %s parameter(s) '%s' were not found in the %[1]s being updated. The parameter names can not be changed.",
			noun, strings.Join(parameterNames(renamed), ","))
	}
	required := filter(after, func(p parameter) bool { return p.defaultValue == nil && findParameter(before, p.name).name == "" })
	if required != nil && (!c.behaviour.UnassignedMayGainParameters || len(c.usersOf(d.existing)) > 0) {
		return invalid(code,
			"The policy contains new parameter(s) '%s' which are not present in the existing policy and have no default value. New parameters may be added to a policy only if they have a default value.",
			strings.Join(parameterNames(required), ","))
	}
	for _, old := range before {
		now := findParameter(after, old.name)
		if c.behaviour.ParameterTypesFixed && !strings.EqualFold(old.kind, now.kind) {
			return invalid(code, "The type of the parameter '%s' cannot be changed from '%s' to '%s'.", old.name, old.kind, now.kind)
		}
		if c.behaviour.AllowedValuesFixed && len(filter(old.allowed, now.allows)) < len(old.allowed) {
			return invalid(code, "Allowed values cannot be removed from the parameter '%s'.", old.name)
		}
	}
	return nil
}

// checkArguments checks what a set member or an assignment passes to one version of its target.
func checkArguments(d *draft, arguments object, target *policy) *reply {
	declared := target.parameters()
	if unknown := strings.Join(missingFrom(parameterNames(declared), arguments.names()), ","); unknown != "" {
		verb := "has"
		if d.kind == setKind {
			verb = "is attempting to assign"
		}
		return invalid("UndefinedPolicyParameter", "The %s '%s' %s the parameter(s) '%s' which are not defined in the policy definition '%s'.",
			d.kind.noun, d.name, verb, unknown, target.name)
	}
	for _, p := range declared {
		value := arguments.child(p.name).get("value")
		switch {
		case value == nil && p.defaultValue == nil:
			return invalid("MissingPolicyParameter", "The %s '%s' is missing the parameter(s) '%s' as defined in the policy definition '%s'.",
				d.kind.noun, d.name, p.name, target.name)
		case value == nil || p.allows(value) || d.kind == setKind && parametersUsedIn(value) != nil:
		default:
			return invalid("PolicyParameterValueNotAllowed",
				"The value '%s' is not allowed for policy parameter '%s' in policy definition '%s version %s'. The allowed values are '%s'.",
				plain(value), p.name, target.name, target.version, strings.Join(mapped(p.allowed, plain), ", "))
		}
	}
	return nil
}

// plain shows a value in a message.
func plain(value json.RawMessage) string { return strings.Trim(string(value), `"`) }
