package archetype

import (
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
	parameters map[string]parameter // By lower-case name.
	provenance Provenance
}

// placeAssignment applies, in order: the file, archetypes, extensions, default values and overrides.
func (r *resolver) placeAssignment(g *group, m asset, fromLibraries, overrides []layer) {
	a := r.assignmentFor(r.catalog.assignments.Get(m.name), g)
	r.checkAssignment(a, g)
	g.assignments = append(g.assignments, a.name)

	source := a.at.Source
	d := &draft{
		PolicyAssignment: a.body,
		parameters:       make(map[string]parameter, len(a.parameters)),
		provenance:       Provenance{File: source, PlacedBy: m.at.Source, Enforcement: source, NotScopes: source},
	}
	d.setParameters(a.parameters)
	r.applyLayers(d, g, fromLibraries)
	d.setParameters(r.defaults[fold(a.name)])
	r.applyLayers(d, g, overrides)

	to := r.locate(a.target, g)
	d.ID, d.Scope, d.PolicyDefinitionID = g.childID(assignmentType, a.name), g.id, to.id
	r.finishParameters(d, to)
	r.finishMessages(d, to, a.at)

	key := g.key(a.name)
	r.result.PolicyAssignments[key] = d.PolicyAssignment
	r.result.Provenance[key] = d.provenance
	if unresolved := r.unresolved(d, to); len(unresolved) > 0 {
		r.result.UnresolvedPlaceholders[key] = unresolved
	}
}

func (r *resolver) checkAssignment(a *assignment, g *group) {
	if length := utf8.RuneCountInString(a.name); length > maxAssignmentName {
		r.problems.Errorf(a.at, "The name %q has %d characters, and Azure allows %d on a management group.", a.name, length, maxAssignmentName)
	}
	if a.body.Location == library.LocationPlaceholder || a.body.Location == "" && len(a.body.Identity) > 0 {
		r.problems.Errorf(Place{Source: "default_location"}, "A value is required, for the assignments that take their location from it.")
	}
	if a.scope != "" && !resourceid.Equal(a.scope, g.id) {
		r.problems.Warnf(a.at, "The scope %q is not used: an assignment goes on each group whose archetype lists it. Write %s, or leave it out.", a.scope, scopePlaceholder)
	}
}

func (r *resolver) applyLayers(d *draft, g *group, layers []layer) {
	key := assetKey{library.KindAssignment, fold(d.Name)}
	for _, l := range layers {
		if l.bundle != nil {
			if _, isListed := l.bundle.assets[key]; !isListed {
				continue
			}
		}
		for _, setting := range l.assignments {
			if !strings.EqualFold(setting.assignment, d.Name) {
				continue
			}
			d.setParameters(setting.parameters)
			if setting.enforce != nil {
				d.Enforce, d.provenance.Enforcement = *setting.enforce, setting.at.String()
			}
			if setting.notScopes != nil {
				d.NotScopes, d.provenance.NotScopes = r.scopes(setting.notScopes, g), setting.at.String()
			}
		}
	}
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

// scopes reads excluded scopes, each an ID, a subscription's GUID or the name of a group in the hierarchy.
func (r *resolver) scopes(items []document.Node, holder *group) []string {
	scopes := make([]string, len(items))
	for i, item := range items {
		given := item.RequiredString()
		if g := r.groups.find(given); g != nil {
			scopes[i] = g.id
			r.excluded[item.At] = r.excluded[item.At] || g.isWithin(holder) || holder.isWithin(g) || g.top == nil
		} else if IsLate(given) {
			scopes[i] = given
		} else if id, err := resourceid.ParseScope(given); err == nil {
			scopes[i] = id.String()
		} else {
			item.Errorf("%q is neither an ID nor a group in the hierarchy.%s", given, suggest.HintOrChoices(given, r.groups.names()))
		}
	}
	return scopes
}

// checkExclusionsUsed warns of an excluded group that is on another branch than every assignment it was given to.
func (r *resolver) checkExclusionsUsed() {
	for at, reached := range r.excluded {
		if !reached {
			r.problems.Warnf(at, "This excludes nothing: the group is not below the one that holds the assignment.")
		}
	}
}

// finishParameters writes the parameters in Azure's form, and checks them against a definition from a library.
func (r *resolver) finishParameters(d *draft, to target) {
	d.provenance.Parameters = make(map[string]string, len(d.parameters))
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

func (r *resolver) finishMessages(d *draft, to target, at Place) {
	if len(d.Messages) > 0 && to.definition != nil && !slices.Contains(resourceManagerModes, to.definition.mode) {
		r.problems.Warnf(at, "The non-compliance messages are not deployed: Azure takes none for a definition of the mode %s.", to.definition.mode)
		d.Messages = []Message{}
	}
	verb := "should"
	if d.Enforce {
		verb = "must"
	}
	d.Messages = slices.Clone(d.Messages)
	for i := range d.Messages {
		d.Messages[i].Content = strings.ReplaceAll(d.Messages[i].Content, "{enforcementMode}", verb)
	}
}
