package policyjson

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MatchReferences gives each wanted reference the reference ID and version that it leaves out.
//
// They follow the reference, never its position, because exemptions and messages point at them. A wanted reference is the
// prior one with its reference ID, else the one with its definition and values, else the next unmatched one of its
// definition. A new reference gets an ID derived from its content, and an unknown version, which Azure will choose.
// Whatever depends on a field that is not known yet is left unknown.
func MatchReferences(prior, wanted []Reference) []Reference {
	m := matching{prior: prior, wanted: wanted, partner: map[int]int{}, taken: map[int]bool{}}
	named := func(w Reference) bool { return w.ReferenceID != "" }
	m.pair(named, func(w Reference) string { return w.ReferenceID })
	m.pair(named, func(w Reference) string { return strings.ToLower(w.ReferenceID) })
	undecided := m.matchByContent()

	ids := usedReferenceIDs(prior, wanted)
	filledIn := slices.Clone(wanted)
	for i := range filledIn {
		reference := &filledIn[i]
		j, matched := m.partner[i]
		if reference.Version == "" && !reference.Unknown.Version {
			if matched && !reference.Unknown.DefinitionID && reference.definitionKey() == prior[j].definitionKey() {
				reference.Version = prior[j].Version
			} else {
				reference.Unknown.Version = true
			}
		}
		switch {
		case reference.ReferenceID != "":
		case matched:
			reference.ReferenceID = prior[j].ReferenceID
		case undecided(*reference):
			reference.Unknown.ReferenceID = true
		default:
			reference.ReferenceID = ids.issue(*reference)
		}
	}
	return filledIn
}

type matching struct {
	prior, wanted []Reference
	partner       map[int]int  // From a wanted reference's position to its prior one.
	taken         map[int]bool // The prior positions that have a partner.
}

// matchByContent pairs the references that no reference ID has paired. It returns a test for those whose partner cannot
// be told yet.
func (m matching) matchByContent() (undecided func(Reference) bool) {
	var vague []Reference
	for i, reference := range m.wanted {
		if reference.Unknown.ReferenceID {
			return func(Reference) bool { return true } // It may turn out to name any prior reference.
		}
		if _, matched := m.partner[i]; !matched && reference.isVague() {
			vague = append(vague, reference)
		}
	}
	undecided = func(w Reference) bool {
		return slices.ContainsFunc(vague, func(v Reference) bool {
			return v.Unknown.DefinitionID || v.definitionKey() == w.definitionKey()
		})
	}

	// Where a prior reference has a twin to spare, a vague reference may be that twin, and so decide which is which.
	spare := m.spareTwins()
	sure := func(w Reference) bool { return !w.isVague() && (spare[w.contentKey()] <= 0 || !undecided(w)) }
	m.pairUnnamedFirst(sure, func(w Reference) string { return w.contentKey() + "\n" + w.groupsKey() })
	m.pairUnnamedFirst(sure, Reference.contentKey)
	m.pairUnnamedFirst(func(w Reference) bool { return !undecided(w) }, Reference.definitionKey)
	return undecided
}

// isVague reports whether a field that references are matched by is unknown.
func (m Reference) isVague() bool {
	return m.Unknown.DefinitionID || m.Unknown.ParameterValues || m.Unknown.Groups
}

// spareTwins counts, by content, how many more unmatched references there were than are known to be wanted.
func (m matching) spareTwins() map[string]int {
	spare := map[string]int{}
	for j, reference := range m.prior {
		if !m.taken[j] {
			spare[reference.contentKey()]++
		}
	}
	for i, reference := range m.wanted {
		if _, matched := m.partner[i]; !matched && !reference.isVague() {
			spare[reference.contentKey()]--
		}
	}
	return spare
}

// pairUnnamedFirst lets references without a reference ID choose first. One with a new ID only needs its old version.
func (m matching) pairUnnamedFirst(eligible func(Reference) bool, key func(Reference) string) {
	m.pair(func(w Reference) bool { return w.ReferenceID == "" && eligible(w) }, key)
	m.pair(eligible, key)
}

// pair matches the eligible references with unmatched prior ones of the same key, in order.
func (m matching) pair(eligible func(Reference) bool, key func(Reference) string) {
	free := map[string][]int{}
	for j, reference := range m.prior {
		if !m.taken[j] {
			k := key(reference)
			free[k] = append(free[k], j)
		}
	}
	for i, reference := range m.wanted {
		if _, matched := m.partner[i]; matched || !eligible(reference) {
			continue
		}
		if k := key(reference); len(free[k]) > 0 {
			m.partner[i], m.taken[free[k][0]] = free[k][0], true
			free[k] = free[k][1:]
		}
	}
}

type referenceIDs map[string]bool

// usedReferenceIDs includes those of removed references, whose exemptions must not pass to a newcomer.
func usedReferenceIDs(prior, wanted []Reference) referenceIDs {
	used := referenceIDs{}
	for _, reference := range slices.Concat(prior, wanted) {
		used[strings.ToLower(reference.ReferenceID)] = true
	}
	return used
}

// issue returns an unused ID in the decimal form that Azure generates.
func (used referenceIDs) issue(reference Reference) string {
	content := reference.contentKey()
	for attempt := 0; ; attempt++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", content, attempt))
		if id := strconv.FormatUint(binary.BigEndian.Uint64(sum[:]), 10); !used[id] {
			used[id] = true
			return id
		}
	}
}
