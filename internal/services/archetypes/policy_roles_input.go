package archetypes

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/azscope/terraform-provider-azscope/internal/archetype"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/policyroles"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// The arguments are JSON because SDKv2 has no map of objects.
const (
	assignmentsArgument = "policy_assignments"
	definitionsArgument = "policy_definitions"
	setsArgument        = "policy_set_definitions"
)

// readRoleInputs returns the assignments by key, and the given definitions and sets by ID.
func readRoleInputs(d *schema.ResourceData) (map[string]policyroles.Assignment, map[string]*policyroles.Policy, diag.Diagnostics) {
	assignments, given := map[string]policyroles.Assignment{}, map[string]*policyroles.Policy{}
	give := func(header archetype.PolicyHeader, kind policies.Kind, policy *policyroles.Policy) error {
		id, err := policies.ParseID(header.ID, kind)
		if err == nil && given[id.Key()] != nil {
			err = fmt.Errorf("%s is given twice", id)
		}
		declarations, declarationsErr := policyjson.Declarations.Parse(header.Parameters)
		policy.Declarations = declarations
		if err == nil {
			given[id.Key()] = policy
		}
		return errors.Join(in("id", err), in("parameters", declarationsErr))
	}
	diagnostics := slices.Concat(
		eachEntry(d, assignmentsArgument, func(key string, a archetype.PolicyAssignment) (err error) {
			if a.Identity == nil || len(a.Identity) > 0 {
				assignments[key], err = parseAssignment(a)
			}
			return err
		}),
		eachEntry(d, definitionsArgument, func(_ string, definition archetype.PolicyDefinition) error {
			rule, err := policyjson.Rule.Parse(definition.PolicyRule)
			if err == nil && !rule.Has("then") {
				err = errors.New(`a rule needs "if" and "then" at its top`)
			}
			return errors.Join(in("policy_rule", err), give(definition.PolicyHeader, policies.Definition, &policyroles.Policy{Rule: rule}))
		}),
		eachEntry(d, setsArgument, func(_ string, set archetype.PolicySetDefinition) error {
			references, err := policyjson.ParseReferences(set.Members)
			if err == nil && len(references) == 0 {
				err = errors.New("a set needs at least one policy definition reference")
			}
			return errors.Join(in("policy_definitions", err), give(set.PolicyHeader, policies.Set, &policyroles.Policy{References: references}))
		}),
	)
	return assignments, given, diagnostics
}

func parseAssignment(a archetype.PolicyAssignment) (policyroles.Assignment, error) {
	scope, scopeErr := policies.ParseScope(a.Scope)
	id, idErr := policies.ParseID(a.PolicyDefinitionID, policies.Definition, policies.Set)
	values, valuesErr := policyjson.ParameterValues.Parse(a.Parameters)
	var versionErr error
	if a.DefinitionVersion != "" {
		versionErr = policyjson.CheckVersion(a.DefinitionVersion)
	}
	return policyroles.Assignment{Policy: policyroles.Reference{ID: id.String(), Version: a.DefinitionVersion}, Scope: scope.String(), ParameterValues: values},
		errors.Join(in("scope", scopeErr), in("policy_definition_id", idErr), in("definition_version", versionErr), in("parameters", valuesErr))
}

// in names the attribute that an error, if any, is about.
func in(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// eachEntry hands over each entry of an argument that holds a JSON map, and reports all those at fault.
func eachEntry[T any](d *schema.ResourceData, argument string, use func(key string, entry T) error) (diagnostics diag.Diagnostics) {
	refuse := func(place, detail string) {
		diagnostics = append(diagnostics, diag.Diagnostic{Severity: diag.Error, Summary: "Cannot use " + place, Detail: detail, AttributePath: cty.GetAttrPath(argument)})
	}
	var entries map[string]json.RawMessage
	if text := attribute.String(d, argument); text != "" && json.Unmarshal([]byte(text), &entries) != nil {
		refuse(argument, "Expected jsonencode of a map, such as the "+argument+" of azscope_archetypes.")
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		entry, err := decodeEntry[T](entries[key])
		if err == nil {
			err = use(key, entry)
		}
		if err != nil {
			refuse(argument+": "+key, err.Error())
		}
	}
	return diagnostics
}

// decodeEntry refuses an attribute that the resolver's output would not have.
func decodeEntry[T any](text json.RawMessage) (entry T, err error) {
	var attributes map[string]json.RawMessage
	if json.Unmarshal(text, &attributes) != nil {
		return entry, errors.New("expected an object")
	}
	known := slices.Sorted(maps.Keys(fieldsOf(reflect.TypeFor[T]())))
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		if !slices.Contains(known, name) {
			return entry, fmt.Errorf("%q is not a known attribute.%s", name, suggest.Hint(name, known))
		}
	}
	err = json.Unmarshal(text, &entry)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s cannot be a JSON %s: give it as the resource takes it, with jsonencode where that is JSON", mismatch.Field, mismatch.Value)
	}
	return entry, err
}
