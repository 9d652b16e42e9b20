package armsim

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// policyKind is definitions, sets or assignments.
type policyKind struct {
	segment string // in paths
	noun    string // in messages
	code    string // in error codes
}

var (
	definitionKind = policyKind{"policyDefinitions", "policy definition", "PolicyDefinition"}
	setKind        = policyKind{"policySetDefinitions", "policy set definition", "PolicySetDefinition"}
	assignmentKind = policyKind{"policyAssignments", "policy assignment", "PolicyAssignment"}
	policyKinds    = []policyKind{definitionKind, setKind, assignmentKind}
)

func (k policyKind) resourceType() string { return "Microsoft.Authorization/" + k.segment }

func (k policyKind) id(at scope, name string) string {
	return at.child(authorizationPath + "/" + k.segment + "/" + name)
}

// parsePolicyID gives the zero kind for anything but the ID of a policy object.
func parsePolicyID(id string) (kind policyKind, at scope, name string) {
	name = lastSegment(id)
	for _, kind := range policyKinds {
		tail := kind.id(parseScope("/"), name)
		if cut := len(id) - len(tail); cut >= 0 && strings.EqualFold(id[cut:], tail) {
			return kind, parseScope(id[:cut]), name
		}
	}
	return policyKind{}, scope{}, name
}

// policy is a definition, set or assignment.
type policy struct {
	kind  policyKind
	scope scope
	name  string
	body  json.RawMessage // exactly what a GET answers

	policyType, category string
	uses                 []string // the IDs of what it refers to
	version              string
	// versions holds its other versions, with nil for one whose content is not known.
	versions map[string]*policy

	// Built-ins are many and mostly unused, so their content is decoded on demand.
	document   func() object
	properties func() object
	parameters func() []parameter
}

func newPolicy(kind policyKind, at scope, name string, body json.RawMessage) *policy {
	p := &policy{kind: kind, scope: at, name: name, body: body, versions: map[string]*policy{}}
	p.document = sync.OnceValue(func() object { return decoded[object](body) })
	p.properties = sync.OnceValue(func() object { return p.document().child("properties") })
	p.parameters = sync.OnceValue(func() []parameter { return declaredIn(p.properties()) })

	summary := decoded[struct {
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
			p.versions[fold(version)] = nil
		}
	}
	if kind == assignmentKind {
		p.uses = []string{summary.PolicyDefinitionID}
	}
	for _, member := range summary.PolicyDefinitions {
		p.uses = append(p.uses, member.PolicyDefinitionID)
	}
	return p
}

func (p *policy) id() string  { return p.kind.id(p.scope, p.name) }
func (p *policy) key() string { return fold(p.id()) }
func (p *policy) at() scope   { return p.scope }

func (p *policy) indexes() []string {
	if p.scope.key == "/" {
		return []string{atScope("/")}
	}
	return append(mapped(p.uses, userOf), atScope(p.scope.key), inNode(p.scope.node()), everything)
}

func userOf(id string) string { return "uses " + parseScope(id).key }

func (s *store) findPolicy(id string) *policy {
	kind, at, name := parsePolicyID(id)
	if kind == (policyKind{}) {
		return nil
	}
	return s.policies[kind].get(kind.id(at, name))
}

// usersOf lists the assignments and sets that refer to p.
func (s *store) usersOf(p *policy) []*policy {
	return append(s.policies[assignmentKind].in(userOf(p.id())), s.policies[setKind].in(userOf(p.id()))...)
}

func (s *store) removePolicy(p *policy, writer observer) {
	if p.kind == assignmentKind {
		delete(s.principals, p.document().child("identity").text("principalId"))
	}
	s.policies[p.kind].remove(p.key(), writer)
}

const firstVersion = "1.0.0"

// history is every version of p, itself included.
func (p *policy) history() map[string]*policy {
	all := map[string]*policy{}
	if p != nil {
		maps.Copy(all, p.versions)
		all[fold(p.version)] = p
	}
	return all
}

// withHistory is p with those versions besides its own, listed in its body.
func (p *policy) withHistory(history map[string]*policy) *policy {
	history[fold(p.version)] = p
	properties := p.properties().with("versions", newestFirst(history))
	next := newPolicy(p.kind, p.scope, p.name, encode(p.document().with("properties", properties)))
	delete(history, fold(p.version))
	next.versions = history
	return next
}

func newestFirst(history map[string]*policy) []string {
	return slices.SortedFunc(maps.Keys(history), func(a, b string) int {
		return cmp.Or(slices.Compare(versionNumbers(b), versionNumbers(a)), strings.Compare(a, b))
	})
}

// versionNumbers gives -1 for a wildcard, and nil for what is no version.
func versionNumbers(version string) []int {
	release, _, _ := strings.Cut(version, "-")
	var numbers []int
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if part == "*" {
			number = -1
		} else if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != 3 {
		return nil
	}
	return numbers
}

// pinned finds the newest version that fits a pin such as 1.*.*, and its content if that is known. A suffix such as
// -preview is ignored on both sides.
func (p *policy) pinned(pin string) (version string, content *policy) {
	history, want := p.history(), versionNumbers(pin)
	for _, version := range newestFirst(history) {
		if want != nil && slices.EqualFunc(want, versionNumbers(version), func(w, n int) bool { return w == n || w < 0 }) {
			return version, history[version]
		}
	}
	return "", nil
}

// defaultPin is what Azure fills in for an omitted definitionVersion.
func (c *call) defaultPin(target *policy) string {
	major, _, _ := strings.Cut(target.version, ".")
	if c.behaviour.PreviewVersionStamp && strings.HasSuffix(fold(target.version), "-preview") {
		return major + ".*.*-preview"
	}
	return major + ".*.*"
}
