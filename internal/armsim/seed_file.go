package armsim

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

type seedFile struct {
	Groups        []struct{ Name, DisplayName, Parent string }
	DefaultGroup  string
	Subscriptions []struct{ ID, Group string }
	Principals    []Principal
	Callers       []Caller
	Roles         []Role
	Grants        []Grant
	Locks         []string
	Policies      []object
}

// Seed adds the objects in a JSON seed file, whose format is in the simulator's guide. Unlike the methods that add one
// object, it checks what they refer to, and stops with an error at the first that it cannot add.
func (t *Tenant) Seed(content []byte) error {
	var seed seedFile
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, byteOrderMark)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&seed); err != nil {
		return fmt.Errorf("reading the seed: %w", err)
	}
	if decoder.More() {
		return errors.New("reading the seed: there is more after its closing brace")
	}
	if err := t.seedGroups(seed); err != nil {
		return err
	}
	if err := t.seedAccess(seed); err != nil {
		return err
	}
	for _, p := range seed.Policies {
		if err := t.PutPolicy(p.text("id"), string(encode(p))); err != nil {
			return fmt.Errorf("policy %q: %w", p.text("id"), err)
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
		switch problem := groupNameProblem(g.Name); {
		case problem != "":
			return fmt.Errorf("group %q: %s", g.Name, problem)
		case exists(g.Name):
			return fmt.Errorf("group %q exists already", g.Name)
		case !exists(g.Parent):
			return fmt.Errorf("group %q: its parent %q is not listed before it", g.Name, g.Parent)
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
		if !isGUID(lastSegment(sub.ID)) {
			return fmt.Errorf("subscription %q: its id is not a GUID", sub.ID)
		}
		if !exists(sub.Group) {
			return fmt.Errorf("subscription %q: there is no group %q", sub.ID, sub.Group)
		}
		t.Place(sub.ID, sub.Group)
	}
	return nil
}

func (t *Tenant) seedAccess(seed seedFile) error {
	for _, principal := range seed.Principals {
		if !isGUID(principal.ID) {
			return fmt.Errorf("principal %q: its id is not a GUID", principal.ID)
		}
		t.AddPrincipal(principal)
	}
	for _, caller := range seed.Callers {
		if !isGUID(caller.ObjectID) || !isGUID(caller.ClientID) || caller.Secret == "" {
			return fmt.Errorf("caller %q: it needs GUIDs as objectId and clientId, and a secret", caller.ClientID)
		}
		t.AddCaller(caller)
	}
	for _, role := range seed.Roles {
		if role.Name == "" || role.ID != "" && !isGUID(lastSegment(role.ID)) {
			return fmt.Errorf("role %q: it needs a name, and its id, if given, must be a GUID", role.Name)
		}
		t.AddRole(role)
	}
	for _, grant := range seed.Grants {
		role, found := t.Role(grant.RoleID)
		switch {
		case !found:
			return fmt.Errorf("grant at %q: there is no role %q", grant.Scope, grant.RoleID)
		case grant.Scope == "" || parseScope(grant.Scope).malformed:
			return fmt.Errorf("grant at %q: that is not a scope", grant.Scope)
		case !isGUID(grant.PrincipalID):
			return fmt.Errorf("grant at %q: its principalId %q is not a GUID", grant.Scope, grant.PrincipalID)
		}
		grant.RoleID = role.ID
		t.AddGrant(grant)
	}
	for _, locked := range seed.Locks {
		if at := parseScope(locked); at.malformed || at.subscription == "" {
			return fmt.Errorf("lock on %q: that is not a subscription or something in one", locked)
		}
		t.Lock(locked)
	}
	return nil
}
