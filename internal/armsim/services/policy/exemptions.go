package policy

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

const (
	assignmentIDKey = "policyAssignmentId"
	referenceIDsKey = "policyDefinitionReferenceIds"
	// withoutSelectors is the version that has neither resourceSelectors nor assignmentScopeValidation.
	withoutSelectors = "2020-07-01-preview"
)

var exemptionOrder = []string{
	assignmentIDKey, referenceIDsKey, "exemptionCategory", "expiresOn", "displayName", "description", "metadata", "resourceSelectors", "assignmentScopeValidation",
}

func (s *Store) exemptionRoutes() []arm.Route {
	on := arm.Router(func(c *arm.Call) *call { return &call{c, s} })
	all := "{scope}" + arm.AuthorizationPath + "/" + exemptionKind.segment
	return arm.InEveryCloud("Microsoft.Authorization", exemptionKind.segment, withoutSelectors, "2022-07-01-preview").Serves(
		on(http.MethodGet, all, (*call).listExemptions).Listing(),
		on(http.MethodGet, all+"/{name}", (*call).getExemption),
		on(http.MethodPut, all+"/{name}", (*call).putExemption),
		on(http.MethodDelete, all+"/{name}", exemptionKind.delete),
	)
}

func (c *call) renderExemption(p *policy) rawjson.Object {
	document, properties := p.document(), p.properties()
	if c.Query.Get("api-version") == withoutSelectors {
		properties = properties.Without("resourceSelectors", "assignmentScopeValidation")
	}
	if c.Behaviour.ExemptionIDsLowerCased {
		document, properties = document.With("id", p.Key()), properties.With(assignmentIDKey, arm.Fold(properties.Text(assignmentIDKey)))
	}
	return document.With("properties", properties)
}

func (c *call) getExemption() *arm.Reply {
	p, refusal := c.readPolicy(exemptionKind)
	if refusal != nil {
		return refusal
	}
	return arm.OK(c.renderExemption(p))
}

func (c *call) listExemptions() *arm.Reply {
	if refusal := c.requirePolicyScope(exemptionKind, "read"); refusal != nil {
		return refusal
	}
	stored, condition := c.policies[exemptionKind], c.Query.Get("$filter")
	found := arm.AtAndAbove(c.Call, stored)
	if !strings.EqualFold(condition, "atScope()") && (c.Scope.Group == "" || !c.Behaviour.GroupExemptionListIsShallow) {
		found = append(found, arm.Beneath(c.Call, stored)...)
	}
	switch assignment, byAssignment := arm.EqualsFilter(condition, assignmentIDKey); {
	case byAssignment:
		found = lists.Filter(found, func(p *policy) bool { return strings.EqualFold(p.properties().Text(assignmentIDKey), assignment) })
	case strings.EqualFold(condition, "atExactScope()"):
		found = lists.Filter(found, func(p *policy) bool { return p.scope.Key == c.Scope.Key })
	case strings.EqualFold(condition, "excludeExpired()"):
		found = lists.Filter(found, func(p *policy) bool { return !c.hasExpired(p.properties()) })
	case condition != "" && !strings.EqualFold(condition, "atScope()"):
		return c.FilterNotModelled()
	}
	return arm.Paged(c.Call, found, c.renderExemption)
}

func (c *call) hasExpired(properties rawjson.Object) bool {
	return properties.Has("expiresOn") && rawjson.Decoded[time.Time](properties.Get("expiresOn")).Before(c.Now)
}

// exemptionShape exists only so that decoding refuses a value of the wrong type.
type exemptionShape struct {
	Properties struct {
		PolicyAssignmentID, ExemptionCategory, AssignmentScopeValidation string
		PolicyDefinitionReferenceIDs                                     []string
		ExpiresOn                                                        time.Time
	}
}

// putExemption replaces everything, unlike the PUT of an assignment.
func (c *call) putExemption() *arm.Reply {
	d, refusal := c.newDraft(exemptionKind)
	if refusal = cmp.Or(refusal, c.Decode(&exemptionShape{})); refusal != nil {
		return refusal
	}
	d.properties = d.document.Child("properties").Arranged(exemptionOrder...)
	if refusal := arm.FirstRefusal(d, c.checkPolicyName, checkPolicyTexts, checkExemptionForm, checkExemptionSelectors, c.completeExpiry,
		c.checkExemptedAssignment, c.checkPolicyQuota); refusal != nil {
		return refusal
	}
	at, name, status, system := c.Scope, d.name, http.StatusCreated, rawjson.Object(nil)
	if old := d.existing; old != nil {
		at, name, status, system = old.scope, old.name, http.StatusOK, old.document().Child("systemData")
	}
	p := newPolicy(exemptionKind, at, name, rawjson.Encode(rawjson.Object{}.With("properties", d.properties).
		With("id", exemptionKind.id(at, name)).With("type", exemptionKind.resourceType()).With("name", name).With("systemData", c.systemData(system))))
	c.policies[exemptionKind].Put(p, c)
	return arm.Respond(status, c.renderExemption(p))
}

func checkExemptionForm(d *draft) *arm.Reply {
	if category := d.properties.Text("exemptionCategory"); !lists.ContainsFold([]string{"Waiver", "Mitigated"}, category) {
		return arm.Undecodable("Error converting value \"" + category + "\" to type 'PolicyExemptionCategory'")
	}
	if validation := d.properties.Text("assignmentScopeValidation"); !lists.ContainsFold([]string{"", "Default", "DoNotValidate"}, validation) {
		return arm.Undecodable("Error converting value \"" + validation + "\" to type 'AssignmentScopeValidation'")
	}
	return nil
}

func checkExemptionSelectors(d *draft) *arm.Reply {
	blocks := d.properties.Children("resourceSelectors")
	if len(blocks) > 10 {
		return d.invalid("request is invalid. It has '%d' resource selectors, and the limit is '10'.", len(blocks))
	}
	for _, block := range blocks {
		selectors := block.Children("selectors")
		kinds := lists.Map(selectors, func(selector rawjson.Object) string { return selector.Text("kind") })
		switch {
		case lists.MissingFrom([]string{"resourceLocation", "resourceType", "resourceWithoutLocation"}, kinds) != nil,
			lists.ContainsFold(kinds, "resourceLocation") && lists.ContainsFold(kinds, "resourceWithoutLocation"):
			return d.invalid("request is invalid. A resource selector cannot have the kinds '%s'.", strings.Join(kinds, ","))
		case slices.ContainsFunc(selectors, func(s rawjson.Object) bool { return len(s.Texts("in")) > 50 || len(s.Texts("notIn")) > 50 }):
			return d.invalid("request is invalid. A selector has at most '50' values.")
		}
	}
	return nil
}

func (c *call) completeExpiry(d *draft) *arm.Reply {
	switch sent := d.properties.Text("expiresOn"); {
	case sent == "":
		return nil
	case c.Behaviour.ExpiryOffsetRefused && !strings.HasSuffix(sent, "Z"):
		return d.invalid("request is invalid. The expiry '%s' must be in UTC.", sent)
	case c.Behaviour.PastExpiryRefused && c.hasExpired(d.properties):
		return d.invalid("request is invalid. The expiry '%s' is in the past.", sent)
	}
	d.properties = d.properties.With("expiresOn", arm.Timestamp(rawjson.Decoded[time.Time](d.properties.Get("expiresOn"))))
	return nil
}

const exemptAction = "Microsoft.Authorization/policyAssignments/exempt/action"

func (c *call) checkExemptedAssignment(d *draft) *arm.Reply {
	id := d.properties.Text(assignmentIDKey)
	_, at, _ := parsePolicyID(id)
	assignment := c.policies[assignmentKind].Seen(id, c)
	switch {
	case d.existing != nil && !strings.EqualFold(id, d.existing.properties().Text(assignmentIDKey)):
		return c.Guessed(http.StatusBadRequest, "InvalidPolicyAssignmentIdUpdate", "The policy exemption '%s' update request is invalid. Its policy assignment cannot be changed to '%s'.", d.name, id)
	case c.Restoring:
		return nil // A state can hold an exemption whose assignment is in another state, or gone.
	case assignment == nil:
		return c.refuseExemption(d, "InvalidCreatePolicyExemptionRequest", "The policy assignment '%s' could not be found.", id)
	case !c.May(exemptAction, at):
		return c.LinkForbidden(exemptionKind.resourceType()+"/write", exemptAction, arm.ParseScope(id))
	case !c.inPolicyScope(at) && !strings.EqualFold(d.properties.Text("assignmentScopeValidation"), "DoNotValidate"):
		return c.refuseExemption(d, "InvalidCreatePolicyExemptionRequest", "Its scope '%s' is not at or under the policy assignment's scope '%s'.", c.Scope.Text, at.Text)
	}
	valid, isSet := c.referenceIDsOf(assignment)
	for _, reference := range d.properties.Texts(referenceIDsKey) {
		switch {
		case !isSet:
			return c.refuseExemption(d, "InvalidPolicyDefinitionReference", "Policy definition references are only valid for policy set assignments.")
		case !lists.ContainsFold(valid, reference), c.Behaviour.ExemptionReferenceCaseCounts && !slices.Contains(valid, reference):
			return c.refuseExemption(d, "InvalidPolicyDefinitionReference", "The policy definition reference '%s' is not in the assigned policy set definition.", reference)
		}
	}
	return nil
}

func (c *call) refuseExemption(d *draft, code, format string, args ...any) *arm.Reply {
	return c.Guessed(http.StatusBadRequest, code, "The policy exemption '%s' create request is invalid. "+format, append([]any{d.name}, args...)...)
}

// referenceIDsOf lists those of the set that an assignment applies, in the version that it selects.
func (s *Store) referenceIDsOf(assignment *policy) (ids []string, isSet bool) {
	target := s.findPolicy(assignment.uses[0])
	if target == nil || target.kind != setKind {
		return nil, false
	}
	_, selected := target.selectVersion(assignment.properties().Text("definitionVersion"))
	references := cmp.Or(selected, target).properties().Children("policyDefinitions")
	return lists.Map(references, func(reference rawjson.Object) string { return reference.Text(referenceIDKey) }), true
}
