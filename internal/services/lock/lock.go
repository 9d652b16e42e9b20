// Package lock serves management locks.
package lock

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-azure-sdk/resource-manager/resources/2020-05-01/managementlocks"
	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/locks"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

const maxNotes = 512

// Resources returns the lock, under its own name and azurerm's.
func Resources() map[string]protocol.Resource {
	return lifecycle.Serve(resource, lifecycle.Name{Type: "azscope_management_lock"}, lifecycle.Name{Type: "azurerm_management_lock"})
}

func resource(lifecycle.Name) lifecycle.Resource[locks.Lock] {
	return lifecycle.Resource[locks.Lock]{
		Description: "Protects a subscription, resource group or resource from deletion or change. Its level and notes change in place, " +
			"and `-replace` keeps it, so neither leaves the scope unprotected.\n\n" +
			"## Locks apply to Terraform too\n\n" +
			"`CanNotDelete` blocks deleting the role and policy assignments at and below its scope, and `ReadOnly` also blocks writing them. " +
			"Give the lock a `depends_on` for those, so that it is created after them and destroyed before them.",
		Fields: attribute.Fields{
			"name": attribute.RequiredString("The last part of the ID. A change other than of letter case replaces the lock.", attribute.Valid("name", parseName)),
			"scope": attribute.RequiredString("The ID of the subscription, resource group or resource, or a subscription's GUID. A change replaces the lock.",
				attribute.Valid("scope", parseScope)),
			"lock_level": attribute.RequiredString("`CanNotDelete` or `ReadOnly`.", attribute.Valid("lock level", parseLevel)),
			"notes":      attribute.OptionalString("Why the scope is locked, in up to 512 characters.", attribute.UpTo("notes", maxNotes)),
		},
		Spellings: lifecycle.Spellings{Strings: map[string]func(string) string{
			"name": lifecycle.NameSpelling, "scope": lifecycle.IDSpelling(parseScope), "lock_level": lifecycle.NameSpelling,
		}},
		Identity:               []string{"name", "scope"},
		ForceNew:               []string{"name", "scope"},
		KeptThroughReplacement: true,

		Store:   func(client *azure.Client) *azure.Store[locks.Lock] { return locks.For(client).Locks },
		Expand:  expand,
		Flatten: flatten,
		ParseID: parseID,
		Advice:  advice,
		List: &lifecycle.List[locks.Lock]{
			Description: "Lists the management locks at and under `scope`. Inherited ones are left out.",
			Find:        locks.Find,
			DisplayName: func(lock locks.Lock) string { return lock.ID.Name() + " (" + lock.Level + ")" },
		},
	}
}

func expand(values cty.Value) locks.Lock {
	// All three have passed validation, or are not known yet.
	scope, _ := attribute.Parsed(values, "scope", parseScope)
	name, _ := attribute.Parsed(values, "name", parseName)
	level, _ := attribute.Parsed(values, "lock_level", parseLevel)
	id, _ := resourceid.Build(scope, azure.LockType, name)
	return locks.Lock{ID: id, Level: level, Notes: attribute.StringOf(values, "notes")}
}

func flatten(lock locks.Lock, _ cty.Value) attribute.Map {
	return attribute.Map{
		"id":         cty.StringVal(lock.ID.String()),
		"name":       cty.StringVal(lock.ID.Name()),
		"scope":      cty.StringVal(lock.ID.Scope().String()),
		"lock_level": cty.StringVal(lock.Level),
		"notes":      attribute.StringValue(lock.Notes),
	}
}

func parseID(value string) (locks.Lock, error) {
	id, err := resourceid.Parse(value)
	if err != nil || !id.HasType(azure.LockType) {
		return locks.Lock{}, errors.Join(fmt.Errorf("%q is not a management lock's ID: expected {scope}/providers/%s/{name}", value, azure.LockType), err)
	}
	if _, err := parseScope(id.Scope().String()); err != nil {
		return locks.Lock{}, err
	}
	id, err = resourceid.Build(id.Scope(), azure.LockType, id.Name()) // azurerm reads only Azure's spelling of the type.
	return locks.Lock{ID: id}, err
}

func parseName(value string) (string, error) {
	name := strings.TrimSpace(value)
	return name, resourceid.CheckName(name)
}

func parseScope(value string) (resourceid.ID, error) {
	scope, err := resourceid.ParseScope(value)
	if _, inSubscription := scope.Subscription(); err == nil && !inSubscription {
		err = fmt.Errorf("%q cannot be locked: Azure locks subscriptions, resource groups and resources, but no management group", value)
	}
	return scope, err
}

func parseLevel(value string) (string, error) {
	for _, level := range []managementlocks.LockLevel{managementlocks.LockLevelCanNotDelete, managementlocks.LockLevelReadOnly} {
		if strings.EqualFold(strings.TrimSpace(value), string(level)) {
			return string(level), nil
		}
	}
	return "", fmt.Errorf("%q is neither CanNotDelete, which the portal calls Delete, nor ReadOnly", value)
}

func advice(_ context.Context, _ *azure.Client, _ locks.Lock, err error) []string {
	if azure.IsForbidden(err) {
		return []string{"The signed-in identity needs Microsoft.Authorization/locks/* at the scope, as Owner and User Access Administrator have. " +
			"Nobody can change the lock of a managed application."}
	}
	return nil
}
