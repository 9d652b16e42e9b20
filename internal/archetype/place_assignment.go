package archetype

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/library"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
	"github.com/azscope/terraform-provider-azscope/internal/suggest"
)

// maxAssignmentName is Azure's limit for an assignment on a management group.
const maxAssignmentName = 24

// draft is an assignment on its way through the layers.
type draft struct {
	PolicyAssignment
	file       *assignment
	holder     *group
	target     target
	parameters map[string]parameter       // By lower-case name.
	exemptions map[string]PolicyExemption // The same.
	provenance Provenance

	effectsAt, messagesAt Place // What last changed them.
}

// placeAssignment applies, in order: the file, archetypes, extensions, default values and overrides.
func (r *resolver) placeAssignment(g *group, m asset, fromLibraries, overrides []layer) {
	a := r.assignmentFor(r.catalog.assignments.Get(m.name), g)
	g.assignments = append(g.assignments, a.name)
	key, source := g.key(a.name), a.at.Source
	d := &draft{
		PolicyAssignment: a.body,
		file:             a,
		holder:           g,
		parameters:       make(map[string]parameter, len(a.parameters)),
		exemptions:       map[string]PolicyExemption{},
		provenance:       Provenance{File: source, PlacedBy: m.at.Source, Enforcement: source, NotScopes: source, Parameters: map[string]string{}},
		messagesAt:       a.at,
	}
	beforeDefaults, afterDefaults := settingsFor(a.name, fromLibraries), settingsFor(a.name, overrides)
	if r.isExcluded(d, slices.Concat(beforeDefaults, afterDefaults)) {
		r.result.Provenance[key] = d.provenance
		return
	}

	d.target = r.locate(a.target, g)
	d.ID, d.Scope, d.PolicyDefinitionID, d.Messages = g.childID(assignmentType, a.name), g.id, d.target.id, slices.Clone(d.Messages)
	d.setParameters(a.parameters)
	r.applySettings(d, beforeDefaults)
	d.setParameters(r.defaults[fold(a.name)])
	r.applySettings(d, afterDefaults)

	r.checkAssignment(d)
	r.finishParameters(d)
	r.finishMessages(d)
	r.finishExemptions(d)
	r.result.PolicyAssignments[key] = d.PolicyAssignment
	r.result.Provenance[key] = d.provenance
	if unresolved := r.unresolved(d); len(unresolved) > 0 {
		r.result.UnresolvedPlaceholders[key] = unresolved
		if d.Enforce && r.failOnPlaceholders {
			r.noteMissingValues(d, unresolved)
		}
	}
}

// settingsFor returns what the layers set on an assignment, weakest first.
func settingsFor(assignment string, layers []layer) []assignmentSetting {
	var found []assignmentSetting
	for _, l := range layers {
		if l.bundle != nil {
			if _, isListed := l.bundle.assets[assetKey{library.KindAssignment, fold(assignment)}]; !isListed {
				continue
			}
		}
		for _, setting := range l.assignments {
			if strings.EqualFold(setting.assignment, assignment) {
				found = append(found, setting)
			}
		}
	}
	return found
}

// isExcluded also warns of what later steps set on an excluded assignment.
func (r *resolver) isExcluded(d *draft, settings []assignmentSetting) (excluded bool) {
	last := 0
	for i, setting := range settings {
		if setting.exclude != nil {
			excluded, last, d.provenance.Exclude = *setting.exclude, i, setting.at.String()
		}
	}
	for i, setting := range settings {
		r.reportUnlessUsed(!excluded || i <= last, Problem{Place: setting.at, Warning: true,
			Message: "This has no effect: an earlier step excludes the assignment. Set its exclude to false to bring it back."})
	}
	return excluded
}

func (r *resolver) applySettings(d *draft, settings []assignmentSetting) {
	for _, setting := range settings {
		d.setParameters(setting.parameters)
		if setting.enforce != nil {
			d.Enforce, d.provenance.Enforcement = *setting.enforce, setting.at.String()
		}
		if setting.notScopes != nil {
			d.NotScopes, d.provenance.NotScopes = r.notScopes(setting.notScopes, d.holder), setting.at.String()
		}
		if setting.identity != nil {
			d.Identity, d.provenance.Identity = setting.identity, setting.at.String()
			if d.Location = d.file.body.Location; len(d.Identity) > 0 {
				d.Location = cmp.Or(d.Location, r.location)
			}
		}
		r.setEffects(d, setting.effects)
		r.setMessages(d, setting.messages)
		r.setExemptions(d, setting.exemptions)
	}
}

func (r *resolver) checkAssignment(d *draft) {
	a := d.file
	if length := utf8.RuneCountInString(a.name); length > maxAssignmentName {
		r.problems.Errorf(a.at, "The name %q has %d characters, and Azure allows %d on a management group.", a.name, length, maxAssignmentName)
	}
	if d.Location == library.LocationPlaceholder || d.Location == "" && len(d.Identity) > 0 {
		r.problems.Errorf(Place{Source: "default_location"}, "A value is required, for the assignments that take their location from it.")
	}
	if a.scope != "" && !resourceid.Equal(a.scope, d.Scope) {
		r.problems.Warnf(a.at, "The scope %q is not used: an assignment goes on each group whose archetype lists it. Write %s, or leave it out.", a.scope, scopePlaceholder)
	}
	r.checkFileReferenceIDs(d)
	r.checkEffectLimits(d)
}

// setParameters keeps the spelling under which a parameter was first set, so that a later layer renames nothing.
func (d *draft) setParameters(parameters []parameter) {
	for _, p := range parameters {
		if earlier, ok := d.parameters[p.key]; ok {
			p.name, p.quoted = earlier.name, earlier.quoted
		}
		d.parameters[p.key] = p
	}
}

// scope reads an ID, a subscription's GUID or the name of a group in the hierarchy, and returns that group too.
func (r *resolver) scope(n document.Node) (string, *group) {
	given := n.RequiredString()
	if g := r.groups.find(given); g != nil {
		return g.id, g
	}
	if IsLate(given) {
		return given, nil
	}
	id, err := resourceid.ParseScope(given)
	if err != nil {
		n.Errorf("%q is neither an ID nor a group in the hierarchy.%s", given, suggest.HintOrChoices(given, r.groups.names()))
	}
	return id.String(), nil
}

func (r *resolver) notScopes(items []document.Node, holder *group) []string {
	scopes := make([]string, len(items))
	for i, item := range items {
		var g *group
		if scopes[i], g = r.scope(item); g != nil {
			r.reportUnlessUsed(g.isWithin(holder) || holder.isWithin(g) || g.top == nil,
				Problem{Place: item.At, Warning: true, Message: "This excludes nothing: the group is not below the one that holds the assignment."})
		}
	}
	return scopes
}

// finishParameters writes the parameters in Azure's form, and checks them against a definition from a library.
func (r *resolver) finishParameters(d *draft) {
	to := d.target
	pairs := make([]string, 0, len(d.parameters))
	for _, key := range sortedKeys(d.parameters) {
		p := d.parameters[key]
		d.provenance.Parameters[p.name] = p.source
		pairs = append(pairs, p.quoted+`:{"value":`+p.json+"}")
		if to.policy == nil {
			continue
		}
		if declared := to.policy.declarations.Get(p.name); !declared.IsZero() {
			r.checkType(p.at, p.name, declared, p.value)
		} else {
			r.problems.Errorf(p.at, "%q, which the assignment %q uses, has no parameter %q.%s", to.policy.name, d.Name, p.name, suggest.HintOrChoices(p.name, to.policy.declarations.Keys()))
		}
	}
	d.Parameters = "{" + strings.Join(pairs, ",") + "}"
}
