package policyjson

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// SettleMembers gives each wanted member the reference ID and version that it leaves out.
//
// They follow the member, never its position, because exemptions and messages point at them. A wanted member is the
// prior one with its reference ID, else the one with its definition and arguments, else the next unmatched one of its
// definition. A new member gets an ID derived from its content, and an unknown version, which Azure will choose.
// Whatever depends on a field that is not known yet is left unknown.
func SettleMembers(prior, wanted []Member) []Member {
	m := matching{prior: prior, wanted: wanted, partner: map[int]int{}, taken: map[int]bool{}}
	m.pair(func(w Member) bool { return w.ReferenceID != "" }, func(w Member) string { return strings.ToLower(w.ReferenceID) })
	undecided := m.matchByContent()

	ids := usedReferenceIDs(prior, wanted)
	settled := slices.Clone(wanted)
	for i := range settled {
		member := &settled[i]
		j, matched := m.partner[i]
		if member.Version == "" && !member.Unknown.Version {
			if matched && !member.Unknown.DefinitionID && member.definitionKey() == prior[j].definitionKey() {
				member.Version = prior[j].Version
			} else {
				member.Unknown.Version = true
			}
		}
		switch {
		case member.ReferenceID != "":
		case matched:
			member.ReferenceID = prior[j].ReferenceID
		case undecided(*member):
			member.Unknown.ReferenceID = true
		default:
			member.ReferenceID = ids.issue(*member)
		}
	}
	return settled
}

type matching struct {
	prior, wanted []Member
	partner       map[int]int  // From a wanted member's position to its prior one.
	taken         map[int]bool // The prior positions that have a partner.
}

// matchByContent pairs the members that no reference ID has paired. It returns a test for those whose partner cannot
// be told yet.
func (m matching) matchByContent() (undecided func(Member) bool) {
	var vague []Member
	for i, member := range m.wanted {
		if member.Unknown.ReferenceID {
			return func(Member) bool { return true } // It may turn out to name any prior member.
		}
		if _, matched := m.partner[i]; !matched && member.isVague() {
			vague = append(vague, member)
		}
	}
	undecided = func(w Member) bool {
		return slices.ContainsFunc(vague, func(v Member) bool {
			return v.Unknown.DefinitionID || v.definitionKey() == w.definitionKey()
		})
	}

	// Where a prior member has a twin to spare, a vague member may be that twin, and so decide which is which.
	spare := m.spareTwins()
	sure := func(w Member) bool { return !w.isVague() && (spare[w.contentKey()] <= 0 || !undecided(w)) }
	m.pairUnnamedFirst(sure, func(w Member) string { return w.contentKey() + "\n" + w.groupsKey() })
	m.pairUnnamedFirst(sure, Member.contentKey)
	m.pairUnnamedFirst(func(w Member) bool { return !undecided(w) }, Member.definitionKey)
	return undecided
}

// isVague reports whether a field that members are matched by is unknown.
func (m Member) isVague() bool {
	return m.Unknown.DefinitionID || m.Unknown.Arguments || m.Unknown.Groups
}

// spareTwins counts, by content, how many more unmatched members there were than are known to be wanted.
func (m matching) spareTwins() map[string]int {
	spare := map[string]int{}
	for j, member := range m.prior {
		if !m.taken[j] {
			spare[member.contentKey()]++
		}
	}
	for i, member := range m.wanted {
		if _, matched := m.partner[i]; !matched && !member.isVague() {
			spare[member.contentKey()]--
		}
	}
	return spare
}

// pairUnnamedFirst lets members without a reference ID choose first. One with a new ID only needs its old version.
func (m matching) pairUnnamedFirst(eligible func(Member) bool, key func(Member) string) {
	m.pair(func(w Member) bool { return w.ReferenceID == "" && eligible(w) }, key)
	m.pair(eligible, key)
}

// pair matches the eligible members with unmatched prior ones of the same key, in order.
func (m matching) pair(eligible func(Member) bool, key func(Member) string) {
	free := map[string][]int{}
	for j, member := range m.prior {
		if !m.taken[j] {
			k := key(member)
			free[k] = append(free[k], j)
		}
	}
	for i, member := range m.wanted {
		if _, matched := m.partner[i]; matched || !eligible(member) {
			continue
		}
		if k := key(member); len(free[k]) > 0 {
			m.partner[i], m.taken[free[k][0]] = free[k][0], true
			free[k] = free[k][1:]
		}
	}
}

type referenceIDs map[string]bool

// usedReferenceIDs includes those of removed members, whose exemptions must not pass to a newcomer.
func usedReferenceIDs(prior, wanted []Member) referenceIDs {
	used := referenceIDs{}
	for _, member := range slices.Concat(prior, wanted) {
		used[strings.ToLower(member.ReferenceID)] = true
	}
	return used
}

// issue returns an unused ID in the decimal form that Azure generates.
func (used referenceIDs) issue(member Member) string {
	content := member.contentKey()
	for attempt := 0; ; attempt++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%d", content, attempt))
		if id := strconv.FormatUint(binary.BigEndian.Uint64(sum[:]), 10); !used[id] {
			used[id] = true
			return id
		}
	}
}
