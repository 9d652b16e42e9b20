package armsim

import (
	"slices"
	"strings"
)

// fold gives the form in which names and IDs are compared.
func fold(text string) string { return strings.ToLower(text) }

func lastSegment(id string) string {
	id = strings.TrimRight(id, "/")
	return id[strings.LastIndex(id, "/")+1:]
}

// GroupID is the ID of the management group with that name.
func GroupID(name string) string { return groupsPath + "/" + name }

// SubscriptionID is the ID of the subscription with that GUID.
func SubscriptionID(guid string) string { return "/subscriptions/" + guid }

// scope is a place where roles and policies apply. All but text is folded.
type scope struct {
	text         string
	key          string
	group        string // if it is a management group
	subscription string // if it is, or lies in, a subscription
	malformed    bool
}

func parseScope(text string) scope {
	s := scope{text: "/" + strings.Trim(text, "/")}
	s.key = fold(s.text)
	parts := strings.Split(s.key[1:], "/")
	switch {
	case s.key == "/":
	case len(parts)%2 == 1 || slices.Contains(parts, "") || parts[0] != "subscriptions" && parts[0] != "providers":
		s.malformed = true
	case len(parts) == 4 && strings.HasPrefix(s.key, fold(groupsPath)+"/"):
		s.group = parts[3]
	}
	if len(parts) > 1 && parts[0] == "subscriptions" {
		s.subscription = parts[1]
	}
	return s
}

func groupScope(name string) scope { return parseScope(GroupID(name)) }

func subscriptionScope(guid string) scope { return parseScope(SubscriptionID(guid)) }

// node is the key of the group or subscription that holds the scope, or "/" outside the hierarchy.
func (s scope) node() string {
	switch {
	case s.group != "":
		return s.key
	case s.subscription != "":
		return SubscriptionID(s.subscription)
	default:
		return "/"
	}
}

func (s scope) isSubscription() bool { return s.subscription != "" && s.key == s.node() }

// contains goes by the path alone, and knows nothing of the hierarchy.
func (s scope) contains(other scope) bool {
	return s.key == "/" || s.key == other.key || strings.HasPrefix(other.key, s.key+"/")
}

// child is the ID of an object at the scope.
func (s scope) child(path string) string { return strings.TrimSuffix(s.text, "/") + path }
