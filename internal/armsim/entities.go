package armsim

import (
	"slices"
	"strconv"
)

type entityBody = resourceBody[entityProperties]

type entityProperties struct {
	TenantID               string   `json:"tenantId"`
	DisplayName            string   `json:"displayName"`
	Parent                 idBody   `json:"parent"`
	ParentNameChain        []string `json:"parentNameChain"`
	ParentDisplayNameChain []string `json:"parentDisplayNameChain"`
	Permissions            string   `json:"permissions"`
	InheritedPermissions   string   `json:"inheritedPermissions"`
	NumberOfChildren       int      `json:"numberOfChildren"`
	NumberOfChildGroups    int      `json:"numberOfChildGroups"`
	NumberOfDescendants    int      `json:"numberOfDescendants"`
}

const noAccess = "noaccess"

// listEntities serves getEntities, which shows only what the caller may read as part of the hierarchy.
func (c *call) listEntities() *reply {
	var groups []*group
	var subscriptions []*subscription
	if condition := c.Query.Get("$filter"); condition == "" {
		root := c.groups.get(TenantID)
		groups, subscriptions = c.descendants(root, c)
		groups = slices.Insert(groups, 0, root)
	} else if name, isName := equalsFilter(condition, "name"); isName {
		groups = filter([]*group{c.groups.seen(name, c)}, func(g *group) bool { return g != nil })
		if sub := c.subscriptions.seen(name, c); sub != nil && c.knownSubscription(name) != nil {
			subscriptions = []*subscription{sub}
		}
	} else {
		return c.filterNotModelled()
	}
	switch view := c.Query.Get("$view"); fold(view) {
	case "", "fullhierarchy", "audit":
	case "groupsonly":
		subscriptions = nil
	case "subscriptionsonly":
		groups = nil
	default:
		return invalid("BadRequest", "The value '%s' of $view is invalid.", view)
	}
	if c.Query.Has("$search") || c.Query.Has("groupName") {
		return notModelled("$search and groupName on getEntities")
	}

	entities := filter(append(mapped(groups, c.groupEntity), c.subscriptionEntities(subscriptions)...),
		func(e entityBody) bool { return e.Properties.Permissions != noAccess })
	count := len(entities)
	skip, _ := strconv.Atoi(c.Query.Get("$skip"))
	return paged(c, entities[min(max(skip, 0), count):], func(e entityBody) entityBody { return e },
		func(page *pageBody[entityBody]) { page.Count = &count })
}

func (c *call) groupEntity(g *group) entityBody {
	properties := c.inheritedProperties(g.parent)
	properties.DisplayName, properties.Permissions = g.displayName, c.accessLevel(g.scope())
	groups, subscriptions := c.descendants(g, nil)
	properties.NumberOfChildren, properties.NumberOfChildGroups = c.childCount(g), c.groups.count(g.key())
	properties.NumberOfDescendants = len(groups) + len(subscriptions)
	return entityBody{GroupID(g.name), groupType, g.name, properties}
}

func (c *call) subscriptionEntities(subscriptions []*subscription) []entityBody {
	inherited := map[string]entityProperties{}
	return mapped(subscriptions, func(sub *subscription) entityBody {
		properties, known := inherited[sub.parent]
		if !known {
			properties = c.inheritedProperties(sub.parent)
			inherited[sub.parent] = properties
		}
		properties.DisplayName, properties.Permissions = sub.displayName, properties.InheritedPermissions
		// Only a role on the subscription itself can add to what it inherits.
		if c.grants.count(atScope(SubscriptionID(sub.guid))) > 0 {
			properties.Permissions = c.accessLevel(sub.scope())
		}
		return entityBody{SubscriptionID(sub.guid), subscriptionType, sub.guid, properties}
	})
}

func (c *call) inheritedProperties(parent string) entityProperties {
	path := c.pathTo(parent)
	slices.Reverse(path)
	return entityProperties{
		TenantID:               TenantID,
		Parent:                 parentID(parent),
		ParentNameChain:        mapped(path, func(g *group) string { return g.name }),
		ParentDisplayNameChain: mapped(path, func(g *group) string { return g.displayName }),
		InheritedPermissions:   c.accessLevel(groupScope(parent)),
	}
}

func (c *call) accessLevel(at scope) string {
	above := lineage(at, c.cachedParent)
	switch {
	case c.mayIn(groupActions+"/delete", above):
		return "delete"
	case c.mayIn(groupActions+"/write", above):
		return "edit"
	case at.subscription == "" && c.mayIn(groupActions+"/read", above):
		return "view"
	case at.subscription != "" && c.mayIn(groupActions+"/read", above[1:]):
		return "view" // A mere Reader of a subscription has been seen to get an empty list.
	default:
		return noAccess
	}
}
