package management

import (
	"slices"
	"strconv"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
)

type entityBody = arm.Resource[entityProperties]

type entityProperties struct {
	TenantID               string   `json:"tenantId"`
	DisplayName            string   `json:"displayName"`
	Parent                 idBody   `json:"parent"`
	ParentNameChain        []string `json:"parentNameChain"`
	ParentDisplayNameChain []string `json:"parentDisplayNameChain"`
	Permissions            access   `json:"permissions"`
	InheritedPermissions   access   `json:"inheritedPermissions"`
	NumberOfChildren       int      `json:"numberOfChildren"`
	NumberOfChildGroups    int      `json:"numberOfChildGroups"`
	NumberOfDescendants    int      `json:"numberOfDescendants"`
}

// access is what the caller may do with an entity. Each level includes those before it.
type access int

const (
	noAccess access = iota
	view
	edit
	remove
)

func (a access) MarshalText() ([]byte, error) {
	return []byte([...]string{"noaccess", "view", "edit", "delete"}[a]), nil
}

// listEntities serves getEntities, which shows only what the caller may read as part of the hierarchy.
func (c *call) listEntities() *arm.Reply {
	var groups []*arm.Group
	var subscriptions []*arm.Subscription
	if condition := c.Query.Get("$filter"); condition == "" {
		root := c.Groups.Get(arm.TenantID)
		groups, subscriptions = c.Descendants(root, c)
		groups = slices.Insert(groups, 0, root)
	} else if name, isName := arm.EqualsFilter(condition, "name"); isName {
		groups = lists.Filter([]*arm.Group{c.Groups.Seen(name, c)}, func(g *arm.Group) bool { return g != nil })
		if sub := c.Subscriptions.Seen(name, c); sub != nil && c.KnownSubscription(name) != nil {
			subscriptions = []*arm.Subscription{sub}
		}
	} else {
		return c.FilterNotModelled()
	}
	switch chosen := c.Query.Get("$view"); arm.Fold(chosen) {
	case "", "fullhierarchy", "audit":
	case "groupsonly":
		subscriptions = nil
	case "subscriptionsonly":
		groups = nil
	default:
		return arm.Invalid("BadRequest", "The value '%s' of $view is invalid.", chosen)
	}
	if c.Query.Has("$search") || c.Query.Has("groupName") {
		return arm.NotModelled("$search and groupName on getEntities")
	}

	entities := lists.Filter(append(lists.Map(groups, c.groupEntity), c.subscriptionEntities(subscriptions)...),
		func(e entityBody) bool { return e.Properties.Permissions != noAccess })
	count := len(entities)
	skip, _ := strconv.Atoi(c.Query.Get("$skip"))
	return arm.Paged(c.Call, entities[min(max(skip, 0), count):], func(e entityBody) entityBody { return e },
		func(page *arm.PageBody[entityBody]) { page.Count = &count })
}

func (c *call) groupEntity(g *arm.Group) entityBody {
	properties := c.inheritedProperties(g.Parent)
	properties.DisplayName, properties.Permissions = g.DisplayName, c.accessAt(g.Scope())
	groups, subscriptions := c.Descendants(g, nil)
	properties.NumberOfChildren, properties.NumberOfChildGroups = c.ChildCount(g), c.Groups.Count(g.Key())
	properties.NumberOfDescendants = len(groups) + len(subscriptions)
	return entityBody{ID: arm.GroupID(g.Name), Type: groupType, Name: g.Name, Properties: properties}
}

func (c *call) subscriptionEntities(subscriptions []*arm.Subscription) []entityBody {
	inherited := map[string]entityProperties{}
	return lists.Map(subscriptions, func(sub *arm.Subscription) entityBody {
		properties, known := inherited[sub.Parent]
		if !known {
			properties = c.inheritedProperties(sub.Parent)
			inherited[sub.Parent] = properties
		}
		properties.DisplayName, properties.Permissions = sub.DisplayName, properties.InheritedPermissions
		// A mere Reader of a subscription has been seen to get an empty list, so only a stronger role there counts.
		if own := c.accessThrough([]string{arm.SubscriptionID(sub.GUID)}); own > view {
			properties.Permissions = max(own, properties.Permissions)
		}
		return entityBody{ID: arm.SubscriptionID(sub.GUID), Type: subscriptionType, Name: sub.GUID, Properties: properties}
	})
}

func (c *call) inheritedProperties(parent string) entityProperties {
	path := c.PathTo(parent)
	slices.Reverse(path)
	return entityProperties{
		TenantID:               arm.TenantID,
		Parent:                 parentID(parent),
		ParentNameChain:        lists.Map(path, func(g *arm.Group) string { return g.Name }),
		ParentDisplayNameChain: lists.Map(path, func(g *arm.Group) string { return g.DisplayName }),
		InheritedPermissions:   c.accessAt(arm.GroupScope(parent)),
	}
}

func (c *call) accessAt(at arm.Scope) access { return c.accessThrough(arm.Lineage(at, c.CachedParent)) }

func (c *call) accessThrough(lineage []string) access {
	switch {
	case c.MayIn(arm.GroupActions+"/delete", lineage):
		return remove
	case c.MayIn(arm.GroupActions+"/write", lineage):
		return edit
	case c.MayIn(arm.GroupActions+"/read", lineage):
		return view
	default:
		return noAccess
	}
}
