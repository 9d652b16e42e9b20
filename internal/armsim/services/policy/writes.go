package policy

import (
	"cmp"
	"net/http"
	"strings"
	"unicode"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// draft is a policy object on its way from a request to the store.
type draft struct {
	kind       policyKind
	name       string
	document   rawjson.Object
	properties rawjson.Object
	existing   *policy // nil for a create
}

// policyShape exists only so that decoding refuses a value of the wrong type.
type policyShape struct {
	Location string
	Identity struct {
		Type                   string
		UserAssignedIdentities rawjson.Object
	}
	Properties struct {
		DisplayName, Description, PolicyType, Mode, Version    string
		PolicyDefinitionID, DefinitionVersion, EnforcementMode string
		Metadata, PolicyRule                                   rawjson.Object
		Parameters                                             map[string]rawjson.Object
		NotScopes                                              []string
		Overrides, ResourceSelectors                           []rawjson.Object
		NonComplianceMessages, PolicyDefinitionGroups          []rawjson.Object
		PolicyDefinitions                                      []struct {
			PolicyDefinitionID, PolicyDefinitionReferenceID, DefinitionVersion string
			Parameters                                                         map[string]rawjson.Object
			GroupNames                                                         []string
		}
	}
}

func (c *call) newDraft(kind policyKind) (*draft, *arm.Reply) {
	if refusal := c.requirePolicyScope(kind, "write"); refusal != nil {
		return nil, refusal
	}
	if len(c.Body) > 1<<20 {
		return nil, arm.Refuse(http.StatusRequestEntityTooLarge, "RequestEntityTooLarge", "The request content size exceeds the maximum size of 1048576 bytes.")
	}
	if refusal := c.Decode(&policyShape{}); refusal != nil {
		return nil, refusal
	}
	d := &draft{kind: kind, name: c.Names["name"], document: rawjson.Decoded[rawjson.Object]([]byte(c.Body))}
	d.properties, d.existing = d.document.Child("properties"), c.policies[kind].Get(kind.id(c.Scope, d.name))
	if d.existing != nil && c.Behaviour.UpdateKeepsUnlistedProperties && c.Method == http.MethodPut {
		d.keepOmitted(d.existing.properties().Without(definitionOrder...).Without(assignmentOrder...).Names()...)
	}
	return d, nil
}

func (d *draft) invalid(format string, args ...any) *arm.Reply {
	return arm.Invalid("InvalidCreate"+d.kind.code+"Request", "The %s '%s' "+format, append([]any{d.kind.noun, d.name}, args...)...)
}

func (c *call) checkPolicyName(d *draft) *arm.Reply {
	longest := 64
	if d.kind == assignmentKind && c.Scope.Group != "" {
		longest = 24
	}
	problem := ""
	switch {
	case arm.LongerThan(longest, d.name):
		return arm.Invalid("Invalid"+d.kind.code+"Name", "The %s name '%s' is invalid. The %[1]s name length must not exceed '%[3]d' characters.", d.kind.noun, d.name, longest)
	case strings.ContainsAny(d.name, `<>*%&:\?.+/`) || strings.ContainsFunc(d.name, unicode.IsControl):
		problem = `It must not hold a control character or any of <>*%&:\?.+/`
	case strings.HasSuffix(d.name, " "):
		problem = "It must not end in a space."
	default:
		return nil
	}
	return arm.Invalid("Invalid"+d.kind.code+"Name", "The %s name '%s' is invalid. %s", d.kind.noun, d.name, problem)
}

func checkPolicyTexts(d *draft) *arm.Reply {
	if arm.LongerThan(128, d.properties.Text("displayName")) {
		return d.invalid("request is invalid. The display name must not exceed '128' characters.")
	}
	if arm.LongerThan(512, d.properties.Text("description")) {
		return d.invalid("request is invalid. The description must not exceed '512' characters.")
	}
	for _, f := range d.properties.Child("metadata") {
		if arm.LongerThan(1024, rawjson.Decoded[string](f.Value)) {
			return d.invalid("request is invalid. The metadata value '%s' must not exceed '1024' characters.", f.Name)
		}
	}
	return nil
}

func (c *call) checkPolicyQuota(d *draft) *arm.Reply {
	if d.existing != nil {
		return nil
	}
	limits, stored := c.Behaviour.Limits, c.policies[d.kind]
	count, where, quota := stored.Count(arm.AtScope(c.Scope.Key)), "current scope", map[policyKind]int{
		definitionKind: cmp.Or(limits.DefinitionsPerScope, 500),
		setKind:        cmp.Or(limits.SetsPerScope, 200),
		assignmentKind: cmp.Or(limits.AssignmentsPerScope, 200),
		exemptionKind:  1000,
	}[d.kind]
	if d.kind == setKind && count < quota {
		count, where, quota = stored.Count(arm.Everything), "the tenant", cmp.Or(limits.SetsPerTenant, 2500)
	}
	if count < quota {
		return nil
	}
	return arm.Refuse(http.StatusConflict, d.kind.code+"QuotaExceeded",
		"Creating %s '%s' would exceed the quota at %s. Existing %[1]ss: '%[4]d', the quota is: '%[5]d'.", d.kind.noun, d.name, where, count, quota)
}

// keepOmitted copies what an update leaves out from the stored object.
func (d *draft) keepOmitted(names ...string) {
	for _, name := range names {
		if d.existing != nil && d.existing.properties().Has(name) {
			d.properties = d.properties.WithDefault(name, d.existing.properties().Get(name))
		}
	}
}

// systemData records this write in an object's own, which is nil for a new one.
func (c *call) systemData(system rawjson.Object) rawjson.Object {
	now, callerType := arm.Timestamp(c.Now), "Application"
	if c.Principals[arm.Fold(c.Caller)].Type == arm.UserPrincipal {
		callerType = "User"
	}
	return system.WithDefault("createdBy", c.Caller).WithDefault("createdByType", callerType).WithDefault("createdAt", now).
		With("lastModifiedBy", c.Caller).With("lastModifiedByType", callerType).With("lastModifiedAt", now)
}

// stamped adds what Azure adds to a definition, set or assignment, and makes the object to store.
func (c *call) stamped(d *draft, propertyOrder ...string) *policy {
	now, at, name, system := arm.Timestamp(c.Now), c.Scope, d.name, rawjson.Object(nil)
	createdBy, createdOn, updatedBy, updatedOn := c.Caller, cmp.Or(c.restored(d.properties.Child("metadata"), "createdOn"), now), arm.Nullable(""), arm.Nullable("")
	if old := d.existing; old != nil {
		stamps := old.properties().Child("metadata")
		createdBy, createdOn, updatedBy, updatedOn = stamps.Text("createdBy"), stamps.Text("createdOn"), arm.Nullable(c.Caller), arm.Nullable(now)
		system, name = old.document().Child("systemData"), old.name
		if !c.Behaviour.RecasePolicyIDs {
			at = old.scope
		}
	}
	metadata := d.properties.Child("metadata").
		With("createdBy", createdBy).With("createdOn", createdOn).With("updatedBy", updatedBy).With("updatedOn", updatedOn)
	if c.Behaviour.StampLastSynced {
		metadata = metadata.With("lastSyncedToArgOn", now)
	}
	properties := d.properties.With("metadata", metadata)
	if d.kind == assignmentKind {
		properties = properties.With("scope", at.Text)
	}
	document := d.document.With("properties", properties.Arranged(propertyOrder...)).
		With("id", d.kind.id(at, name)).With("type", d.kind.resourceType()).With("name", name).With("systemData", c.systemData(system))
	return newPolicy(d.kind, at, name, rawjson.Encode(document.Arranged("identity", "properties", "id", "type", "name", "location", "systemData")))
}

func (k policyKind) delete(c *call) *arm.Reply {
	if refusal := c.requirePolicyScope(k, "delete"); refusal != nil {
		return refusal
	}
	p := c.policies[k].Get(k.id(c.Scope, c.Names["name"]))
	if p == nil {
		return arm.Respond(http.StatusNoContent, nil)
	}
	if users := c.usersOf(p); len(users) > 0 {
		return arm.Invalid("InvalidDelete"+k.code+"Request",
			"The %s '%s' cannot be deleted. It is referenced by the %s '%s'. Please delete all %[3]ss referencing the policy.",
			k.noun, p.name, users[0].kind.noun, users[0].id())
	}
	c.removePolicy(p, c)
	return arm.OK(c.renderPolicy(p))
}
