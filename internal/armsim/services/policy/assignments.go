package policy

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

var assignmentOrder = []string{
	"displayName", "policyDefinitionId", "definitionVersion", "scope", "notScopes", "parameters", "description", "metadata",
	"enforcementMode", "nonComplianceMessages", "resourceSelectors", "overrides", "instanceId",
}

func (c *call) putAssignment() *arm.Reply {
	d, refusal := c.newDraft(assignmentKind)
	if refusal != nil {
		return refusal
	}
	return c.saveAssignment(d, http.StatusCreated)
}

func (c *call) patchAssignment() *arm.Reply {
	d, refusal := c.newDraft(assignmentKind)
	if refusal != nil {
		return refusal
	}
	if d.existing == nil {
		return assignmentKind.notFound(d.name)
	}
	if others := d.properties.Without("overrides", "resourceSelectors"); len(others) > 0 {
		return arm.Undecodable("Could not find member '" + others[0].Name + "' on object of type 'PolicyAssignmentUpdateProperties'")
	}
	d.keepOmitted(d.existing.properties().Names()...)
	d.document = d.document.WithDefault("location", d.existing.document().Get("location"))
	return c.saveAssignment(d, http.StatusOK)
}

func (c *call) saveAssignment(d *draft, status int) *arm.Reply {
	d.properties = d.properties.Without("instanceId")
	d.keepOmitted("enforcementMode", "instanceId") // A PUT is not a full replacement.
	if c.Behaviour.UpdateKeepsOmitted {
		d.keepOmitted("definitionVersion", "notScopes", "overrides", "resourceSelectors", "parameters", "nonComplianceMessages", "metadata")
	}
	d.properties = d.properties.WithDefault("enforcementMode", "Default").WithDefault("instanceId", uuid.NewString())
	if c.Behaviour.StoreEmptyPolicyFields {
		d.properties = d.properties.WithDefault("parameters", rawjson.Object{}).WithDefault("notScopes", []string{}).WithDefault("nonComplianceMessages", []rawjson.Object{})
	}
	if refusal := arm.FirstRefusal(d, c.checkPolicyName, checkPolicyTexts, c.checkAssignmentForm, c.completeIdentity, c.completeLocation,
		c.completeTarget, c.checkPolicyQuota); refusal != nil {
		return refusal
	}
	d.document = d.document.Without(d.document.Without("identity", "location").Names()...)
	p := c.stamped(d, assignmentOrder...)
	c.replaceIdentity(d.existing, p)
	c.policies[assignmentKind].Put(p, c)
	return arm.Respond(status, c.renderPolicy(p))
}

func (c *call) checkAssignmentForm(d *draft) *arm.Reply {
	if mode := d.properties.Text("enforcementMode"); !lists.ContainsFold([]string{"Default", "DoNotEnforce", "Enroll"}, mode) {
		return arm.Undecodable("Error converting value \"" + mode + "\" to type 'EnforcementMode'")
	}
	if excluded := d.properties.Texts("notScopes"); len(excluded) > 400 {
		return d.invalid("request is invalid. It has '%d' notScopes, and the limit is '400'.", len(excluded))
	}
	if id := d.properties.Text("policyDefinitionId"); d.existing != nil && userOf(id) != userOf(d.existing.uses[0]) {
		return c.Guessed(http.StatusBadRequest, "InvalidPolicyDefinitionIdUpdate",
			"The policy assignment '%s' create request is invalid. Cannot update existing assignment's policy definition '%s' with new policy definition '%s'.",
			d.name, d.existing.uses[0], id)
	}
	return nil
}

func (c *call) completeIdentity(d *draft) *arm.Reply {
	var stored rawjson.Object
	if d.existing != nil {
		stored = d.existing.document().Child("identity")
	}
	sent := d.document.Child("identity")
	d.document = d.document.Without("identity")
	identity, keys := stored, sent.Child("userAssignedIdentities").Names()
	switch kind := arm.Fold(sent.Text("type")); {
	case sent == nil:
	case kind == "none":
		identity = nil
	case kind == "systemassigned" && len(keys) == 0:
		principal := cmp.Or(stored.Text("principalId"), c.restored(sent, "principalId"), uuid.NewString())
		identity = rawjson.Object{}.With("principalId", principal).With("tenantId", arm.TenantID).With("type", "SystemAssigned")
	case kind == "userassigned" && len(keys) == 1:
		if refusal := c.requireAssignable(arm.ParseScope(keys[0])); refusal != nil {
			return refusal
		}
		derived := func(what string) string {
			return uuid.NewSHA1(uuid.NameSpaceURL, []byte(what+arm.Fold(keys[0]))).String()
		}
		ids := rawjson.Object{}.With("principalId", derived("principal")).With("clientId", derived("client"))
		identity = rawjson.Object{}.With("type", "UserAssigned").With("userAssignedIdentities", rawjson.Object{}.With(keys[0], ids))
	default:
		return d.invalid("request is invalid. An assignment has at most one identity, either SystemAssigned or UserAssigned.")
	}
	if identity != nil {
		d.document = d.document.With("identity", identity)
	}
	return nil
}

const assignIdentity = "Microsoft.ManagedIdentity/userAssignedIdentities/assign/action"

// requireAssignable judges an identity in a subscription that the tenant lacks at the assignment's own scope, so that
// a library's placeholder IDs can be applied.
func (c *call) requireAssignable(identity arm.Scope) *arm.Reply {
	judged := identity
	if c.Subscriptions.Get(identity.Subscription) == nil {
		judged = c.Scope
	}
	if !c.May(assignIdentity, judged) {
		return c.LinkForbidden(assignmentKind.resourceType()+"/write", assignIdentity, identity)
	}
	return nil
}

// replaceIdentity keeps the directory in step with an assignment's identity.
func (c *call) replaceIdentity(before, after *policy) {
	identity := after.document().Child("identity")
	principal := identity.Text("principalId")
	if before != nil {
		if old := before.document().Child("identity").Text("principalId"); old != principal {
			delete(c.Principals, old)
		}
	}
	if _, known := c.Principals[principal]; principal != "" && !known {
		c.Principals[principal] = arm.Principal{ID: principal, Type: arm.ServicePrincipal}
		c.UnknownUntil[principal] = c.Now.Add(c.Behaviour.NewIdentityLag)
	}
	for _, f := range identity.Child("userAssignedIdentities") {
		id := rawjson.Decoded[rawjson.Object](f.Value).Text("principalId")
		c.Principals[id] = arm.Principal{ID: id, Type: arm.ServicePrincipal}
	}
}

func (c *call) completeLocation(d *draft) *arm.Reply {
	short := func(location string) string { return arm.Fold(strings.ReplaceAll(location, " ", "")) }
	location := d.document.Text("location")
	if d.existing != nil {
		if stored := d.existing.document().Text("location"); stored != "" && short(stored) != short(location) {
			return c.Guessed(http.StatusBadRequest, "InvalidLocationUpdate", "The existing assignment location cannot be changed from '%s' to '%s'.", stored, location)
		}
	}
	switch {
	case location == "" && d.document.Has("identity"):
		return arm.Invalid("LocationNotSpecified", "The policy assignment '%s' request is invalid. A location is required with an identity.", d.name)
	case location == "":
		d.document = d.document.Without("location")
	case c.Behaviour.RecasePolicyValues:
		d.document = d.document.With("location", short(location))
	}
	return nil
}

func (c *call) completeTarget(d *draft) *arm.Reply {
	properties, target, refusal := c.resolveReference(d, d.properties)
	if d.properties = properties; refusal != nil || target == nil {
		return refusal
	}
	values := boundValues(target, properties.Child("parameters"), nil)
	references := target.properties().Children("policyDefinitions")
	referenceIDs := lists.Map(references, func(reference rawjson.Object) string { return reference.Text(referenceIDKey) })
	for _, message := range properties.Children("nonComplianceMessages") {
		if id := message.Text(referenceIDKey); id != "" && !lists.ContainsFold(referenceIDs, id) {
			return d.invalid("request is invalid. The non-compliance message names the reference ID '%s', which '%s' does not have.", id, target.name)
		}
	}
	if d.document.Has("identity") {
		return nil
	}
	if target.kind == definitionKind {
		return c.checkNeedsNoIdentity(d, "", target, values)
	}
	for i, reference := range references {
		if definition := c.findPolicy(reference.Text("policyDefinitionId")); definition != nil {
			if refusal := c.checkNeedsNoIdentity(d, referenceIDs[i], definition, boundValues(definition, reference.Child("parameters"), values)); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// boundValues gives each of a target's parameters its value, by folded name. A value may pass on an outer one.
func boundValues(target *policy, given rawjson.Object, outer map[string]json.RawMessage) map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	for _, p := range target.parameters() {
		value := given.Child(p.name).Get("value")
		if name := passedParameter(value); name != "" {
			value = outer[arm.Fold(name)]
		} else if value == nil {
			value = p.defaultValue
		}
		values[arm.Fold(p.name)] = value
	}
	return values
}

func (c *call) checkNeedsNoIdentity(d *draft, referenceID string, definition *policy, values map[string]json.RawMessage) *arm.Reply {
	value := definition.properties().Child("policyRule").Child("then").Get("effect")
	if name := passedParameter(value); name != "" {
		value = values[arm.Fold(name)]
	}
	for _, override := range d.properties.Children("overrides") {
		if strings.EqualFold(override.Text("kind"), "policyEffect") && selects(override.Children("selectors"), referenceID) {
			value = override.Get("value")
		}
	}
	effect := lists.Respelled(rawjson.Decoded[string](value), "Modify", "DeployIfNotExists")
	if effect != "Modify" && effect != "DeployIfNotExists" {
		return nil
	}
	return c.Guessed(http.StatusBadRequest, "ResourceIdentityRequired",
		"The policy assignment '%s' request is invalid. Policy assignments must include a 'managed identity' when assigning '%s' policy definitions.", d.name, effect)
}

// selects reports whether an override applies to a policy definition reference everywhere.
func selects(selectors []rawjson.Object, referenceID string) bool {
	return !slices.ContainsFunc(selectors, func(selector rawjson.Object) bool {
		in, notIn := selector.Texts("in"), selector.Texts("notIn")
		return !strings.EqualFold(selector.Text("kind"), referenceIDKey) || len(in) > 0 && !lists.ContainsFold(in, referenceID) || lists.ContainsFold(notIn, referenceID)
	})
}
