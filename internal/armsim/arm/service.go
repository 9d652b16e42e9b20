package arm

import (
	"slices"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/rawjson"
)

// Service is one of Azure's services: its routes, and its part in what happens elsewhere. Every field is optional.
// Services meet only here, so none imports another. All the functions but SeedState run with the tenant locked.
type Service struct {
	Routes []Route

	// Allows reports whether a principal may perform an action through any of the scopes in a lineage.
	Allows func(principal, action string, lineage []string) bool
	// Guard may refuse a write or delete that the caller has the right to make.
	Guard func(c *Call, action string, at Scope) *Reply
	// GuardMove may refuse to put a subscription or management group under a new parent.
	GuardMove func(c *Call, moved Scope, parent string) *Reply

	// GroupCreated follows a request's creation of a management group.
	GroupCreated func(c *Call, group Scope)
	// ClearScope deletes what lives at or in a scope that is going away.
	ClearScope func(gone Scope)
	// Advance finishes the operations that are due by that time.
	Advance func(now time.Time)
	// ResetLog forgets what the service has recorded for tests to inspect.
	ResetLog func()

	// SeedState adds the service's objects in a Terraform state, after those of the services registered before it.
	SeedState func(State) error
}

// State holds the attributes of each resource instance in a Terraform state of azurerm, by resource type.
type State map[string][]rawjson.Object

// Register adds a service, before the tenant is served.
func (t *Tenant) Register(service Service) {
	t.services = append(t.services, service)
	t.routes = append(t.routes, service.Routes...)
}

func (t *Tenant) allows(principal, action string, lineage []string) bool {
	return slices.ContainsFunc(t.services, func(s Service) bool { return s.Allows != nil && s.Allows(principal, action, lineage) })
}

func (c *Call) guard(action string, at Scope) *Reply {
	for _, s := range c.services {
		if s.Guard != nil {
			if refusal := s.Guard(c, action, at); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// GuardMove gives the first service's refusal of a move, if there is one.
func (c *Call) GuardMove(moved Scope, parent string) *Reply {
	for _, s := range c.services {
		if s.GuardMove != nil {
			if refusal := s.GuardMove(c, moved, parent); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// GroupCreated tells the services of a new management group.
func (c *Call) GroupCreated(group Scope) {
	for _, s := range c.services {
		if s.GroupCreated != nil {
			s.GroupCreated(c, group)
		}
	}
}

// ClearScope has the services delete what lives at or in a scope that is going away.
func (t *Tenant) ClearScope(gone Scope) {
	for _, s := range t.services {
		if s.ClearScope != nil {
			s.ClearScope(gone)
		}
	}
}

func (t *Tenant) advance(now time.Time) {
	for _, s := range t.services {
		if s.Advance != nil {
			s.Advance(now)
		}
	}
}

func (t *Tenant) resetLog() {
	clear(t.Visits)
	for _, s := range t.services {
		if s.ResetLog != nil {
			s.ResetLog()
		}
	}
}

// SeedState has the services add their objects in a Terraform state. The tenant must not be locked.
func (t *Tenant) SeedState(state State) error {
	for _, s := range t.services {
		if s.SeedState != nil {
			if err := s.SeedState(state); err != nil {
				return err
			}
		}
	}
	return nil
}
