package archetype

import (
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// findReferenceID returns a reference ID as the assigned set spells it, or else what is wrong with it. A built-in
// set's are not known offline, so the plan checks those.
func (d *draft) findReferenceID(id string) (spelling, problem string) {
	if d.file.target.id.HasType(definitionType) {
		return id, fmt.Sprintf("The assignment %q is of a single policy definition, which has no reference ID such as %q.", d.Name, id)
	}
	set := d.target.set
	if set == nil {
		return id, ""
	}
	var ids []string
	for _, ref := range set.references {
		if given, ok := ref.fields[byReferenceID].(string); ok {
			ids = append(ids, given)
		}
	}
	if spelling, ok := document.FindName(ids, id); ok {
		return spelling, ""
	}
	if len(ids) < len(set.references) && strings.Trim(id, "0123456789") == "" {
		return id, "" // Azure numbers the references that have no ID.
	}
	return id, fmt.Sprintf("The set %q, which the assignment %q uses, has no reference ID %q.%s", set.name, d.Name, id, suggest.HintOrChoices(id, ids))
}

// partReferenceID checks the key of an effect or a message. One that the file has wrong can still be taken away.
func (r *resolver) partReferenceID(d *draft, p part[string]) string {
	if p.key == allParts {
		return p.key
	}
	id, problem := d.findReferenceID(p.key)
	if _, inFile := document.FindName(d.file.body.referenceIDs(), id); problem != "" && (!p.remove || !inFile) {
		r.problems.Errorf(p.at, "%s", problem)
	}
	return id
}

// checkFileReferenceIDs only warns: an assignment can outlive a reference of its set, until it is next written.
func (r *resolver) checkFileReferenceIDs(d *draft) {
	kept := d.referenceIDs()
	for _, id := range d.file.body.referenceIDs() {
		if _, problem := d.findReferenceID(id); problem != "" && slices.Contains(kept, id) {
			r.problems.Warnf(d.file.at, "%s Azure may refuse the non-compliance message or override that names it.", problem)
		}
	}
}

// referenceIDs lists those that the messages and overrides name.
func (a PolicyAssignment) referenceIDs() []string {
	var ids []string
	for _, m := range a.Messages {
		if m.ReferenceID != "" {
			ids = append(ids, m.ReferenceID)
		}
	}
	for _, o := range a.Overrides {
		for _, s := range o.Selectors {
			if s.isByReferenceID() {
				ids = slices.Concat(ids, s.In, s.NotIn)
			}
		}
	}
	return ids
}
