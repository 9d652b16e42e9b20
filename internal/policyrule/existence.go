package policyrule

import (
	"cmp"
	"slices"
	"strings"
)

// exists looks among the related resources for one that passes the existence condition.
func (j *judgement) exists() Result {
	d := j.rule.details
	wantedType, err := j.detail(d.written.Get(typeField))
	if err == nil && j.related.IsZero() {
		err = lacks("The rule looks for a related %s. Supply options.related: those that exist, or [] for none.", cmp.Or(wantedType.Text(), "resource"))
	}
	if err != nil {
		return j.stop(d.at.key(typeField), err)
	}
	var candidates []*resource
	for _, body := range j.related.Items() {
		r := newResource(body, wantedType.Text())
		if !r.is(wantedType.Text()) {
			continue
		}
		if named, err := j.hasWantedName(r); err != nil {
			return j.stop(d.at.key(nameField), err)
		} else if named {
			candidates = append(candidates, r)
		}
	}
	switch {
	case len(candidates) == 0:
		return j.note(NonCompliant, d.at, "No related resource has the type, and any name, that the details ask for.")
	case d.existence == nil:
		return j.note(Compliant, d.at, "A related resource exists.")
	}
	t := j.until(yes, len(candidates), func(i int) truth {
		j.subject = candidates[i]
		return j.test(d.existence)
	})
	if t > yes { // Only what could not be decided matters then.
		j.reasons = slices.DeleteFunc(j.reasons, func(r reason) bool { return r.truth != t })
	}
	return resultOf(t, NonCompliant, Compliant)
}

// hasWantedName compares the last segments, which is all that ARM writes of a child's name. A related resource with no
// name is taken for the one that the check would find.
func (j *judgement) hasWantedName(r *resource) (bool, error) {
	_, name := splitAlias(r.body.Get(nameField).Text())
	if name == "" {
		return true, nil
	}
	fullName, err := j.detail(j.rule.details.written.Get(nameField))
	_, wanted := splitAlias(fullName.Text())
	return wanted == "" || wanted == "?" || strings.EqualFold(wanted, name), err
}
