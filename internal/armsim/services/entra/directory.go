package entra

import (
	"cmp"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/armsim/arm"
)

// AddPrincipal adds or replaces an object in the directory.
func (s *Directory) AddPrincipal(principal arm.Principal) {
	defer s.tenant.Lock()()
	principal.Type = cmp.Or(principal.Type, arm.ServicePrincipal)
	s.tenant.Principals[arm.Fold(principal.ID)] = principal
}

// HidePrincipal makes role assignments to a principal get PrincipalNotFound for that long, as just after its creation.
// One that gives the type of a user or service principal passes all the same.
func (s *Directory) HidePrincipal(id string, duration time.Duration) {
	defer s.tenant.Lock()()
	s.tenant.UnknownUntil[arm.Fold(id)] = time.Now().Add(duration)
}

// RemovePrincipal deletes an object from the directory. Its role assignments stay, as in Azure.
func (s *Directory) RemovePrincipal(id string) {
	defer s.tenant.Lock()()
	delete(s.tenant.Principals, arm.Fold(id))
}
