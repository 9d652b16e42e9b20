package armsim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

var assignmentOrder = []string{
	"displayName", "policyDefinitionId", "definitionVersion", "scope", "notScopes", "parameters", "description", "metadata",
	"enforcementMode", "nonComplianceMessages", "resourceSelectors", "overrides", "instanceId",
}

func (c *call) putAssignment() *reply {
	d, refusal := c.newDraft(assignmentKind)
	if refusal != nil {
		return refusal
	}
	return c.saveAssignment(d, http.StatusCreated)
}

func (c *call) patchAssignment() *reply {
	d, refusal := c.newDraft(assignmentKind)
	if refusal != nil {
		return refusal
	}
	if d.existing == nil {
		return assignmentKind.notFound(d.name)
	}
	if others := d.properties.without("overrides", "resourceSelectors"); len(others) > 0 {
		return undecodable("Could not find member '" + others[0].name + "' on object of type 'PolicyAssignmentUpdateProperties'")
	}
	d.keepOmitted(d.existing.properties().names()...)
	d.document = d.document.withDefault("location", d.existing.document().get("location"))
	return c.saveAssignment(d, http.StatusOK)
}

func (c *call) saveAssignment(d *draft, status int) *reply {
	d.properties = d.properties.without("instanceId")
	d.keepOmitted("enforcementMode", "instanceId") // A PUT is not a full replacement.
	if c.behaviour.UpdateKeepsOmitted {
		d.keepOmitted("definitionVersion", "notScopes", "overrides", "resourceSelectors", "parameters", "nonComplianceMessages", "metadata")
	}
	d.properties = d.properties.withDefault("enforcementMode", "Default").withDefault("instanceId", uuid.NewString())
	if c.behaviour.StoreEmptyPolicyFields {
		d.properties = d.properties.withDefault("parameters", object{}).withDefault("notScopes", []string{}).withDefault("nonComplianceMessages", []object{})
	}
	if refusal := firstRefusal(d, c.checkPolicyName, checkPolicyTexts, c.checkAssignmentForm, c.completeIdentity, c.completeLocation,
		c.completeTarget, c.checkPolicyQuota); refusal != nil {
		return refusal
	}
	d.document = d.document.without(d.document.without("identity", "location").names()...)
	p := c.stamped(d, assignmentOrder...)
	c.replaceIdentity(d.existing, p)
	c.policies[assignmentKind].put(p, c)
	return respond(status, c.renderPolicy(p))
}

func (c *call) checkAssignmentForm(d *draft) *reply {
	if mode := d.properties.text("enforcementMode"); !containsFold([]string{"Default", "DoNotEnforce", "Enroll"}, mode) {
		return undecodable("Error converting value \"" + mode + "\" to type 'EnforcementMode'")
	}
	if excluded := d.properties.texts("notScopes"); len(excluded) > 400 {
		return d.invalid("request is invalid. It has '%d' notScopes, and the limit is '400'.", len(excluded))
	}
	if id := d.properties.text("policyDefinitionId"); d.existing != nil && userOf(id) != userOf(d.existing.uses[0]) {
		return c.guessed(http.StatusBadRequest, "InvalidPolicyDefinitionIdUpdate",
			"The policy assignment '%s' create request is invalid. Cannot update existing assignment's policy definition '%s' with new policy definition '%s'.",
			d.name, d.existing.uses[0], id)
	}
	return nil
}

func (c *call) completeIdentity(d *draft) *reply {
	var stored object
	if d.existing != nil {
		stored = d.existing.document().child("identity")
	}
	sent := d.document.child("identity")
	d.document = d.document.without("identity")
	identity, keys := stored, sent.child("userAssignedIdentities").names()
	switch kind := fold(sent.text("type")); {
	case sent == nil:
	case kind == "none":
		identity = nil
	case kind == "systemassigned" && len(keys) == 0:
		principal := cmp.Or(stored.text("principalId"), c.seeded.principalID, uuid.NewString())
		identity = object{}.with("principalId", principal).with("tenantId", TenantID).with("type", "SystemAssigned")
	case kind == "userassigned" && len(keys) == 1:
		if refusal := c.requireAssignable(parseScope(keys[0])); refusal != nil {
			return refusal
		}
		derived := func(what string) string { return uuid.NewSHA1(uuid.NameSpaceURL, []byte(what+fold(keys[0]))).String() }
		ids := object{}.with("principalId", derived("principal")).with("clientId", derived("client"))
		identity = object{}.with("type", "UserAssigned").with("userAssignedIdentities", object{}.with(keys[0], ids))
	default:
		return d.invalid("request is invalid. An assignment has at most one identity, either SystemAssigned or UserAssigned.")
	}
	if identity != nil {
		d.document = d.document.with("identity", identity)
	}
	return nil
}

const assignIdentity = "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action"

// requireAssignable judges an identity in a subscription that the tenant lacks at the assignment's own scope, so that
// a library's placeholder IDs can be applied.
func (c *call) requireAssignable(identity scope) *reply {
	judged := identity
	if c.subscriptions.get(identity.subscription) == nil {
		judged = c.scope
	}
	if !c.may(assignIdentity, judged) {
		return c.linkForbidden(assignmentKind.resourceType()+"/write", assignIdentity, identity)
	}
	return nil
}

// replaceIdentity keeps the directory in step with an assignment's identity.
func (c *call) replaceIdentity(before, after *policy) {
	identity := after.document().child("identity")
	principal := identity.text("principalId")
	if before != nil {
		if old := before.document().child("identity").text("principalId"); old != principal {
			delete(c.principals, old)
		}
	}
	if _, known := c.principals[principal]; principal != "" && !known {
		c.principals[principal] = Principal{ID: principal, Type: ServicePrincipal}
		c.denials[principal] = c.now.Add(c.behaviour.NewIdentityLag)
	}
	for _, f := range identity.child("userAssignedIdentities") {
		id := decoded[object](f.value).text("principalId")
		c.principals[id] = Principal{ID: id, Type: ServicePrincipal}
	}
}

func (c *call) completeLocation(d *draft) *reply {
	short := func(location string) string { return fold(strings.ReplaceAll(location, " ", "")) }
	location := d.document.text("location")
	if d.existing != nil {
		if stored := d.existing.document().text("location"); stored != "" && short(stored) != short(location) {
			return c.guessed(http.StatusBadRequest, "InvalidLocationUpdate", "The existing assignment location cannot be changed from '%s' to '%s'.", stored, location)
		}
	}
	switch {
	case location == "" && d.document.has("identity"):
		return invalid("LocationNotSpecified", "The policy assignment '%s' request is invalid. A location is required with an identity.", d.name)
	case location == "":
		d.document = d.document.without("location")
	case c.behaviour.RecasePolicyValues:
		d.document = d.document.with("location", short(location))
	}
	return nil
}

func (c *call) completeTarget(d *draft) *reply {
	properties, target, refusal := c.resolveReference(d, d.properties)
	if d.properties = properties; refusal != nil || target == nil {
		return refusal
	}
	values := boundValues(target, properties.child("parameters"), nil)
	members := target.properties().children("policyDefinitions")
	references := mapped(members, func(member object) string { return member.text(referenceIDKey) })
	for _, message := range properties.children("nonComplianceMessages") {
		if id := message.text(referenceIDKey); id != "" && !containsFold(references, id) {
			return d.invalid("request is invalid. The non-compliance message names the reference ID '%s', which '%s' does not have.", id, target.name)
		}
	}
	if d.document.has("identity") {
		return nil
	}
	if target.kind == definitionKind {
		return c.checkNeedsNoIdentity(d, "", target, values)
	}
	for i, member := range members {
		if definition := c.findPolicy(member.text("policyDefinitionId")); definition != nil {
			if refusal := c.checkNeedsNoIdentity(d, references[i], definition, boundValues(definition, member.child("parameters"), values)); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// boundValues gives each of a target's parameters its value, by folded name. An argument may pass on an outer one.
func boundValues(target *policy, arguments object, outer map[string]json.RawMessage) map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	for _, p := range target.parameters() {
		value := arguments.child(p.name).get("value")
		if name := passedParameter(value); name != "" {
			value = outer[fold(name)]
		} else if value == nil {
			value = p.defaultValue
		}
		values[fold(p.name)] = value
	}
	return values
}

func (c *call) checkNeedsNoIdentity(d *draft, referenceID string, definition *policy, values map[string]json.RawMessage) *reply {
	value := definition.properties().child("policyRule").child("then").get("effect")
	if name := passedParameter(value); name != "" {
		value = values[fold(name)]
	}
	for _, override := range d.properties.children("overrides") {
		if strings.EqualFold(override.text("kind"), "policyEffect") && selects(override.children("selectors"), referenceID) {
			value = override.get("value")
		}
	}
	effect := respelled(decoded[string](value), "Modify", "DeployIfNotExists")
	if effect != "Modify" && effect != "DeployIfNotExists" {
		return nil
	}
	return c.guessed(http.StatusBadRequest, "ResourceIdentityRequired",
		"The policy assignment '%s' request is invalid. Policy assignments must include a 'managed identity' when assigning '%s' policy definitions.", d.name, effect)
}

// selects reports whether an override applies to a member everywhere.
func selects(selectors []object, referenceID string) bool {
	return !slices.ContainsFunc(selectors, func(selector object) bool {
		in, notIn := selector.texts("in"), selector.texts("notIn")
		return !strings.EqualFold(selector.text("kind"), referenceIDKey) || len(in) > 0 && !containsFold(in, referenceID) || containsFold(notIn, referenceID)
	})
}
