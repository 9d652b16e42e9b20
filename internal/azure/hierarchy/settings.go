package hierarchy

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"time"

	"github.com/hashicorp/go-azure-helpers/lang/pointer"
	settings "github.com/hashicorp/go-azure-sdk/resource-manager/management/2023-04-01/hierarchysettingsoperationgroup"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/resourceid"
)

// Settings are the tenant's hierarchy settings. Root is empty in a plan that has not signed in.
type Settings struct {
	Root, DefaultGroup   resourceid.ManagementGroup
	RequireAuthorization bool
}

// DefaultSettings are those of a tenant that has never set any.
func DefaultSettings(root resourceid.ManagementGroup) Settings {
	return Settings{Root: root, DefaultGroup: root}
}

// ID is the zero ID without a root.
func (s Settings) ID() resourceid.ID {
	if s.Root == "" {
		return resourceid.ID{}
	}
	id, _ := resourceid.Parse(s.Root.ID().String() + "/settings/default") // The root has been parsed before.
	return id
}

// Same reports whether both have the same effect.
func (s Settings) Same(other Settings) bool {
	return s.DefaultGroup.Equal(other.DefaultGroup) && s.RequireAuthorization == other.RequireAuthorization
}

func (c *Client) settingsKind() azure.Kind[Settings] {
	return azure.Kind[Settings]{
		Noun:     "hierarchy settings object",
		ID:       Settings.ID,
		Keys:     func(Settings) []string { return []string{"hierarchy settings"} },
		Get:      c.getSettings,
		Put:      c.putSettings,
		Delete:   c.resetSettings,
		Listings: func(Settings) []azure.Listing[Settings] { return nil },
		Shows:    Settings.Same,
		ReadLag:  associationReadLag,
		// Azure may answer with the defaults where nobody has set any, so those are nobody's.
		GetBeforeCreate: func(ctx context.Context, want Settings) (Settings, error) {
			current, err := c.getSettings(ctx, want)
			if err == nil && current.Same(DefaultSettings(want.Root)) {
				err = azure.ErrGone
			}
			return current, err
		},
		ShowsCreate: Settings.Same,
		// How Azure refuses a group that it does not know yet is not on record.
		Lag: func(_ context.Context, want Settings, err error) time.Duration {
			if azure.IsMissingOrForbidden(err) || azure.Status(err) == http.StatusBadRequest {
				return c.accessLag(want.DefaultGroup.ID())
			}
			return 0
		},
	}
}

func (c *Client) getSettings(ctx context.Context, at Settings) (Settings, error) {
	answer, err := c.settingsAPI.HierarchySettingsGet(azure.ForSDK(ctx), sdkGroupID(at.Root))
	if azure.IsNotFound(err) {
		return DefaultSettings(at.Root), nil
	}
	properties := pointer.From(pointer.From(answer.Model).Properties)
	return Settings{
		Root: at.Root, DefaultGroup: cmp.Or(groupIn(properties.DefaultManagementGroup), at.Root),
		RequireAuthorization: pointer.From(properties.RequireAuthorizationForGroupCreation),
	}, err
}

// putSettings sends both fields, since what Azure does with one that is left out is not known.
func (c *Client) putSettings(ctx context.Context, want Settings, _ *Settings) (Settings, error) {
	answer, err := c.settingsAPI.HierarchySettingsCreateOrUpdate(azure.ForSDK(ctx), sdkGroupID(want.Root), settings.CreateOrUpdateSettingsRequest{
		Properties: &settings.CreateOrUpdateSettingsProperties{
			DefaultManagementGroup: new(want.DefaultGroup.ID().String()), RequireAuthorizationForGroupCreation: &want.RequireAuthorization,
		},
	})
	return want, azure.Sent(answer.HttpResponse, err)
}

// resetSettings writes the defaults before it deletes, since only that is documented to restore them.
func (c *Client) resetSettings(ctx context.Context, at Settings) error {
	if _, err := c.putSettings(ctx, DefaultSettings(at.Root), nil); err != nil {
		return err
	}
	answer, err := c.settingsAPI.HierarchySettingsDelete(azure.ForSDK(ctx), sdkGroupID(at.Root))
	if azure.IsMissingOrForbidden(err) {
		return nil // The defaults are back, and deleting takes a right of its own.
	}
	return azure.Sent(answer.HttpResponse, err)
}

// DefaultGroup is where Azure puts a detached subscription, and a new group that names no parent.
func (c *Client) DefaultGroup(ctx context.Context) (resourceid.ManagementGroup, error) {
	root, err := c.Root(ctx)
	if err != nil {
		return "", err
	}
	switch written, outcome := c.Settings.Written(DefaultSettings(root).ID()); outcome {
	case azure.Created, azure.Updated:
		return written.DefaultGroup, nil
	case azure.Deleted:
		return root, nil
	}
	return c.defaultGroup.Get(ctx, struct{}{}, func(ctx context.Context) (resourceid.ManagementGroup, error) {
		current, err := c.getSettings(ctx, DefaultSettings(root))
		if err != nil {
			return "", err
		}
		return current.DefaultGroup, nil
	})
}

// FindSettings yields the settings to a search of the root group, unless they are the defaults.
func FindSettings(ctx context.Context, client *azure.Client, search Search) iter.Seq[Found[Settings]] {
	c := For(client)
	return WalkScopes(ctx, c, Search{Scope: search.Scope}, func(ctx context.Context, at Search) ([]Settings, error) {
		root, err := c.Root(ctx)
		if err != nil || !at.Scope.Equal(root.ID()) {
			return nil, err
		}
		current, err := c.getSettings(ctx, DefaultSettings(root))
		if err != nil || current.Same(DefaultSettings(root)) {
			return nil, err
		}
		return []Settings{current}, nil
	})
}
