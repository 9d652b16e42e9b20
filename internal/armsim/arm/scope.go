package arm

import (
	"slices"
	"strings"
)

// Fold gives the form in which names and IDs are compared.
func Fold(text string) string { return strings.ToLower(text) }

func LastSegment(id string) string {
	id = strings.TrimRight(id, "/")
	return id[strings.LastIndex(id, "/")+1:]
}

// GroupID is the ID of the management group with that name.
func GroupID(name string) string { return GroupsPath + "/" + name }

// SubscriptionID is the ID of the subscription with that GUID.
func SubscriptionID(guid string) string { return "/subscriptions/" + guid }

// Scope is a place where roles and policies apply. All but Text is folded.
type Scope struct {
	Text         string
	Key          string
	Group        string // if it is a management group
	Subscription string // if it is, or lies in, a subscription
	Malformed    bool
}

func ParseScope(text string) Scope {
	s := Scope{Text: "/" + strings.Trim(text, "/")}
	s.Key = Fold(s.Text)
	parts := strings.Split(s.Key[1:], "/")
	switch {
	case s.Key == "/":
	case len(parts)%2 == 1 || slices.Contains(parts, "") || parts[0] != "subscriptions" && parts[0] != "providers":
		s.Malformed = true
	case len(parts) == 4 && strings.HasPrefix(s.Key, Fold(GroupsPath)+"/"):
		s.Group = parts[3]
	}
	if len(parts) > 1 && parts[0] == "subscriptions" {
		s.Subscription = parts[1]
	}
	return s
}

func GroupScope(name string) Scope { return ParseScope(GroupID(name)) }

func SubscriptionScope(guid string) Scope { return ParseScope(SubscriptionID(guid)) }

// Node is the key of the group or subscription that holds the scope, or "/" outside the hierarchy.
func (s Scope) Node() string {
	switch {
	case s.Group != "":
		return s.Key
	case s.Subscription != "":
		return SubscriptionID(s.Subscription)
	default:
		return "/"
	}
}

func (s Scope) IsSubscription() bool { return s.Subscription != "" && s.Key == s.Node() }

// Contains goes by the path alone, and knows nothing of the hierarchy.
func (s Scope) Contains(other Scope) bool {
	return s.Key == "/" || s.Key == other.Key || strings.HasPrefix(other.Key, s.Key+"/")
}

// Child is the ID of an object at the scope.
func (s Scope) Child(path string) string { return strings.TrimSuffix(s.Text, "/") + path }
