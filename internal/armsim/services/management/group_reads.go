package management

import (
	"cmp"
	"slices"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/lists"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

const (
	groupType        = "Microsoft.Management/managementGroups"
	associationType  = groupType + "/subscriptions"
	subscriptionType = "/subscriptions"
)

type groupBody = arm.Resource[groupProperties]

type groupProperties struct {
	TenantID    string        `json:"tenantId"`
	DisplayName string        `json:"displayName"`
	Details     *groupDetails `json:"details,omitempty"`
	Children    []childBody   `json:"children,omitempty"`
}

type groupDetails struct {
	Version        int           `json:"version"`
	UpdatedTime    string        `json:"updatedTime"`
	UpdatedBy      string        `json:"updatedBy"`
	Parent         *parentBody   `json:"parent"`
	Path           []pathElement `json:"path,omitempty"`
	Ancestors      any           `json:"managementGroupAncestors,omitempty"` // names or pathElements
	AncestorsChain []pathElement `json:"managementGroupAncestorsChain,omitempty"`
}

type parentBody struct {
	ID          string       `json:"id"`
	Name        arm.Nullable `json:"name"`
	DisplayName arm.Nullable `json:"displayName"`
}

type pathElement struct {
	Name        string `json:"name"`
	DisplayName string `json:"displayName"`
}

type childBody struct {
	ID          string      `json:"id"`
	Type        string      `json:"type"`
	Name        string      `json:"name"`
	DisplayName string      `json:"displayName"`
	Children    []childBody `json:"children,omitempty"`
}

func renderGroupSummary(g *arm.Group) groupBody {
	return groupBody{ID: arm.GroupID(g.Name), Type: groupType, Name: g.Name, Properties: groupProperties{TenantID: arm.TenantID, DisplayName: g.DisplayName}}
}

func (c *call) renderGroup(g *arm.Group) groupBody {
	details := &groupDetails{Version: g.Version, UpdatedTime: arm.Timestamp(g.Updated), UpdatedBy: g.UpdatedBy}
	if g.Parent != "" {
		parent := cmp.Or(c.Groups.Get(g.Parent), &arm.Group{Name: g.Parent})
		details.Parent = &parentBody{arm.GroupID(parent.Name), arm.Nullable(parent.Name), arm.Nullable(parent.DisplayName)}
	}
	body := renderGroupSummary(g)
	body.Properties.Details = details
	return body
}

// readGroup finds the group in the path, as a reader who may lag sees it.
func (c *call) readGroup(action string) (*arm.Group, *arm.Reply) {
	at := arm.GroupScope(c.Names["group"])
	g := c.Groups.Seen(at.Group, c)
	if g != nil && c.Groups.Get(at.Group) == nil && c.May(action, arm.GroupScope(g.Parent)) {
		return g, nil // Its deletion has not reached this reader.
	}
	if refusal := c.Require(action, at); refusal != nil {
		return nil, refusal
	}
	if g == nil {
		return nil, c.Forbidden(action, at)
	}
	return g, nil
}

func (c *call) getGroup() *arm.Reply {
	g, refusal := c.readGroup(arm.GroupActions + "/read")
	if refusal != nil {
		return refusal
	}
	expand, recurse, condition := arm.Fold(c.Query.Get("$expand")), arm.Fold(c.Query.Get("$recurse")) == "true", arm.Fold(c.Query.Get("$filter"))
	if recurse && expand != "children" {
		return arm.Invalid("BadRequest", "$recurse=true requires $expand=children.")
	}
	const onlyGroups, onlySubscriptions = "children.childtype ne subscription", "children.childtype eq subscription"
	if condition != "" && condition != onlyGroups && condition != onlySubscriptions {
		return c.FilterNotModelled()
	}
	body := c.renderGroup(g)
	details := body.Properties.Details
	ancestors := lists.Map(c.PathTo(g.Parent), func(g *arm.Group) pathElement { return pathElement{g.Name, g.DisplayName} })
	switch expand {
	case "":
	case "children":
		levels := 1
		if recurse {
			levels += arm.DeepestLevel
		}
		body.Properties.Children = lists.Filter(c.renderChildren(g, levels, condition != onlyGroups), func(child childBody) bool {
			return condition != onlySubscriptions || child.Type == subscriptionType
		})
		if len(rawjson.Encode(body)) > cmp.Or(c.Behaviour.Limits.GroupResponseBytes, 15<<20) {
			return arm.Invalid("BadRequest", "The response of the message was too large. Use another API or other workarounds.")
		}
	case "path":
		slices.Reverse(ancestors)
		details.Path = ancestors
	case "ancestors":
		details.AncestorsChain, details.Ancestors = ancestors, lists.Map(ancestors, func(e pathElement) string { return e.Name })
		if c.Behaviour.AncestorsAreObjects {
			details.Ancestors = ancestors
		}
	default:
		return arm.Invalid("BadRequest", "The value '%s' of $expand is not one of children, path and ancestors.", expand)
	}
	return arm.OK(body)
}

func (c *call) renderChildren(parent *arm.Group, levels int, withSubscriptions bool) []childBody {
	if levels == 0 {
		return nil
	}
	children := lists.Map(c.Groups.SeenIn(parent.Key(), c), func(g *arm.Group) childBody {
		return childBody{arm.GroupID(g.Name), groupType, g.Name, g.DisplayName, c.renderChildren(g, levels-1, withSubscriptions)}
	})
	if withSubscriptions {
		for _, sub := range c.Subscriptions.SeenIn(parent.Key(), c) {
			children = append(children, childBody{arm.SubscriptionID(sub.GUID), subscriptionType, sub.GUID, sub.DisplayName, nil})
		}
	}
	return children
}

func (c *call) listGroups() *arm.Reply {
	readable := lists.Filter(c.Groups.SeenIn(arm.Everything, c), func(g *arm.Group) bool { return c.May(arm.GroupActions+"/read", g.Scope()) })
	return arm.Paged(c.Call, readable, renderGroupSummary, func(page *arm.PageBody[groupBody]) { page.AtNextLink, page.NextLink = page.NextLink, "" })
}

type descendantProperties struct {
	DisplayName string `json:"displayName"`
	Parent      idBody `json:"parent"`
}

type idBody struct {
	ID arm.Nullable `json:"id"`
}

func parentID(name string) idBody {
	if name == "" {
		return idBody{}
	}
	return idBody{arm.Nullable(arm.GroupID(name))}
}

func (c *call) listDescendants() *arm.Reply {
	top, refusal := c.readGroup(arm.GroupActions + "/descendants/read")
	if refusal != nil {
		return refusal
	}
	type body = arm.Resource[descendantProperties]
	groups, subscriptions := c.Descendants(top, c)
	all := lists.Map(groups, func(g *arm.Group) body {
		return body{ID: arm.GroupID(g.Name), Type: groupType, Name: g.Name, Properties: descendantProperties{g.DisplayName, parentID(g.Parent)}}
	})
	for _, sub := range subscriptions {
		all = append(all, body{ID: arm.SubscriptionID(sub.GUID), Type: associationType, Name: sub.GUID, Properties: descendantProperties{sub.DisplayName, parentID(sub.Parent)}})
	}
	return arm.Paged(c.Call, all, func(b body) body { return b })
}

func (c *call) checkName() *arm.Reply {
	var request struct{ Name string }
	if refusal := c.Decode(&request); refusal != nil {
		return refusal
	}
	type answer struct {
		NameAvailable bool   `json:"nameAvailable"`
		Reason        string `json:"reason,omitempty"`
		Message       string `json:"message,omitempty"`
	}
	if problem := arm.GroupNameProblem(request.Name); problem != "" {
		return arm.OK(answer{Reason: "Invalid", Message: problem})
	}
	g := c.Groups.Get(request.Name)
	if g == nil || c.Behaviour.NameCheckHidesForbidden && !c.MayIn(arm.GroupActions+"/read", arm.Lineage(g.Scope(), c.ParentOf)) {
		return arm.OK(answer{NameAvailable: true})
	}
	return arm.OK(answer{Reason: "AlreadyExists", Message: "The group with the specified name already exists"})
}
