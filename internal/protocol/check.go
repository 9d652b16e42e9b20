package protocol

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
)

const (
	checkLimit = 10 * time.Second
	// maxWaitsForOthers bounds what waiting adds to a plan: half a second for every ten.
	maxWaitsForOthers = 50
)

// Check runs reads of Azure that a plan can do without, and gives them ten seconds. It skips them once the apply
// is under way.
func (p *Plan) Check(ctx context.Context, check func(context.Context)) {
	if p.Applying {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	check(ctx)
}

type waitsForOthers struct{ atomic.Int64 }

// CheckAfterOthers is Check for warnings that another resource's plan can make needless. If check reports such doubt,
// its warnings are dropped, and it runs again once Terraform has planned all else that it can.
func (p *Plan) CheckAfterOthers(ctx context.Context, check func(context.Context) (doubt bool)) {
	given, doubt := len(p.response.Diagnostics), false
	run := func(ctx context.Context) { doubt = check(ctx) }
	p.Check(ctx, run)
	if doubt && azure.Service(p.Client, func(*azure.Client) *waitsForOthers { return &waitsForOthers{} }).Add(1) <= maxWaitsForOthers {
		p.response.Diagnostics = p.response.Diagnostics[:given]
		p.Client.AwaitRestOfPlanUnless(ctx, p.applying.Load)
		p.Applying = p.applying.Load()
		p.Check(ctx, run)
	}
	// This may have turned out to be the plan that Terraform repeats during apply, and have read what that has half done.
	if p.Applying = p.applying.Load(); p.Applying {
		p.response.Diagnostics = p.response.Diagnostics[:given]
	}
}
