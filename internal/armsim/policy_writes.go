package armsim

import (
	"cmp"
	"net/http"
	"strings"
	"unicode"
)

// draft is a policy object on its way from a request to the store.
type draft struct {
	kind       policyKind
	name       string
	document   object
	properties object
	existing   *policy // nil for a create
}

// policyShape exists only so that decoding refuses a value of the wrong type.
type policyShape struct {
	Location string
	Identity struct {
		Type                   string
		UserAssignedIdentities object
	}
	Properties struct {
		DisplayName, Description, PolicyType, Mode, Version    string
		PolicyDefinitionID, DefinitionVersion, EnforcementMode string
		Metadata, PolicyRule                                   object
		Parameters                                             map[string]object
		NotScopes                                              []string
		Overrides, ResourceSelectors                           []object
		NonComplianceMessages, PolicyDefinitionGroups          []object
		PolicyDefinitions                                      []struct {
			PolicyDefinitionID, PolicyDefinitionReferenceID, DefinitionVersion string
			Parameters                                                         map[string]object
			GroupNames                                                         []string
		}
	}
}

func (c *call) newDraft(kind policyKind) (*draft, *reply) {
	if refusal := c.requirePolicyScope(kind, "write"); refusal != nil {
		return nil, refusal
	}
	if len(c.Body) > 1<<20 {
		return nil, refuse(http.StatusRequestEntityTooLarge, "RequestEntityTooLarge", "The request content size exceeds the maximum size of 1048576 bytes.")
	}
	if refusal := c.decode(&policyShape{}); refusal != nil {
		return nil, refusal
	}
	d := &draft{kind: kind, name: c.names["name"], document: decoded[object]([]byte(c.Body))}
	d.properties, d.existing = d.document.child("properties"), c.policies[kind].get(kind.id(c.scope, d.name))
	if d.existing != nil && c.behaviour.UpdateKeepsUnlistedProperties && c.Method == http.MethodPut {
		d.keepOmitted(d.existing.properties().without(definitionOrder...).without(assignmentOrder...).names()...)
	}
	return d, nil
}

func (d *draft) invalid(format string, args ...any) *reply {
	return invalid("InvalidCreate"+d.kind.code+"Request", "The %s '%s' "+format, append([]any{d.kind.noun, d.name}, args...)...)
}

func (c *call) checkPolicyName(d *draft) *reply {
	longest := 64
	if d.kind == assignmentKind && c.scope.group != "" {
		longest = 24
	}
	problem := ""
	switch {
	case longerThan(longest, d.name):
		return invalid("Invalid"+d.kind.code+"Name", "The %s name '%s' is invalid. The %[1]s name length must not exceed '%[3]d' characters.", d.kind.noun, d.name, longest)
	case strings.ContainsAny(d.name, `<>*%&:\?.+/`) || strings.ContainsFunc(d.name, unicode.IsControl):
		problem = `It must not hold a control character or any of <>*%&:\?.+/`
	case strings.HasSuffix(d.name, " "):
		problem = "It must not end in a space."
	default:
		return nil
	}
	return invalid("Invalid"+d.kind.code+"Name", "The %s name '%s' is invalid. %s", d.kind.noun, d.name, problem)
}

func checkPolicyTexts(d *draft) *reply {
	if longerThan(128, d.properties.text("displayName")) {
		return d.invalid("request is invalid. The display name must not exceed '128' characters.")
	}
	if longerThan(512, d.properties.text("description")) {
		return d.invalid("request is invalid. The description must not exceed '512' characters.")
	}
	for _, f := range d.properties.child("metadata") {
		if longerThan(1024, decoded[string](f.value)) {
			return d.invalid("request is invalid. The metadata value '%s' must not exceed '1024' characters.", f.name)
		}
	}
	return nil
}

func (c *call) checkPolicyQuota(d *draft) *reply {
	if d.existing != nil {
		return nil
	}
	limits, stored := c.behaviour.Limits, c.policies[d.kind]
	count, where, quota := stored.count(atScope(c.scope.key)), "current scope", map[policyKind]int{
		definitionKind: cmp.Or(limits.DefinitionsPerScope, 500),
		setKind:        cmp.Or(limits.SetsPerScope, 200),
		assignmentKind: cmp.Or(limits.AssignmentsPerScope, 200),
	}[d.kind]
	if d.kind == setKind && count < quota {
		count, where, quota = stored.count(everything), "the tenant", cmp.Or(limits.SetsPerTenant, 2500)
	}
	if count < quota {
		return nil
	}
	return refuse(http.StatusConflict, d.kind.code+"QuotaExceeded",
		"Creating %s '%s' would exceed the quota at %s. Existing %[1]ss: '%[4]d', the quota is: '%[5]d'.", d.kind.noun, d.name, where, count, quota)
}

// keepOmitted copies what an update leaves out from the stored object.
func (d *draft) keepOmitted(names ...string) {
	for _, name := range names {
		if d.existing != nil && d.existing.properties().has(name) {
			d.properties = d.properties.withDefault(name, d.existing.properties().get(name))
		}
	}
}

// stamped adds what Azure adds to every kind, and makes the object to store.
func (c *call) stamped(d *draft, propertyOrder ...string) *policy {
	now, callerType := timestamp(c.now), "Application"
	if c.principals[fold(c.Caller)].Type == UserPrincipal {
		callerType = "User"
	}
	at, name := c.scope, d.name
	system := object{}.with("createdBy", c.Caller).with("createdByType", callerType).with("createdAt", now)
	createdBy, createdOn, updatedBy, updatedOn := c.Caller, cmp.Or(c.seeded.createdOn, now), nullable(""), nullable("")
	if old := d.existing; old != nil {
		stamps := old.properties().child("metadata")
		createdBy, createdOn, updatedBy, updatedOn = stamps.text("createdBy"), stamps.text("createdOn"), nullable(c.Caller), nullable(now)
		system, name = old.document().child("systemData"), old.name
		if !c.behaviour.RecasePolicyIDs {
			at = old.scope
		}
	}
	system = system.with("lastModifiedBy", c.Caller).with("lastModifiedByType", callerType).with("lastModifiedAt", now)
	metadata := d.properties.child("metadata").
		with("createdBy", createdBy).with("createdOn", createdOn).with("updatedBy", updatedBy).with("updatedOn", updatedOn)
	if c.behaviour.StampLastSynced {
		metadata = metadata.with("lastSyncedToArgOn", now)
	}
	properties := d.properties.with("metadata", metadata)
	if d.kind == assignmentKind {
		properties = properties.with("scope", at.text)
	}
	document := d.document.with("properties", properties.arranged(propertyOrder...)).
		with("id", d.kind.id(at, name)).with("type", d.kind.resourceType()).with("name", name).with("systemData", system)
	return newPolicy(d.kind, at, name, encode(document.arranged("identity", "properties", "id", "type", "name", "location", "systemData")))
}

func (k policyKind) delete(c *call) *reply {
	if refusal := c.requirePolicyScope(k, "delete"); refusal != nil {
		return refusal
	}
	p := c.policies[k].get(k.id(c.scope, c.names["name"]))
	if p == nil {
		return respond(http.StatusNoContent, nil)
	}
	if users := c.usersOf(p); len(users) > 0 {
		return invalid("InvalidDelete"+k.code+"Request",
			"The %s '%s' cannot be deleted. It is referenced by the %s '%s'. Please delete all %[3]ss referencing the policy.",
			k.noun, p.name, users[0].kind.noun, users[0].id())
	}
	c.removePolicy(p, c)
	return ok(c.renderPolicy(p))
}
