package policy

import (
	"encoding/json"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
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

func declaredIn(properties rawjson.Object) []parameter {
	return lists.Map(properties.Child("parameters"), func(f rawjson.Field) parameter {
		o := rawjson.Decoded[rawjson.Object](f.Value)
		return parameter{f.Name, o.Text("type"), o.Get("defaultValue"), rawjson.Decoded[[]json.RawMessage](o.Get("allowedValues"))}
	})
}

func parameterNames(parameters []parameter) []string {
	return lists.Map(parameters, func(p parameter) string { return p.name })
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
			return string(allowed) == string(value) || reflect.DeepEqual(rawjson.Decoded[any](allowed), rawjson.Decoded[any](value))
		})
	}
	if len(p.allowed) == 0 || listed(value) {
		return true
	}
	items := rawjson.Decoded[[]json.RawMessage](value)
	return items != nil && len(lists.Filter(items, listed)) == len(items)
}

func isExpression(text string) bool {
	return strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "[[") && strings.HasSuffix(text, "]")
}

// passedParameter is the name in a value that is exactly [parameters('name')], and otherwise empty.
func passedParameter(value json.RawMessage) string {
	text := rawjson.Decoded[string](value)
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
				names = append(names, lists.Map(parameterCall.FindAllStringSubmatch(value, -1), func(match []string) string { return match[1] })...)
			}
		case []any:
			for _, item := range value {
				walk(item, path)
			}
		case map[string]any:
			for key, item := range value {
				if below := path + "/" + arm.Fold(key); below != "/details/deployment/properties/template" {
					walk(key, below)
					walk(item, below)
				}
			}
		}
	}
	for _, document := range documents {
		walk(rawjson.Decoded[any](document), "")
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// completeParameters checks the declarations, and puts their keys in Azure's order.
func (c *call) completeParameters(d *draft) *arm.Reply {
	declarations, limit := d.properties.Child("parameters"), 20
	if d.kind == setKind {
		limit = 400
	}
	if len(declarations) > limit {
		return d.invalid("request is invalid. It has '%d' parameters, and the limit is '%d'.", len(declarations), limit)
	}
	for i, f := range declarations {
		o := rawjson.Decoded[rawjson.Object](f.Value)
		if unknown := o.Without(parameterKeys...); len(unknown) > 0 {
			return arm.Undecodable("Could not find member '" + unknown[0].Name + "' on object of type 'PolicyParameterDefinition'")
		}
		if !lists.ContainsFold(parameterTypes, o.Text("type")) {
			return arm.Invalid("InvalidPolicyParameterType", "The type '%s' of the policy parameter '%s' is not supported.", o.Text("type"), f.Name)
		}
		if c.Behaviour.RecasePolicyValues {
			o = o.With("type", lists.Respelled(o.Text("type"), parameterTypes...))
		}
		if metadata := o.Child("metadata"); metadata != nil && c.Behaviour.DropExtraParameterMetadata {
			o = o.With("metadata", metadata.Without(metadata.Without("displayName", "description", "strongType", "assignPermissions").Names()...))
		}
		slices.SortStableFunc(o, func(a, b rawjson.Field) int {
			return slices.Index(parameterKeys, lists.Respelled(a.Name, parameterKeys...)) - slices.Index(parameterKeys, lists.Respelled(b.Name, parameterKeys...))
		})
		declarations[i].Value = rawjson.Encode(o)
	}
	if declarations != nil {
		d.properties = d.properties.With("parameters", declarations)
	}
	return nil
}

// checkParameterUse refuses a parameter that is used but not declared, or declared but not used.
func (c *call) checkParameterUse(d *draft, used []string, where, remedy string) *arm.Reply {
	declared, subject := d.properties.Child("parameters").Names(), "policy "+d.name
	if d.kind == setKind {
		subject = "policy set '" + d.name + "'"
	}
	if undeclared := lists.MissingFrom(declared, used); undeclared != nil {
		return c.Guessed(http.StatusBadRequest, "InvalidPolicyParameters", "The policy '%s' has undefined parameter '%s' which is used in %s.", d.name, undeclared[0], where)
	}
	// No parameter can be removed, so an update has to leave behind the one whose last use it drops.
	mayStay := d.existing != nil && (d.kind == setKind || c.Behaviour.DefinitionMayKeepUnusedParameters)
	if unused := lists.MissingFrom(used, declared); unused != nil && !mayStay {
		return arm.Invalid("UnusedPolicyParameters",
			"The %s has defined parameters '%s' which are not used in %s. Please either remove these parameters from the definition or ensure that they are %s.",
			subject, strings.Join(unused, ","), where, remedy)
	}
	return nil
}

func (c *call) checkParameterUpdate(d *draft) *arm.Reply {
	if d.existing == nil {
		return nil
	}
	code, noun := "InvalidPolicyParameterUpdate", "policy"
	if d.kind == setKind {
		code, noun = "InvalidPolicySetParameterUpdate", "policy set"
	}
	before, after := d.existing.parameters(), declaredIn(d.properties)
	if len(after) < len(before) {
		return arm.Invalid(code,
			"The existing policy has '%d' parameter(s) which is greater than the count of parameter(s) '%d' in the policy being added. Policy parameters cannot be removed during policy update.",
			len(before), len(after))
	}
	renamed := lists.Filter(before, func(old parameter) bool {
		now := findParameter(after, old.name)
		return now.name == "" || now.name != old.name && c.Behaviour.ParameterCaseFixed
	})
	if renamed != nil {
		return arm.Invalid(code, "The existing %s parameter(s) '%s' were not found in the %[1]s being updated. The parameter names can not be changed.",
			noun, strings.Join(parameterNames(renamed), ","))
	}
	required := lists.Filter(after, func(p parameter) bool { return p.defaultValue == nil && findParameter(before, p.name).name == "" })
	if required != nil && (!c.Behaviour.UnassignedMayGainParameters || len(c.usersOf(d.existing)) > 0) {
		return arm.Invalid(code,
			"The policy contains new parameter(s) '%s' which are not present in the existing policy and have no default value. New parameters may be added to a policy only if they have a default value.",
			strings.Join(parameterNames(required), ","))
	}
	for _, old := range before {
		now := findParameter(after, old.name)
		if c.Behaviour.ParameterTypesFixed && !strings.EqualFold(old.kind, now.kind) {
			return arm.Invalid(code, "The type of the parameter '%s' cannot be changed from '%s' to '%s'.", old.name, old.kind, now.kind)
		}
		if c.Behaviour.AllowedValuesFixed && len(lists.Filter(old.allowed, now.allows)) < len(old.allowed) {
			return arm.Invalid(code, "Allowed values cannot be removed from the parameter '%s'.", old.name)
		}
	}
	return nil
}

// checkParameterValues checks what a policy definition reference or an assignment passes to one version of its target.
func checkParameterValues(d *draft, given rawjson.Object, target *policy) *arm.Reply {
	declared := target.parameters()
	if unknown := strings.Join(lists.MissingFrom(parameterNames(declared), given.Names()), ","); unknown != "" {
		verb := "has"
		if d.kind == setKind {
			verb = "is attempting to assign"
		}
		return arm.Invalid("UndefinedPolicyParameter", "The %s '%s' %s the parameter(s) '%s' which are not defined in the policy definition '%s'.",
			d.kind.noun, d.name, verb, unknown, target.name)
	}
	for _, p := range declared {
		value := given.Child(p.name).Get("value")
		switch {
		case value == nil && p.defaultValue == nil:
			return arm.Invalid("MissingPolicyParameter", "The %s '%s' is missing the parameter(s) '%s' as defined in the policy definition '%s'.",
				d.kind.noun, d.name, p.name, target.name)
		case value == nil || p.allows(value) || d.kind == setKind && parametersUsedIn(value) != nil:
		default:
			return arm.Invalid("PolicyParameterValueNotAllowed",
				"The value '%s' is not allowed for policy parameter '%s' in policy definition '%s version %s'. The allowed values are '%s'.",
				plain(value), p.name, target.name, target.version, strings.Join(lists.Map(p.allowed, plain), ", "))
		}
	}
	return nil
}

// plain shows a value in a message.
func plain(value json.RawMessage) string { return strings.Trim(string(value), `"`) }
