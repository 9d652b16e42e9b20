package policy

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

const referenceIDKey = "policyDefinitionReferenceId"

// completeReferences checks a set's references and groups, and fills in reference IDs and versions.
func (c *call) completeReferences(d *draft) *arm.Reply {
	references, groups := d.properties.Children("policyDefinitions"), d.properties.Children("policyDefinitionGroups")
	switch {
	case len(references) == 0:
		return d.invalid("create request is invalid. At least one policy definition must be referenced.")
	case len(references) > 1000:
		return d.invalid("request is invalid. It has '%d' references, and the limit is '1000'.", len(references))
	case slices.ContainsFunc(groups, func(g rawjson.Object) bool {
		return g.Has("additionalMetadataId") && g.Text("additionalMetadataId") == ""
	}):
		return d.invalid("request is invalid. A group's additionalMetadataId must not be empty.")
	}
	if refusal := c.checkReferenceScopes(d, references); refusal != nil {
		return refusal
	}
	groupNames, declared := lists.Map(groups, func(g rawjson.Object) string { return g.Text("name") }), declaredIn(d.properties)
	taken := map[string]bool{}
	for i, reference := range references {
		reference, refusal := c.completeReference(d, reference, declared, groupNames)
		if refusal != nil {
			return refusal
		}
		id := cmp.Or(reference.Text(referenceIDKey), c.generateReferenceID(reference, taken))
		references[i] = reference.With(referenceIDKey, id).Arranged(referenceIDKey, "policyDefinitionId", "definitionVersion", "parameters", "groupNames")
		if c.Behaviour.ReferenceIDsIgnoreCase {
			id = arm.Fold(id)
		}
		if taken[id] {
			return d.invalid("request is invalid. The reference ID '%s' is used more than once.", reference.Text(referenceIDKey))
		}
		taken[id] = true
	}
	d.properties = d.properties.With("policyDefinitions", references)
	if c.Behaviour.StoreEmptyPolicyFields {
		d.properties = d.properties.WithDefault("policyDefinitionGroups", []rawjson.Object{})
	}
	given := lists.Map(references, func(reference rawjson.Object) json.RawMessage { return reference.Get("parameters") })
	return c.checkParameterUse(d, parametersUsedIn(given...), "referenced policy definitions", "used")
}

// inPolicyScope reports whether a definition at a scope may be used at the request's, as far as the token knows.
func (c *call) inPolicyScope(at arm.Scope) bool {
	return slices.Contains(arm.Lineage(c.Scope, c.CachedParent), at.Key)
}

func (c *call) checkReferenceScopes(d *draft, references []rawjson.Object) *arm.Reply {
	var outside []string
	for _, reference := range references {
		if kind, at, name := parsePolicyID(reference.Text("policyDefinitionId")); kind == definitionKind && !c.inPolicyScope(at) {
			outside = append(outside, name)
		}
	}
	if outside == nil {
		return nil
	}
	return d.invalid("request is invalid. Policy definitions should be specified only at or above the policy set definition's scope. The following policy definitions are invalid: '%s'.",
		strings.Join(outside, ","))
}

func (c *call) completeReference(d *draft, reference rawjson.Object, declared []parameter, groups []string) (rawjson.Object, *arm.Reply) {
	if kind, _, _ := parsePolicyID(reference.Text("policyDefinitionId")); kind != definitionKind {
		return nil, d.invalid("request is invalid. Referenced policy definitions must be of type '%s'.", definitionKind.resourceType())
	}
	if unknown := lists.MissingFrom(groups, reference.Texts("groupNames")); unknown != nil {
		return nil, d.invalid("request is invalid. The group '%s' is not defined in policyDefinitionGroups.", unknown[0])
	}
	reference, target, refusal := c.resolveReference(d, reference)
	if refusal != nil {
		return nil, refusal
	}
	if target != nil {
		for _, given := range reference.Child("parameters") {
			passed := findParameter(declared, passedParameter(rawjson.Decoded[rawjson.Object](given.Value).Get("value")))
			if passed.defaultValue != nil && !findParameter(target.parameters(), given.Name).allows(passed.defaultValue) {
				return nil, arm.Invalid("InvalidPolicyParameters",
					"The policy set '%s' could not be parameterized because the default value of a policy set parameter referenced by policy definition %s was not valid for that policy definition.",
					d.name, target.name)
			}
		}
	}
	if c.Behaviour.StoreEmptyPolicyFields {
		reference = reference.WithDefault("parameters", rawjson.Object{}).WithDefault("groupNames", []string{})
	}
	return reference, nil
}

// resolveReference checks what a policy definition reference or an assignment refers to and passes, and fills in its
// version. The target is nil for a version of a built-in whose content is not known.
func (c *call) resolveReference(d *draft, reference rawjson.Object) (completed rawjson.Object, target *policy, refusal *arm.Reply) {
	id := reference.Text("policyDefinitionId")
	kind, at, _ := parsePolicyID(id)
	if kind != definitionKind && kind != setKind {
		return nil, nil, d.invalid("request is invalid. '%s' is not the ID of a policy definition or set.", id)
	}
	if !c.inPolicyScope(at) {
		return nil, nil, arm.Invalid("InvalidCreatePolicyAssignmentRequest",
			"The policy definition specified in policy assignment '%s' is out of scope. Policy definitions should be specified only at or above the policy assignment scope. If the management groups hierarchy changed recently or if assigning a management group policy to new subscription, please allow up to 30 minutes for the hierarchy changes to apply and try again.",
			d.name)
	}
	current := c.findPolicy(id)
	if current == nil {
		return nil, nil, arm.Invalid(kind.code+"NotFound", "The %s '%s' request is invalid. The %s '%s' could not be found.", d.kind.noun, d.name, kind.noun, id)
	}
	omitted := !reference.Has("definitionVersion")
	reference = reference.Without("latestDefinitionVersion", "effectiveDefinitionVersion").WithDefault("definitionVersion", c.defaultVersionPattern(current))
	pattern := reference.Text("definitionVersion")
	if !versionPattern.MatchString(arm.Fold(pattern)) {
		return nil, nil, d.invalid("request is invalid. There is no version '%s'. Version references have the form '{major}.{minor|*}[.*][-preview]'.", pattern)
	}
	version, target := current.selectVersion(pattern)
	if version == "" && (omitted || d.holds(id, pattern)) {
		version, target = current.selectVersion(pattern + previewSuffix) // Azure cannot well refuse its own stamp.
	}
	if version == "" {
		return nil, nil, d.invalid("request is invalid. The %s '%s' has no version '%s'.", kind.noun, current.name, pattern)
	}
	if target != nil {
		refusal = checkParameterValues(d, reference.Child("parameters"), target)
	}
	return reference, target, refusal
}

// generateReferenceID gives a decimal number that is often past the range of an int64, as Azure's are.
func (c *call) generateReferenceID(reference rawjson.Object, taken map[string]bool) string {
	content := arm.Fold(reference.Text("policyDefinitionId")) + reference.Text("definitionVersion") + string(rawjson.Encode(rawjson.Decoded[any](reference.Get("parameters"))))
	if c.Behaviour.RandomReferenceIDs {
		content = uuid.NewString()
	}
	for hash := fnv.New64a(); ; {
		hash.Write([]byte(content))
		if id := strconv.FormatUint(hash.Sum64(), 10); !taken[id] {
			return id
		}
	}
}
