package policy

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/policies"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// target is the assignment that an exemption or a task points at, as it will be after the apply. What cannot be read
// or is not known yet is left zero, and so draws no warning.
type target struct {
	missing bool
	// definition is the ID of the definition or set that it applies, and referenceIDs are the set's.
	definition   resourceid.ID
	referenceIDs []string
}

func (t target) applies(kind policies.Kind) bool { return policies.KindOf(t.definition) == kind }

// lacking describes each of the reference IDs that the set lacks.
func (t target) lacking(ids ...string) (problems []string) {
	for _, id := range ids {
		if id != "" && len(t.referenceIDs) > 0 && !containsFold(t.referenceIDs, id) {
			problems = append(problems, fmt.Sprintf("The set %s has no reference ID %q.%s", t.definition, id, suggest.Hint(id, t.referenceIDs)))
		}
	}
	return problems
}

func containsFold(ids []string, id string) bool {
	return slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(id, other) })
}

// targetSoFar is to be called in CheckAfterOthers, since what is named by a literal ID may be planned later.
func targetSoFar(ctx context.Context, client *azure.Client, assignmentID string, withReferences bool) (t target) {
	id, err := policies.ParseID(assignmentID, policies.Assignment)
	if err != nil {
		return t
	}
	assignment, planned := asPlanned[policies.Object](client, id)
	if !planned {
		if assignment, err = policies.For(client).SharedAssignment(ctx, id); err != nil {
			// A missing scope says nothing, since the same apply may create it with the assignment.
			return target{missing: azure.HasCode(err, "PolicyAssignmentNotFound")}
		}
	}
	t.definition, _ = resourceid.Parse(assignment.Properties.DefinitionID)
	if !withReferences || !t.applies(policies.Set) {
		return t
	}
	set, planned := asPlanned[policies.Object](client, t.definition)
	if !planned {
		set, _ = policies.For(client).Probe(ctx, t.definition, assignment.Properties.DefinitionVersion)
	}
	t.referenceIDs = knownReferenceIDs(set)
	return t
}

// knownReferenceIDs is empty unless all of them are known.
func knownReferenceIDs(set policies.Object) []string {
	if slices.ContainsFunc(set.Properties.References, func(reference policyjson.Reference) bool { return reference.Unknown.ReferenceID }) {
		return nil
	}
	return set.ReferenceIDs()
}

// asPlanned returns an object that this plan, so far, keeps or creates.
func asPlanned[T any](client *azure.Client, id resourceid.ID) (object T, ok bool) {
	for _, entry := range slices.Backward(lifecycle.Planned[T](client, id.Key())) {
		if entry.Action != lifecycle.GivesUp {
			return entry.Object, true
		}
	}
	return object, false
}

// describeReferenceIDs lists the first of those that are valid.
func describeReferenceIDs(ids []string) string {
	const listed = 20
	if len(ids) == 0 {
		return ""
	}
	return "The set's reference IDs are " + report.SomeOf(listed, attribute.Each(ids, strconv.Quote)) + "."
}
