package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

func (assignment) check(ctx context.Context, c change) {
	if c.Planned.GetAttr("definition_version").IsNull() {
		c.SetUnknown("definition_version") // Azure stamps it.
	}
	c.checkCount("not_scopes", "excluded scopes", len(c.body.Properties.NotScopes), maxNotScopes)
	c.checkNotScopes()
	c.checkIdentity()
	c.checkVersionOverrides()
	if !c.Creating() {
		c.replaceIfChanged(ctx, "policy_definition_id")
		if attribute.StringOf(c.Prior, "location") != "" {
			c.replaceIfChanged(ctx, "location")
		}
		c.checkExemptionsOfOldID(ctx)
	}
	c.Check(ctx, func(ctx context.Context) { c.caution(c.assignmentProblems(ctx)) })
}

// checkNotScopes doubts the new entries that are no scope, and so may exclude nothing.
func (c change) checkNotScopes() {
	accepted := attribute.Strings(c.Prior, "not_scopes")
	for _, value := range attribute.Strings(c.Planned, "not_scopes") {
		if _, err := policies.ParseScope(value); err != nil && !slices.Contains(accepted, value) {
			c.doubt("An entry of not_scopes is sent as written, and may exclude nothing: %s", err)
		}
	}
}

// replaceIfChanged is for what Azure refuses to change in an assignment.
func (c change) replaceIfChanged(ctx context.Context, name string) {
	if !c.Changes(name) {
		return
	}
	c.Replace(name)
	cause := "changes"
	if !attribute.Known(c.Planned, name) {
		cause = "is not known until apply"
	}
	wayOut := "To avoid the lapse, give it a new name and set create_before_destroy in its lifecycle block."
	if c.newID {
		wayOut = "It has a new name or scope, so there is no lapse if its lifecycle block sets create_before_destroy."
	}
	exemptions, _ := c.exemptionsOfAssignment(ctx)
	c.Warn("Replacing "+c.subject(), report.Paragraphs(
		fmt.Sprintf("Its %s %s, and Azure cannot change that in place. Enforcement lapses between the delete and the create. "+
			"A system-assigned identity changes too, so its role assignments must be made again.", name, cause),
		wayOut, exemptions))
}

// assignmentProblems checks the assignment against the definition or set that it applies.
func (c change) assignmentProblems(ctx context.Context) []string {
	p := c.body.Properties
	version := p.DefinitionVersion
	if c.Changes("policy_definition_id") {
		version = attribute.StringOf(c.Config, "definition_version") // The stamp in state belongs to the old definition.
	}
	target, problems := c.referenced(ctx, p.DefinitionID, version)
	if target == nil || !attribute.Known(c.Config, "definition_version") {
		return problems
	}
	if attribute.Known(c.Planned, "parameters") {
		problems = policyrule.CheckParameterValues(target.Properties.Parameters, p.Parameters)
		if c.body.Identity.Type == policies.NoIdentity && attribute.Known(c.Config, "identity") {
			problems = append(problems, c.identityProblems(ctx, target.Properties)...)
		}
	}
	return slices.Concat(problems, referenceProblems(p, target.Properties.References), c.messageProblems(ctx, target.Properties),
		c.overrideProblems(ctx, target.Properties))
}

// messageProblems finds the non-compliance messages for a definition whose mode takes none. A set's default message is
// not for any one definition.
func (c change) messageProblems(ctx context.Context, target policies.Properties) []string {
	check := func(id, mode string) []string {
		if policyjson.TakesMessages(mode) {
			return nil
		}
		return []string{fmt.Sprintf("A non-compliance message is for %s, whose mode is %s. Only the modes All and Indexed take one.", id, mode)}
	}
	p := c.body.Properties
	if len(p.Messages) > 0 && len(target.References) == 0 {
		return check(p.DefinitionID, target.Mode)
	}
	return gather(p.Messages, func(_ int, message policies.Message) []string {
		for _, reference := range target.References {
			if message.ReferenceID != "" && strings.EqualFold(reference.ReferenceID, message.ReferenceID) {
				if definition, _ := c.referenced(ctx, reference.DefinitionID, reference.Version); definition != nil {
					return check(reference.DefinitionID, definition.Properties.Mode)
				}
			}
		}
		return nil
	})
}

// referenceProblems finds the messages and overrides that point at no reference.
func referenceProblems(p policies.Properties, references []policyjson.Reference) []string {
	ids := attribute.Each(references, func(reference policyjson.Reference) string { return reference.ReferenceID })
	var problems []string
	check := func(what, id string) {
		if id != "" && !slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(id, other) }) {
			problems = append(problems, fmt.Sprintf("%s is for the reference ID %q, which %s lacks.%s", what, id, p.DefinitionID, suggest.Hint(id, ids)))
		}
	}
	for _, message := range p.Messages {
		check("A non-compliance message", message.ReferenceID)
	}
	for _, override := range p.Overrides {
		for _, selector := range override.Selectors {
			for _, id := range slices.Concat(selector.In, selector.NotIn) {
				if strings.EqualFold(selector.Kind, byReferenceID) {
					check("An override", id)
				}
			}
		}
	}
	return problems
}

// identityProblems looks for one effect that needs the identity that the assignment lacks.
func (c change) identityProblems(ctx context.Context, target policies.Properties) []string {
	check := func(id string, definition policies.Properties, values policyjson.Value) []string {
		if policyjson.NeedsIdentity(policyrule.Effect(definition.Rule, definition.Parameters, values)) {
			return []string{fmt.Sprintf("The effect of %s changes resources, which needs an identity block and a location.", id)}
		}
		return nil
	}
	p := c.body.Properties
	if len(target.References) == 0 {
		return check(p.DefinitionID, target, p.Parameters)
	}

	ctx, found := context.WithCancel(ctx) // A large set has hundreds of references to read.
	defer found()
	problems := gather(target.References, func(_ int, reference policyjson.Reference) []string {
		values := policyrule.ResolveParameterValues(reference, target.Parameters, p.Parameters)
		if effect := values.Get("effect", "value").Text(); ctx.Err() != nil || isPlainEffect(effect) {
			return nil
		}
		definition, _ := c.referenced(ctx, reference.DefinitionID, reference.Version)
		if definition == nil {
			return nil
		}
		problems := check(reference.DefinitionID, definition.Properties, values)
		if len(problems) > 0 {
			found()
		}
		return problems
	})
	return problems[:min(len(problems), 1)]
}

// isPlainEffect reports an effect that surely needs no identity, which spares reading the reference that is given it.
func isPlainEffect(effect string) bool {
	return slices.Contains([]string{"audit", "auditifnotexists", "deny", "denyaction", "disabled", "manual", "append"}, strings.ToLower(effect))
}
