package policy

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// policyKind is definitions, sets, assignments or exemptions.
type policyKind struct {
	segment string // in paths
	noun    string // in messages
	code    string // in error codes
}

var (
	definitionKind = policyKind{"policyDefinitions", "policy definition", "PolicyDefinition"}
	setKind        = policyKind{"policySetDefinitions", "policy set definition", "PolicySetDefinition"}
	assignmentKind = policyKind{"policyAssignments", "policy assignment", "PolicyAssignment"}
	exemptionKind  = policyKind{"policyExemptions", "policy exemption", "PolicyExemption"}
	policyKinds    = []policyKind{definitionKind, setKind, assignmentKind, exemptionKind}
)

func (k policyKind) resourceType() string { return "Microsoft.Authorization/" + k.segment }

func (k policyKind) id(at arm.Scope, name string) string {
	return at.Child(arm.AuthorizationPath + "/" + k.segment + "/" + name)
}

// parsePolicyID gives the zero kind for anything but the ID of a policy object.
func parsePolicyID(id string) (kind policyKind, at arm.Scope, name string) {
	name = arm.LastSegment(id)
	for _, kind := range policyKinds {
		tail := kind.id(arm.ParseScope("/"), name)
		if cut := len(id) - len(tail); cut >= 0 && strings.EqualFold(id[cut:], tail) {
			return kind, arm.ParseScope(id[:cut]), name
		}
	}
	return policyKind{}, arm.Scope{}, name
}

// ScopeOf gives the scope of the definition, set or assignment with that ID, and false for any other ID.
func ScopeOf(id string) (arm.Scope, bool) {
	kind, at, _ := parsePolicyID(id)
	return at, kind != policyKind{}
}

// policy is a definition, set, assignment or exemption.
type policy struct {
	kind  policyKind
	scope arm.Scope
	name  string
	body  json.RawMessage // exactly what a GET answers

	policyType, category string
	uses                 []string // the IDs of what it refers to
	version              string
	// versions holds its other versions, with nil for one whose content is not known.
	versions map[string]*policy

	// Built-ins are many and mostly unused, so their content is decoded on demand.
	document   func() rawjson.Object
	properties func() rawjson.Object
	parameters func() []parameter
}

func newPolicy(kind policyKind, at arm.Scope, name string, body json.RawMessage) *policy {
	p := &policy{kind: kind, scope: at, name: name, body: body, versions: map[string]*policy{}}
	p.document = sync.OnceValue(func() rawjson.Object { return rawjson.Decoded[rawjson.Object](body) })
	p.properties = sync.OnceValue(func() rawjson.Object { return p.document().Child("properties") })
	p.parameters = sync.OnceValue(func() []parameter { return declaredIn(p.properties()) })

	summary := rawjson.Decoded[struct {
		Properties struct {
			PolicyType, Version, PolicyDefinitionID string
			Versions                                []string
			Metadata                                struct{ Category, Version string }
			PolicyDefinitions                       []struct{ PolicyDefinitionID string }
		}
	}](body).Properties
	p.policyType, p.category = summary.PolicyType, summary.Metadata.Category
	p.version = cmp.Or(summary.Version, summary.Metadata.Version, firstVersion)
	for _, version := range summary.Versions {
		if !strings.EqualFold(version, p.version) {
			p.versions[arm.Fold(version)] = nil
		}
	}
	if kind == assignmentKind {
		p.uses = []string{summary.PolicyDefinitionID}
	}
	for _, reference := range summary.PolicyDefinitions {
		p.uses = append(p.uses, reference.PolicyDefinitionID)
	}
	return p
}

func (p *policy) id() string { return p.kind.id(p.scope, p.name) }

func (p *policy) Key() string { return arm.Fold(p.id()) }

func (p *policy) At() arm.Scope { return p.scope }

func (p *policy) Indexes() []string {
	if p.scope.Key == "/" {
		return []string{arm.AtScope("/")}
	}
	return append(lists.Map(p.uses, userOf), arm.AtScope(p.scope.Key), arm.InNode(p.scope.Node()), arm.Everything)
}

func userOf(id string) string { return "uses " + arm.ParseScope(id).Key }

func (s *Store) findPolicy(id string) *policy {
	kind, at, name := parsePolicyID(id)
	if kind == (policyKind{}) {
		return nil
	}
	return s.policies[kind].Get(kind.id(at, name))
}

// usersOf lists the assignments and sets that refer to p.
func (s *Store) usersOf(p *policy) []*policy {
	return append(s.policies[assignmentKind].In(userOf(p.id())), s.policies[setKind].In(userOf(p.id()))...)
}

func (s *Store) removePolicy(p *policy, writer arm.Observer) {
	if p.kind == assignmentKind {
		delete(s.tenant.Principals, p.document().Child("identity").Text("principalId"))
	}
	s.policies[p.kind].Remove(p.Key(), writer)
}

const firstVersion = "1.0.0"

// history is every version of p, itself included.
func (p *policy) history() map[string]*policy {
	all := map[string]*policy{}
	if p != nil {
		maps.Copy(all, p.versions)
		all[arm.Fold(p.version)] = p
	}
	return all
}

// withHistory is p with those versions besides its own, listed in its body.
func (p *policy) withHistory(history map[string]*policy) *policy {
	history[arm.Fold(p.version)] = p
	properties := p.properties().With("versions", newestFirst(history))
	next := newPolicy(p.kind, p.scope, p.name, rawjson.Encode(p.document().With("properties", properties)))
	delete(history, arm.Fold(p.version))
	next.versions = history
	return next
}

func newestFirst(history map[string]*policy) []string {
	return slices.SortedFunc(maps.Keys(history), func(a, b string) int {
		return cmp.Or(slices.Compare(versionNumbers(b), versionNumbers(a)), strings.Compare(a, b))
	})
}
