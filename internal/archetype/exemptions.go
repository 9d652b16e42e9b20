package archetype

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
)

const doNotValidate = "DoNotValidate"

// maxExemptionName leaves room, within Azure's 64 characters, for the suffix that finishExemptions adds.
const maxExemptionName = 55

var exemptionName = regexp.MustCompile(`^[\pL\pN_][\pL\pN_ ()-]*$`)

// exemption is an entry of the exemptions setting.
type exemption struct {
	body         PolicyExemption // What does not depend on the assignment.
	scope        document.Node
	referenceIDs []document.Node
}

func decodeExemption(n document.Node) exemption {
	if _, isObject := n.Value.(map[string]any); !isObject || n.Key == allParts {
		n.Errorf(`Exemptions go by name, as in { legacy = { scope = "...", exemption_category = "Waiver" } }.`)
		return exemption{}
	}
	if !exemptionName.MatchString(n.Key) || utf8.RuneCountInString(n.Key) > maxExemptionName {
		n.Errorf("An exemption's name takes up to %d letters, digits, spaces, hyphens, underscores and parentheses.", maxExemptionName)
	}
	field := n.Fields("scope", "exemption_category", "expires_on", "policy_definition_reference_ids", "display_name", "description", "assignment_scope_validation")
	field("scope").RequiredString()
	if category := field("exemption_category"); !category.IsSet() || category.Value == "" {
		category.Errorf("A value is required: Waiver or Mitigated.")
	}
	ids := field("policy_definition_reference_ids")
	if list, isList := ids.Value.([]any); isList && len(list) == 0 {
		ids.Errorf("Azure takes an empty list to mean every reference. If that is meant, leave it out.")
	}
	return exemption{
		scope:        field("scope"),
		referenceIDs: ids.Items(),
		body: PolicyExemption{
			Name:            n.Key,
			Category:        field("exemption_category").OneOf("Waiver", "Mitigated"),
			ExpiresOn:       decodeExpiry(field("expires_on")),
			DisplayName:     cmp.Or(field("display_name").AsString(), n.Key),
			Description:     field("description").AsString(),
			ScopeValidation: field("assignment_scope_validation").OneOf("Default", doNotValidate),
		},
	}
}

func decodeExpiry(n document.Node) string {
	expiry := strings.TrimSpace(n.AsString())
	if _, err := time.Parse(time.RFC3339, strings.ToUpper(expiry)); err != nil && expiry != "" && !IsLate(expiry) {
		n.Errorf("%q is not an instant. Give a date, a time and a zone, as in 2030-03-31T00:00:00Z.", expiry)
	}
	return expiry
}

func (r *resolver) setExemptions(d *draft, parts []part[exemption]) {
	for _, p := range parts {
		before := len(d.exemptions)
		maps.DeleteFunc(d.exemptions, func(key string, _ PolicyExemption) bool { return p.key == allParts || key == fold(p.key) })
		removed := len(d.exemptions) < before
		out, applies := r.exemptionFor(d, p.value)
		if applies {
			d.exemptions[fold(p.key)] = out
		}
		if applies || removed || p.remove {
			recordPart(r, &d.provenance.Exemptions, p, removed, "")
		}
	}
}

// exemptionFor reports false for a group on another branch, which may be meant for another holder of the assignment.
func (r *resolver) exemptionFor(d *draft, e exemption) (out PolicyExemption, applies bool) {
	if given, _ := e.scope.Value.(string); given == "" {
		return out, false // It is false, or has been reported.
	}
	out = e.body
	scope, g := r.scope(e.scope)
	out.Scope = scope
	if g == nil {
		// A subscription can then be exempt before it moves under the assignment.
		out.ScopeValidation = cmp.Or(out.ScopeValidation, doNotValidate)
	} else {
		applies = g.isWithin(d.holder) || g.top == nil
		r.reportUnlessUsed(applies, Problem{Place: e.scope.At, Message: "This exempts nothing: the group is not at or below the one that holds the assignment."})
		if !applies {
			return out, false
		}
	}
	for _, item := range e.referenceIDs {
		id, problem := d.findReferenceID(item.RequiredString())
		if problem != "" && id != "" {
			item.Errorf("%s", problem)
		}
		out.ReferenceIDs = append(out.ReferenceIDs, id)
	}
	return out, true
}

// finishExemptions ends each name with a hash of the assignment's ID. A name is unique within its scope, where the
// exemptions from several assignments meet, as do those of a group and of the one that replaces it.
func (r *resolver) finishExemptions(d *draft) {
	for _, out := range d.exemptions {
		key := d.holder.key(d.Name) + "/" + out.Name
		hash := sha256.Sum256([]byte(fold(d.ID) + "/" + out.Name)) // A name respelt in another case is another key, so it needs another ID.
		out.Name = fmt.Sprintf("%s-%x", out.Name, hash[:4])
		out.AssignmentID = d.ID
		r.result.PolicyExemptions[key] = out
	}
}
