package policy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/services/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/services/report"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

func (assignment) review(ctx context.Context, w write) {
	if w.Planned.GetAttr("definition_version").IsNull() {
		w.SetUnknown("definition_version") // Azure stamps it.
	}
	w.checkCount("not_scopes", "excluded scopes", len(w.body.Properties.NotScopes), maxNotScopes)
	w.checkIdentity()
	if !w.Creating() {
		w.replaceIfChanged("policy_definition_id")
		if attribute.TextOf(w.Prior, "location") != "" {
			w.replaceIfChanged("location")
		}
	}
	w.Check(ctx, func(ctx context.Context) { w.caution(w.assignmentProblems(ctx)) })
}

// replaceIfChanged is for what Azure refuses to change in an assignment.
func (w write) replaceIfChanged(name string) {
	if !w.Changes(name) {
		return
	}
	w.Replace(name)
	cause := "changes"
	if !attribute.Known(w.Planned, name) {
		cause = "is not known until apply"
	}
	wayOut := "To avoid the lapse, give it a new name and set create_before_destroy in its lifecycle block."
	if w.newID {
		wayOut = "It has a new name or scope, so there is no lapse if its lifecycle block sets create_before_destroy."
	}
	w.Warn("Replacing "+w.subject(), report.Paragraphs(
		fmt.Sprintf("Its %s %s, and Azure cannot change that in place. Enforcement lapses between the delete and the create. "+
			"A system-assigned identity changes too, so its grants must be made again.", name, cause),
		wayOut))
}

// assignmentProblems checks the assignment against the definition or set that it applies.
func (w write) assignmentProblems(ctx context.Context) []string {
	p := w.body.Properties
	pin := p.DefinitionVersion
	if w.Changes("policy_definition_id") {
		pin = attribute.TextOf(w.Config, "definition_version") // The stamp in state belongs to the old definition.
	}
	target, problems := w.referenced(ctx, p.DefinitionID, pin)
	if target == nil || !attribute.Known(w.Config, "definition_version") {
		return problems
	}
	if attribute.Known(w.Planned, "parameters") {
		problems = policyjson.CheckArguments(target.Properties.Parameters, p.Parameters)
		if w.body.Identity.Type == policies.NoIdentity && attribute.Known(w.Config, "identity") {
			problems = append(problems, w.identityProblems(ctx, target.Properties)...)
		}
	}
	return append(problems, referenceProblems(p, target.Properties.Members)...)
}

// referenceProblems finds the messages and overrides that point at no member.
func referenceProblems(p policies.Properties, members []policyjson.Member) []string {
	ids := each(members, func(member policyjson.Member) string { return member.ReferenceID })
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
func (w write) identityProblems(ctx context.Context, target policies.Properties) []string {
	check := func(id string, definition policies.Properties, arguments policyjson.Value) []string {
		if effect := policyjson.Effect(definition.Rule, definition.Parameters, arguments); policyjson.NeedsIdentity(effect) {
			return []string{fmt.Sprintf("The effect of %s is %s, which needs an identity block and a location.", id, effect)}
		}
		return nil
	}
	p := w.body.Properties
	if len(target.Members) == 0 {
		return check(p.DefinitionID, target, p.Parameters)
	}

	ctx, found := context.WithCancel(ctx) // A large set has hundreds of members to read.
	defer found()
	problems := gather(target.Members, func(_ int, member policyjson.Member) []string {
		arguments := member.ResolveArguments(target.Parameters, p.Parameters)
		if effect := arguments.Get("effect", "value").Text(); ctx.Err() != nil || isPlainEffect(effect) {
			return nil
		}
		definition, _ := w.referenced(ctx, member.DefinitionID, member.Version)
		if definition == nil {
			return nil
		}
		problems := check(member.DefinitionID, definition.Properties, arguments)
		if len(problems) > 0 {
			found()
		}
		return problems
	})
	return problems[:min(len(problems), 1)]
}

// isPlainEffect reports an effect that surely needs no identity, which spares reading the member that is given it.
func isPlainEffect(effect string) bool {
	return slices.Contains([]string{"audit", "auditifnotexists", "deny", "denyaction", "disabled", "manual", "append"}, strings.ToLower(effect))
}
