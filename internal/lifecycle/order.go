package lifecycle

import (
	"sync"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// unorderedPlan is what a plan has shown so far of a delete that Terraform would run first, and of a write for it to overtake.
type unorderedPlan struct {
	sync.Mutex
	deleted          string
	writes, reported bool
}

// checkOrder fails a plan that both upgrades a module to one that keeps order, and relies on that order.
func (c *Change[T]) checkOrder() {
	if c.Applying || !c.Changes() {
		return
	}
	seen := azure.Service(c.Client, func(*azure.Client) *unorderedPlan { return &unorderedPlan{} })
	seen.Lock()
	defer seen.Unlock()
	switch {
	case !c.Destroying():
		seen.writes = true
	case c.resource.Inherited && c.ModuleKeepsOrder && !c.OrderIsInState():
		seen.deleted = c.resource.describe(c.Store, c.Before())
	}
	if seen.writes && seen.deleted != "" && !seen.reported {
		seen.reported = true
		c.Fail("id", "This plan would remove assignments before it makes the new ones", report.Paragraphs(
			"The plan deletes "+seen.deleted+". If that is not meant, add it to the module's inputs.",
			"If it is: Terraform takes the order of a delete from state, which was saved before the module had create_before_destroy. "+
				"Take back the change to the module's inputs and libraries, run terraform apply -refresh-only, and make the change again. That is needed once, and writes nothing to Azure.",
			"To accept the gap instead, run that command with the change in place."))
	}
}
