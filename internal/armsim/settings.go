package armsim

import (
	"cmp"
	"net/http"
)

type settingsProperties struct {
	TenantID             string `json:"tenantId"`
	DefaultGroup         string `json:"defaultManagementGroup"`
	RequireAuthorization bool   `json:"requireAuthorizationForGroupCreation"`
}

func (c *call) requireSettings(verb string) *reply {
	at := groupScope(c.names["group"])
	if refusal := c.require(groupActions+"/settings/"+verb, at); refusal != nil {
		return refusal
	}
	if at.group != TenantID {
		return invalid("BadRequest", "Hierarchy settings exist only on the root management group.")
	}
	return nil
}

func (c *call) renderSettings() *reply {
	// The default group is written as an ID, but served as a bare name.
	properties := settingsProperties{TenantID, c.defaultGroup(), c.settings != nil && c.settings.requireAuthorization}
	return ok(resourceBody[settingsProperties]{GroupID(TenantID) + "/settings/default", groupType + "/settings", "default", properties})
}

func (c *call) getSettings() *reply {
	if refusal := c.requireSettings("read"); refusal != nil {
		return refusal
	}
	if c.settings == nil && c.behaviour.UnsetSettingsAre404 {
		return refuse(http.StatusNotFound, "NotFound", "The hierarchy settings were not found.")
	}
	return c.renderSettings()
}

func (c *call) putSettings() *reply {
	var request struct{ Properties settingsProperties }
	if c.Method == http.MethodPatch && c.settings != nil {
		request.Properties = settingsProperties{TenantID, GroupID(c.defaultGroup()), c.settings.requireAuthorization}
	}
	if refusal := cmp.Or(c.requireSettings("write"), c.decode(&request)); refusal != nil {
		return refusal
	}
	id := cmp.Or(request.Properties.DefaultGroup, GroupID(TenantID))
	g := c.groups.get(parseScope(id).group)
	if g == nil {
		return invalid("BadRequest", "The default management group '%s' is not the ID of a management group.", id)
	}
	c.settings = &settings{g.name, request.Properties.RequireAuthorization}
	return c.renderSettings()
}

func (c *call) deleteSettings() *reply {
	if refusal := c.requireSettings("delete"); refusal != nil {
		return refusal
	}
	c.settings = nil
	return ok(nil)
}
