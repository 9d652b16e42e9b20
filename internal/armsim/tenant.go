package armsim

import (
	"maps"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/aliases"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/authorization"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/entra"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/locks"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/management"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/policy"
	"github.com/azscope/terraform-provider-azscope/internal/armsim/services/subscriptions"
)

// Tenant is one simulated tenant, listening on loopback. It has the methods of its server and of each service, which
// change and inspect it out of band. They are safe for concurrent use. Those that seed it panic when given an object
// that does not exist, which is a mistake in the test.
type Tenant struct {
	*arm.Server
	*entra.Directory
	*management.Hierarchy
	*authorization.Access
	*policy.Store
	*policy.Remediations
	*locks.Registry
	*aliases.Catalogue

	tenant *arm.Tenant
}

// Start serves a fresh tenant on a free loopback port.
func Start(behaviour Behaviour) (*Tenant, error) { return StartOn(0, behaviour) }

// StartOn serves a fresh tenant over HTTP on the given loopback port; zero picks a free one.
func StartOn(port int, behaviour Behaviour) (*Tenant, error) {
	t := &Tenant{tenant: arm.NewTenant(behaviour)}
	// A Terraform state is seeded in this order, so a service follows those whose objects its own refer to.
	t.Directory = entra.Register(t.tenant)
	t.Hierarchy = management.Register(t.tenant)
	subscriptions.Register(t.tenant)
	t.Access = authorization.Register(t.tenant)
	t.Store = policy.Register(t.tenant, t.AddBuiltInRoles)
	t.Remediations = policy.RegisterRemediations(t.Store)
	t.Registry = locks.Register(t.tenant)
	t.Catalogue = aliases.Register(t.tenant)

	var err error
	if t.Server, err = arm.Serve(t.tenant, port); err != nil {
		return nil, err
	}
	return t, nil
}

// EnvFor is Env for another caller.
func (t *Tenant) EnvFor(caller Caller) map[string]string {
	env := t.Env()
	maps.Copy(env, map[string]string{"ARM_CLIENT_ID": caller.ClientID, "ARM_CLIENT_SECRET": caller.Secret})
	return env
}

// Do runs one Resource Manager request out of band, as the principal with the given object ID, and returns the body of
// the answer. Azure's rules and stamps apply; permissions, limits, faults, lag, paging and the log do not. The path may
// carry a query and needs no api-version. A refused request gives a *Refusal.
func (t *Tenant) Do(objectID, method, path, body string) ([]byte, error) {
	return t.tenant.Do(objectID, method, path, body)
}
