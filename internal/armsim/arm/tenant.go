// Package arm is the simulator's Resource Manager: what every service shares. That is the HTTP server with its faults,
// limits and log, the hierarchy of management groups and subscriptions, the directory, and tables whose reads can lag.
// It knows no service. Each one adds itself with [Tenant.Register].
package arm

import (
	"fmt"
	"sync"
	"time"
)

// What every fresh tenant holds.
const (
	// TenantID is also the root management group's name.
	TenantID = "7e4a4700-0000-4000-8000-000000000001"
	// DefaultSubscription is SubscriptionGUID(0).
	DefaultSubscription = "00000000-5ab5-4c00-8000-00000000abcd"
	// CallerID is the object ID of the default caller, a service principal that is Owner at the root group.
	CallerID = "ca11e400-0000-4000-8000-000000000002"
	// ClientID and ClientSecret sign the default caller in.
	ClientID     = "c11e0700-0000-4000-8000-000000000004"
	ClientSecret = "simulated-client-secret"
	// PrincipalID is a directory group that holds no role.
	PrincipalID = "9a1d0000-0000-4000-8000-000000000003"
	// OtherCallerID is a user that holds no role, for changes made out of band.
	OtherCallerID = "07e40000-0000-4000-8000-000000000005"
)

// SubscriptionGUID names the nth subscription. A fresh tenant has 0 and 1, under the root.
func SubscriptionGUID(n int) string { return fmt.Sprintf("%08d-5ab5-4c00-8000-00000000abcd", n) }

// Tenant is the state that services share. A handler runs with the tenant locked; any other code calls Lock first.
type Tenant struct {
	URL string

	Groups        *Table[*Group]
	Subscriptions *Table[*Subscription]
	Settings      *Table[*Settings]
	Visits        map[string][]string // the groups that each subscription has entered
	Resources     map[string]bool     // the keys of the resource groups and top-level resources; if nil, all are taken to exist
	Removed       map[string]Scope    // the resource groups and resources that have been deleted
	Transferred   map[string]bool     // the subscriptions that have gone to another tenant
	Principals    map[string]Principal
	Tokens        map[string]*Token    // by their text
	UnknownUntil  map[string]time.Time // when a new group, subscription or principal becomes known, by its key

	mu            sync.Mutex
	behaviour     Behaviour
	services      []Service
	routes        []Route
	listings      listings
	changes       map[string][]change // by node
	laggingWrites int
	endLag        []func() // one for each table
}

// NewTenant holds the root group, two subscriptions and three principals.
func NewTenant(behaviour Behaviour) *Tenant {
	t := &Tenant{
		Visits:      map[string][]string{},
		Removed:     map[string]Scope{},
		Transferred: map[string]bool{},
		Principals: map[string]Principal{
			CallerID:      {ID: CallerID, Type: ServicePrincipal},
			PrincipalID:   {ID: PrincipalID, Type: GroupPrincipal},
			OtherCallerID: {ID: OtherCallerID, Type: UserPrincipal},
		},
		Tokens:       map[string]*Token{},
		UnknownUntil: map[string]time.Time{},
		behaviour:    behaviour,
		changes:      map[string][]change{},
	}
	t.Groups, t.Subscriptions, t.Settings = NewTable[*Group](t), NewTable[*Subscription](t), NewTable[*Settings](t)
	t.TouchGroup(Group{Name: TenantID, DisplayName: "Tenant Root Group"})
	t.Place(NewSubscription(SubscriptionGUID(0)), TenantID, nil)
	t.Place(NewSubscription(SubscriptionGUID(1)), TenantID, nil)
	return t
}

// Lock takes the tenant, finishes the operations that are due, and returns the way to release it.
func (t *Tenant) Lock() (unlock func()) {
	t.mu.Lock()
	t.advance(time.Now())
	return t.mu.Unlock
}

func (t *Tenant) settle() {
	t.advance(time.Now().AddDate(1, 0, 0))
	clear(t.changes)
	clear(t.UnknownUntil)
	for _, end := range t.endLag {
		end()
	}
}
