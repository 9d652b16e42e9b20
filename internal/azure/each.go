package azure

import "github.com/azscope/terraform-provider-azscope/internal/parallel"

// concurrentParts is Terraform's own default, so that one resource with many objects goes as fast as that many resources.
const concurrentParts = 10

// RunEach splits the operation that calls it into parts that run several at a time. Each counts as an operation in its
// place, so that any of them may wait for the rest of the apply.
func (c *Client) RunEach(parts int, run func(part int) (failed bool)) {
	c.run.update(func() { c.run.working-- })
	defer c.run.update(func() { c.run.working++ })
	parallel.Map(concurrentParts, make([]struct{}, parts), func(part int, none struct{}) struct{} {
		end := c.BeginOperation()
		end(run(part))
		return none
	})
}
