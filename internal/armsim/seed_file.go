package armsim

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/policy"
)

type seedFile struct {
	Groups          []struct{ Name, DisplayName, Parent string }
	DefaultGroup    string
	Subscriptions   []struct{ ID, Group string }
	Resources       []string // nil leaves every one existing
	Principals      []Principal
	Callers         []Caller
	Roles           []Role
	RoleAssignments []RoleAssignment
	Grants          []RoleAssignment // the older key for the same
	Locks           []string
	Policies        []rawjson.Object
	NonCompliant    []NonCompliantResource
}

// Seed adds the objects in a JSON seed file, whose format is in the simulator's guide. Unlike the methods that add one
// object, it checks what they refer to, and stops with an error at the first that it cannot add.
func (t *Tenant) Seed(content []byte) error {
	var seed seedFile
	if err := rawjson.DecodeFile(content, &seed, (*json.Decoder).DisallowUnknownFields); err != nil {
		return fmt.Errorf("reading the seed: %w", err)
	}
	for _, add := range []func(seedFile) error{t.seedGroups, t.seedResources, t.seedDirectory, t.seedRoles, t.seedRoleAssignments, t.seedPolicies, t.seedNonCompliant, t.seedLocks} {
		if err := add(seed); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tenant) seedGroups(seed seedFile) error {
	exists := func(name string) bool {
		_, found := t.Group(cmp.Or(name, TenantID))
		return found
	}
	for _, g := range seed.Groups {
		switch problem := arm.GroupNameProblem(g.Name); {
		case problem != "":
			return fmt.Errorf("group %q: %s", g.Name, problem)
		case exists(g.Name):
			return fmt.Errorf("group %q exists already", g.Name)
		case !exists(g.Parent):
			return fmt.Errorf("group %q: its parent %q is not listed before it", g.Name, g.Parent)
		}
		if t.level(g.Parent) >= arm.DeepestLevel {
			return fmt.Errorf("group %q: Azure allows only %d levels below the root", g.Name, arm.DeepestLevel)
		}
		t.AddGroup(g.Name, g.Parent)
		t.RenameGroup(g.Name, cmp.Or(g.DisplayName, g.Name))
	}
	if !exists(seed.DefaultGroup) {
		return fmt.Errorf("defaultGroup: there is no group %q", seed.DefaultGroup)
	}
	if seed.DefaultGroup != "" {
		t.SetDefaultGroup(seed.DefaultGroup)
	}
	for _, sub := range seed.Subscriptions {
		if !arm.IsGUID(arm.LastSegment(sub.ID)) {
			return fmt.Errorf("subscription %q: its id is not a GUID", sub.ID)
		}
		if !exists(sub.Group) {
			return fmt.Errorf("subscription %q: there is no group %q", sub.ID, sub.Group)
		}
		t.Place(sub.ID, sub.Group)
	}
	return nil
}

func (t *Tenant) seedResources(seed seedFile) error {
	if seed.Resources == nil {
		return nil
	}
	t.SetResources(seed.Resources...)
	for _, id := range seed.Resources {
		if arm.ParseScope(id).Tracked() == nil {
			return fmt.Errorf("resource %q: that is not a resource group or something in one", id)
		}
		if err := t.checkScope(id); err != nil {
			return fmt.Errorf("resource %q: %w", id, err)
		}
	}
	return nil
}

// level is zero for the root.
func (t *Tenant) level(group string) int {
	defer t.tenant.Lock()()
	return len(t.tenant.PathTo(cmp.Or(arm.LastSegment(group), TenantID))) - 1
}

var principalTypes = []string{UserPrincipal, GroupPrincipal, ServicePrincipal, "ForeignGroup", "Device", "AgentUser", "AgentServicePrincipal"}

func (t *Tenant) seedDirectory(seed seedFile) error {
	for _, principal := range seed.Principals {
		principal.Type = lists.Respelled(cmp.Or(principal.Type, ServicePrincipal), principalTypes...)
		switch {
		case !arm.IsGUID(principal.ID):
			return fmt.Errorf("principal %q: its id is not a GUID", principal.ID)
		case !slices.Contains(principalTypes, principal.Type):
			return fmt.Errorf("principal %q: its type %q is not one of %s", principal.ID, principal.Type, strings.Join(principalTypes, ", "))
		case len(lists.Filter(principal.MemberOf, arm.IsGUID)) < len(principal.MemberOf):
			return fmt.Errorf("principal %q: its memberOf must list GUIDs", principal.ID)
		}
		t.AddPrincipal(principal)
	}
	for _, caller := range seed.Callers {
		if !arm.IsGUID(caller.ObjectID) || !arm.IsGUID(caller.ClientID) || caller.Secret == "" {
			return fmt.Errorf("caller %q: it needs GUIDs as objectId and clientId, and a secret", caller.ClientID)
		}
		t.AddCaller(caller)
	}
	return nil
}

func (t *Tenant) seedRoles(seed seedFile) error {
	for _, role := range seed.Roles {
		if role.Name == "" || role.ID != "" && !arm.IsGUID(arm.LastSegment(role.ID)) {
			return fmt.Errorf("role %q: it needs a name, and its id, if given, must be a GUID", role.Name)
		}
		if other, taken := t.Role(role.Name); taken && other.ID != arm.Fold(arm.LastSegment(role.ID)) {
			return fmt.Errorf("role %q exists already", role.Name)
		}
		for _, assignable := range role.AssignableScopes {
			if err := t.checkScope(assignable); err != nil {
				return fmt.Errorf("role %q: assignable scope %q: %w", role.Name, assignable, err)
			}
		}
		t.AddRole(role)
	}
	return nil
}

func (t *Tenant) seedRoleAssignments(seed seedFile) error {
	for _, assignment := range slices.Concat(seed.RoleAssignments, seed.Grants) {
		role, found := t.Role(assignment.RoleID)
		_, taken := t.RoleAssignment(assignment.Name)
		switch err := t.checkScope(assignment.Scope); {
		case err != nil:
			return fmt.Errorf("role assignment at %q: %w", assignment.Scope, err)
		case !found:
			return fmt.Errorf("role assignment at %q: there is no role %q", assignment.Scope, assignment.RoleID)
		case !arm.IsGUID(assignment.PrincipalID):
			return fmt.Errorf("role assignment at %q: its principalId %q is not a GUID", assignment.Scope, assignment.PrincipalID)
		case taken || assignment.Name != "" && !arm.IsGUID(assignment.Name):
			return fmt.Errorf("role assignment at %q: its name %q must be a GUID that no other role assignment has", assignment.Scope, assignment.Name)
		}
		assignment.RoleID = role.ID
		t.AddRoleAssignment(assignment)
	}
	return nil
}

func (t *Tenant) seedLocks(seed seedFile) error {
	for _, locked := range seed.Locks {
		if arm.ParseScope(locked).Subscription == "" {
			return fmt.Errorf("lock on %q: that is not a subscription or something in one", locked)
		}
		if err := t.checkScope(locked); err != nil {
			return fmt.Errorf("lock on %q: %w", locked, err)
		}
		t.Lock(locked)
	}
	return nil
}

func (t *Tenant) seedPolicies(seed seedFile) error {
	for _, p := range seed.Policies {
		id := p.Text("id")
		at, isPolicy := policy.ScopeOf(id)
		if !isPolicy {
			return fmt.Errorf("policy %q: its id is not that of a policy definition, set or assignment", id)
		}
		err := t.checkScope(at.Text)
		if err == nil {
			err = t.PutPolicy(id, string(rawjson.Encode(p)))
		}
		if err != nil {
			return fmt.Errorf("policy %q: %w", id, err)
		}
	}
	return nil
}

func (t *Tenant) seedNonCompliant(seed seedFile) error {
	for _, resource := range seed.NonCompliant {
		if err := t.checkScope(resource.ID); err != nil {
			return fmt.Errorf("non-compliant resource %q: %w", resource.ID, err)
		}
		if _, isPolicy := policy.ScopeOf(resource.AssignmentID); !isPolicy {
			return fmt.Errorf("non-compliant resource %q: its assignmentId is not that of a policy assignment", resource.ID)
		}
	}
	t.SetNonCompliant(seed.NonCompliant...)
	return nil
}

// checkScope refuses a scope that no request could reach.
func (t *Tenant) checkScope(id string) error {
	defer t.tenant.Lock()()
	switch at := arm.ParseScope(id); {
	case id == "" || at.Malformed:
		return errors.New("that is not a scope")
	case at.Group != "" && t.tenant.Groups.Get(at.Group) == nil:
		return fmt.Errorf("there is no group %q", arm.LastSegment(id))
	case at.Subscription != "" && t.tenant.Subscriptions.Get(at.Subscription) == nil:
		return fmt.Errorf("there is no subscription %q", at.Subscription)
	case t.tenant.Resources != nil && slices.ContainsFunc(at.Tracked(), func(s arm.Scope) bool { return !t.tenant.Resources[s.Key] }):
		return errors.New("that is not among the resources")
	}
	return nil
}
