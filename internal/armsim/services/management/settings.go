package management

import (
	"cmp"
	"net/http"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

type settingsProperties struct {
	TenantID             string `json:"tenantId"`
	DefaultGroup         string `json:"defaultManagementGroup"`
	RequireAuthorization bool   `json:"requireAuthorizationForGroupCreation"`
}

func (c *call) requireSettings(verb string) *arm.Reply {
	at := arm.GroupScope(c.Names["group"])
	if refusal := c.Require(arm.GroupActions+"/settings/"+verb, at); refusal != nil {
		return refusal
	}
	if at.Group != arm.TenantID {
		return arm.Invalid("BadRequest", "Hierarchy settings exist only on the root management group.")
	}
	return nil
}

func (c *call) renderSettings(s arm.Settings) *arm.Reply {
	// The default group is written as an ID, but served as a bare name.
	properties := settingsProperties{arm.TenantID, arm.TenantID, s.RequireAuthorization}
	if g := c.Groups.Get(s.DefaultGroup); g != nil {
		properties.DefaultGroup = g.Name
	}
	return arm.OK(arm.Resource[settingsProperties]{ID: arm.GroupID(arm.TenantID) + "/settings/default", Type: groupType + "/settings", Name: "default", Properties: properties})
}

func (c *call) getSettings() *arm.Reply {
	if refusal := c.requireSettings("read"); refusal != nil {
		return refusal
	}
	seen := c.Settings.Seen(arm.SettingsName, c)
	if seen == nil && c.Behaviour.UnsetSettingsAre404 {
		return arm.Refuse(http.StatusNotFound, "NotFound", "The hierarchy settings were not found.")
	}
	return c.renderSettings(*cmp.Or(seen, &arm.Settings{}))
}

func (c *call) putSettings() *arm.Reply {
	var request struct{ Properties settingsProperties }
	if c.Method == http.MethodPatch || c.Behaviour.SettingsKeepOldValues {
		request.Properties = settingsProperties{arm.TenantID, arm.GroupID(c.DefaultGroup()), c.CurrentSettings().RequireAuthorization}
	}
	if refusal := cmp.Or(c.requireSettings("write"), c.Decode(&request)); refusal != nil {
		return refusal
	}
	id := cmp.Or(request.Properties.DefaultGroup, arm.GroupID(arm.TenantID))
	g := c.Groups.Get(arm.ParseScope(id).Group)
	if g == nil || c.GroupIsTooNew(g.Scope()) {
		return arm.Invalid("BadRequest", "The default management group '%s' is not the ID of a management group.", id)
	}
	written := arm.Settings{DefaultGroup: g.Name, RequireAuthorization: request.Properties.RequireAuthorization}
	c.Settings.Put(&written, c)
	return c.renderSettings(written)
}

func (c *call) deleteSettings() *arm.Reply {
	if refusal := c.requireSettings("delete"); refusal != nil {
		return refusal
	}
	if !c.Behaviour.SettingsKeepOldValues {
		c.Settings.Remove(arm.SettingsName, c)
	}
	return arm.OK(nil)
}
