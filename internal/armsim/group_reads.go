package armsim

import (
	"cmp"
	"slices"
	"strings"
)

const (
	groupType        = "Microsoft.Management/managementGroups"
	placementType    = groupType + "/subscriptions"
	subscriptionType = "/subscriptions"
)

// resourceBody is the envelope of most objects.
type resourceBody[P any] struct {
	ID         string `json:"id"`
	Type       string `json:"type"`
	Name       string `json:"name"`
	Properties P      `json:"properties"`
}

type groupBody = resourceBody[groupProperties]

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
	ID          string   `json:"id"`
	Name        nullable `json:"name"`
	DisplayName nullable `json:"displayName"`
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

func renderGroupSummary(g *group) groupBody {
	return groupBody{GroupID(g.name), groupType, g.name, groupProperties{TenantID: TenantID, DisplayName: g.displayName}}
}

func (c *call) renderGroup(g *group) groupBody {
	details := &groupDetails{Version: g.version, UpdatedTime: timestamp(g.updated), UpdatedBy: g.updatedBy}
	if g.parent != "" {
		parent := cmp.Or(c.groups.get(g.parent), &group{name: g.parent})
		details.Parent = &parentBody{GroupID(parent.name), nullable(parent.name), nullable(parent.displayName)}
	}
	body := renderGroupSummary(g)
	body.Properties.Details = details
	return body
}

// readGroup finds the group in the path, as a reader who may lag sees it.
func (c *call) readGroup(action string) (*group, *reply) {
	at := groupScope(c.names["group"])
	g := c.groups.seen(at.group, c)
	if g != nil && c.groups.get(at.group) == nil && c.may(action, groupScope(g.parent)) {
		return g, nil // Its deletion has not reached this reader.
	}
	if refusal := c.require(action, at); refusal != nil {
		return nil, refusal
	}
	if g == nil {
		return nil, c.forbidden(action, at)
	}
	return g, nil
}

func (c *call) getGroup() *reply {
	g, refusal := c.readGroup(groupActions + "/read")
	if refusal != nil {
		return refusal
	}
	expand, recurse, condition := fold(c.Query.Get("$expand")), fold(c.Query.Get("$recurse")) == "true", fold(c.Query.Get("$filter"))
	if recurse && expand != "children" {
		return invalid("BadRequest", "$recurse=true requires $expand=children.")
	}
	const onlyGroups, onlySubscriptions = "children.childtype ne subscription", "children.childtype eq subscription"
	if condition != "" && condition != onlyGroups && condition != onlySubscriptions {
		return c.filterNotModelled()
	}
	body := c.renderGroup(g)
	details := body.Properties.Details
	ancestors := mapped(c.pathTo(g.parent), func(g *group) pathElement { return pathElement{g.name, g.displayName} })
	switch expand {
	case "":
	case "children":
		levels := 1
		if recurse {
			levels += deepestLevel
		}
		body.Properties.Children = filter(c.renderChildren(g, levels, condition != onlyGroups), func(child childBody) bool {
			return condition != onlySubscriptions || child.Type == subscriptionType
		})
		if len(encode(body)) > cmp.Or(c.behaviour.Limits.GroupResponseBytes, 15<<20) {
			return invalid("BadRequest", "The response of the message was too large. Use another API or other workarounds.")
		}
	case "path":
		slices.Reverse(ancestors)
		details.Path = ancestors
	case "ancestors":
		details.AncestorsChain, details.Ancestors = ancestors, mapped(ancestors, func(e pathElement) string { return e.Name })
		if c.behaviour.AncestorsAreObjects {
			details.Ancestors = ancestors
		}
	default:
		return invalid("BadRequest", "The value '%s' of $expand is not one of children, path and ancestors.", expand)
	}
	return ok(body)
}

func (c *call) renderChildren(parent *group, levels int, withSubscriptions bool) []childBody {
	if levels == 0 {
		return nil
	}
	children := mapped(c.groups.seenIn(parent.key(), c), func(g *group) childBody {
		return childBody{GroupID(g.name), groupType, g.name, g.displayName, c.renderChildren(g, levels-1, withSubscriptions)}
	})
	if withSubscriptions {
		for _, sub := range c.subscriptions.seenIn(parent.key(), c) {
			children = append(children, childBody{SubscriptionID(sub.guid), subscriptionType, sub.guid, sub.displayName, nil})
		}
	}
	return children
}

func (c *call) listGroups() *reply {
	readable := filter(c.groups.seenIn(everything, c), func(g *group) bool { return c.may(groupActions+"/read", g.scope()) })
	return paged(c, readable, renderGroupSummary, func(page *pageBody[groupBody]) { page.AtNextLink, page.NextLink = page.NextLink, "" })
}

type descendantProperties struct {
	DisplayName string `json:"displayName"`
	Parent      idBody `json:"parent"`
}

type idBody struct {
	ID nullable `json:"id"`
}

func parentID(name string) idBody {
	if name == "" {
		return idBody{}
	}
	return idBody{nullable(GroupID(name))}
}

func (c *call) listDescendants() *reply {
	top, refusal := c.readGroup(groupActions + "/descendants/read")
	if refusal != nil {
		return refusal
	}
	type body = resourceBody[descendantProperties]
	groups, subscriptions := c.descendants(top, c)
	all := mapped(groups, func(g *group) body {
		return body{GroupID(g.name), groupType, g.name, descendantProperties{g.displayName, parentID(g.parent)}}
	})
	for _, sub := range subscriptions {
		all = append(all, body{SubscriptionID(sub.guid), placementType, sub.guid, descendantProperties{sub.displayName, parentID(sub.parent)}})
	}
	return paged(c, all, func(b body) body { return b })
}

func (c *call) checkName() *reply {
	var request struct{ Name string }
	if refusal := c.decode(&request); refusal != nil {
		return refusal
	}
	type answer struct {
		NameAvailable bool   `json:"nameAvailable"`
		Reason        string `json:"reason,omitempty"`
		Message       string `json:"message,omitempty"`
	}
	if problem := groupNameProblem(request.Name); problem != "" {
		return ok(answer{Reason: "Invalid", Message: problem})
	}
	g := c.groups.get(request.Name)
	if g == nil || c.behaviour.NameCheckHidesForbidden && !c.mayIn(groupActions+"/read", lineage(g.scope(), c.parentOf)) {
		return ok(answer{NameAvailable: true})
	}
	return ok(answer{Reason: "AlreadyExists", Message: "The group with the specified name already exists"})
}

// equalsFilter reads "<field> eq '<value>'", in which a quote is doubled.
func equalsFilter(condition, field string) (string, bool) {
	return quotedAfter(condition, field+" eq ", "")
}

// quotedAfter reads a condition that is one quoted string between two fixed parts.
func quotedAfter(condition, before, after string) (string, bool) {
	start, end := len(before)+1, len(condition)-len(after)-1
	if start > end || !strings.EqualFold(condition[:start], before+"'") || condition[end:] != "'"+after {
		return "", false
	}
	value := condition[start:end]
	return strings.ReplaceAll(value, "''", "'"), !strings.Contains(strings.ReplaceAll(value, "''", ""), "'")
}

func (c *call) filterNotModelled() *reply {
	return notModelled("the filter %q on %s", c.Query.Get("$filter"), c.Path)
}
