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

func (c *call) renderSettings() *arm.Reply {
	// The default group is written as an ID, but served as a bare name.
	properties := settingsProperties{arm.TenantID, c.DefaultGroup(), c.Settings != nil && c.Settings.RequireAuthorization}
	return arm.OK(arm.Resource[settingsProperties]{ID: arm.GroupID(arm.TenantID) + "/settings/default", Type: groupType + "/settings", Name: "default", Properties: properties})
}

func (c *call) getSettings() *arm.Reply {
	if refusal := c.requireSettings("read"); refusal != nil {
		return refusal
	}
	if c.Settings == nil && c.Behaviour.UnsetSettingsAre404 {
		return arm.Refuse(http.StatusNotFound, "NotFound", "The hierarchy settings were not found.")
	}
	return c.renderSettings()
}

func (c *call) putSettings() *arm.Reply {
	var request struct{ Properties settingsProperties }
	if c.Method == http.MethodPatch && c.Settings != nil {
		request.Properties = settingsProperties{arm.TenantID, arm.GroupID(c.DefaultGroup()), c.Settings.RequireAuthorization}
	}
	if refusal := cmp.Or(c.requireSettings("write"), c.Decode(&request)); refusal != nil {
		return refusal
	}
	id := cmp.Or(request.Properties.DefaultGroup, arm.GroupID(arm.TenantID))
	g := c.Groups.Get(arm.ParseScope(id).Group)
	if g == nil {
		return arm.Invalid("BadRequest", "The default management group '%s' is not the ID of a management group.", id)
	}
	c.Settings = &arm.Settings{DefaultGroup: g.Name, RequireAuthorization: request.Properties.RequireAuthorization}
	return c.renderSettings()
}

func (c *call) deleteSettings() *arm.Reply {
	if refusal := c.requireSettings("delete"); refusal != nil {
		return refusal
	}
	c.Settings = nil
	return arm.OK(nil)
}
