package armsim

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
)

const referenceIDKey = "policyDefinitionReferenceId"

// completeMembers checks a set's references and groups, and fills in reference IDs and versions.
func (c *call) completeMembers(d *draft) *reply {
	members, groups := d.properties.children("policyDefinitions"), d.properties.children("policyDefinitionGroups")
	switch {
	case len(members) == 0:
		return d.invalid("create request is invalid. At least one policy definition must be referenced.")
	case len(members) > 1000:
		return d.invalid("request is invalid. It has '%d' references, and the limit is '1000'.", len(members))
	case slices.ContainsFunc(groups, func(g object) bool { return g.has("additionalMetadataId") && g.text("additionalMetadataId") == "" }):
		return d.invalid("request is invalid. A group's additionalMetadataId must not be empty.")
	}
	if refusal := c.checkReferenceScopes(d, members); refusal != nil {
		return refusal
	}
	groupNames, declared := mapped(groups, func(g object) string { return g.text("name") }), declaredIn(d.properties)
	taken := map[string]bool{}
	for i, member := range members {
		member, refusal := c.completeMember(d, member, declared, groupNames)
		if refusal != nil {
			return refusal
		}
		id := cmp.Or(member.text(referenceIDKey), c.generateReferenceID(member, taken))
		members[i] = member.with(referenceIDKey, id).arranged(referenceIDKey, "policyDefinitionId", "definitionVersion", "parameters", "groupNames")
		if c.behaviour.ReferenceIDsIgnoreCase {
			id = fold(id)
		}
		if taken[id] {
			return d.invalid("request is invalid. The reference ID '%s' is used more than once.", member.text(referenceIDKey))
		}
		taken[id] = true
	}
	d.properties = d.properties.with("policyDefinitions", members)
	if c.behaviour.StoreEmptyPolicyFields {
		d.properties = d.properties.withDefault("policyDefinitionGroups", []object{})
	}
	arguments := mapped(members, func(member object) json.RawMessage { return member.get("parameters") })
	return c.checkParameterUse(d, parametersUsedIn(arguments...), "referenced policy definitions", "used")
}

// inPolicyScope reports whether a definition at a scope may be used at the request's, as far as the token knows.
func (c *call) inPolicyScope(at scope) bool {
	return slices.Contains(lineage(c.scope, c.cachedParent), at.key)
}

func (c *call) checkReferenceScopes(d *draft, references []object) *reply {
	var outside []string
	for _, reference := range references {
		if kind, at, name := parsePolicyID(reference.text("policyDefinitionId")); kind == definitionKind && !c.inPolicyScope(at) {
			outside = append(outside, name)
		}
	}
	if outside == nil {
		return nil
	}
	return d.invalid("request is invalid. Policy definitions should be specified only at or above the policy set definition's scope. The following policy definitions are invalid: '%s'.",
		strings.Join(outside, ","))
}

func (c *call) completeMember(d *draft, member object, declared []parameter, groups []string) (object, *reply) {
	if kind, _, _ := parsePolicyID(member.text("policyDefinitionId")); kind != definitionKind {
		return nil, d.invalid("request is invalid. Referenced policy definitions must be of type '%s'.", definitionKind.resourceType())
	}
	if unknown := missingFrom(groups, member.texts("groupNames")); unknown != nil {
		return nil, d.invalid("request is invalid. The group '%s' is not defined in policyDefinitionGroups.", unknown[0])
	}
	member, target, refusal := c.resolveReference(d, member)
	if refusal != nil {
		return nil, refusal
	}
	if target != nil {
		for _, argument := range member.child("parameters") {
			passed := findParameter(declared, passedParameter(decoded[object](argument.value).get("value")))
			if passed.defaultValue != nil && !findParameter(target.parameters(), argument.name).allows(passed.defaultValue) {
				return nil, invalid("InvalidPolicyParameters",
					"The policy set '%s' could not be parameterized because the default value of a policy set parameter referenced by policy definition %s was not valid for that policy definition.",
					d.name, target.name)
			}
		}
	}
	if c.behaviour.StoreEmptyPolicyFields {
		member = member.withDefault("parameters", object{}).withDefault("groupNames", []string{})
	}
	return member, nil
}

// resolveReference checks what a set member or an assignment refers to and passes, and fills in its version. The target
// is nil for a version of a built-in whose content is not known.
func (c *call) resolveReference(d *draft, reference object) (completed object, target *policy, refusal *reply) {
	id := reference.text("policyDefinitionId")
	kind, at, _ := parsePolicyID(id)
	if kind != definitionKind && kind != setKind {
		return nil, nil, d.invalid("request is invalid. '%s' is not the ID of a policy definition or set.", id)
	}
	if !c.inPolicyScope(at) {
		return nil, nil, invalid("InvalidCreatePolicyAssignmentRequest",
			"The policy definition specified in policy assignment '%s' is out of scope. Policy definitions should be specified only at or above the policy assignment scope. If the management groups hierarchy changed recently or if assigning a management group policy to new subscription, please allow up to 30 minutes for the hierarchy changes to apply and try again.",
			d.name)
	}
	current := c.findPolicy(id)
	if current == nil {
		return nil, nil, invalid(kind.code+"NotFound", "The %s '%s' request is invalid. The %s '%s' could not be found.", d.kind.noun, d.name, kind.noun, id)
	}
	reference = reference.without("latestDefinitionVersion", "effectiveDefinitionVersion").withDefault("definitionVersion", c.defaultPin(current))
	pin := reference.text("definitionVersion")
	version, target := current.pinned(pin)
	if version == "" {
		return nil, nil, d.invalid("request is invalid. The %s '%s' has no version '%s'.", kind.noun, current.name, pin)
	}
	if target != nil {
		refusal = checkArguments(d, reference.child("parameters"), target)
	}
	return reference, target, refusal
}

// generateReferenceID gives a decimal number that is often past the range of an int64, as Azure's are.
func (c *call) generateReferenceID(member object, taken map[string]bool) string {
	content := fold(member.text("policyDefinitionId")) + member.text("definitionVersion") + string(encode(decoded[any](member.get("parameters"))))
	if c.behaviour.RandomReferenceIDs {
		content = uuid.NewString()
	}
	for hash := fnv.New64a(); ; {
		hash.Write([]byte(content))
		if id := strconv.FormatUint(hash.Sum64(), 10); !taken[id] {
			return id
		}
	}
}
