package policy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/policyrule"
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
		c.checkFixedArguments(ctx)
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

// assignmentProblems checks the assignment against the definition or set that it applies.
func (c change) assignmentProblems(ctx context.Context) []string {
	p := c.body.Properties
	version := p.DefinitionVersion
	if c.Changes("policy_definition_id") {
		version = attribute.StringOf(c.Config, "definition_version") // The stamp in state belongs to the old definition.
	}
	target, problems := c.referenced(ctx, p.DefinitionID, version)
	if !attribute.Known(c.Config, "definition_version") {
		return problems
	}
	if problems = append(problems, c.unknownReferenceIDs(ctx, version)...); target == nil {
		return problems
	}
	if attribute.Known(c.Planned, "parameters") {
		problems = append(problems, policyrule.CheckParameterValues(target.Properties.Parameters, p.Parameters)...)
		if c.body.Identity.Type == policies.NoIdentity && attribute.Known(c.Config, "identity") {
			problems = append(problems, c.identityProblems(ctx, target.Properties)...)
		}
	}
	return slices.Concat(problems, c.messageProblems(ctx, target.Properties), c.overrideProblems(ctx, target.Properties))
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

// identityProblems looks for one effect that needs the identity that the assignment lacks.
func (c change) identityProblems(ctx context.Context, target policies.Properties) []string {
	check := func(id, overridden string, definition policies.Properties, values policyjson.Value) []string {
		if policyjson.NeedsIdentity(cmp.Or(overridden, policyrule.Effect(definition.Rule, definition.Parameters, values))) {
			return []string{fmt.Sprintf("The effect of %s changes resources, which needs an identity block and a location.", id)}
		}
		return nil
	}
	p := c.body.Properties
	if len(target.References) == 0 {
		return check(p.DefinitionID, c.overriddenEffect(""), target, p.Parameters)
	}

	ctx, found := context.WithCancel(ctx) // A large set has hundreds of references to read.
	defer found()
	problems := gather(target.References, func(_ int, reference policyjson.Reference) []string {
		values := policyrule.ResolveParameterValues(reference, target.Parameters, p.Parameters)
		overridden := c.overriddenEffect(reference.ReferenceID)
		if ctx.Err() != nil || isPlainEffect(cmp.Or(overridden, values.Get("effect", "value").Text())) {
			return nil
		}
		definition, _ := c.referenced(ctx, reference.DefinitionID, reference.Version)
		if definition == nil {
			return nil
		}
		problems := check(reference.DefinitionID, overridden, definition.Properties, values)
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
