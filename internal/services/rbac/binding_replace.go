package rbac

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/hashicorp/go-cty/cty"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/protocol"
)

// Terraform replaces a binding whose create failed partway. The delete then deletes nothing: it leaves what the binding
// had to the create that follows, which goes on from there like an update.

// replacedBindings holds what deletes have left, by the key of the configuration that is to be created.
type replacedBindings struct {
	mu      sync.Mutex
	left    map[string][]binding
	created map[string]bool
}

func replacedBindingsOf(client *azure.Client) *replacedBindings {
	return azure.Service(client, func(*azure.Client) *replacedBindings {
		return &replacedBindings{left: map[string][]binding{}, created: map[string]bool{}}
	})
}

// replacementKeys name a configuration with its principals, which tell two bindings of one role apart, and without them.
func replacementKeys(config cty.Value) (exact, loose string) {
	common := expandAccess(config)
	loose = fmt.Sprintf("%s %q %s", common.Scope.Key(), lifecycle.NameSpelling(common.RoleName), common.Role)
	return fmt.Sprintf("%s %x", loose, sha256.Sum256([]byte(strings.Join(listedIn(config).sorted(), " ")))), loose
}

// markReplacement tells a delete, if this create is half of a replacement, under which key to leave its assignments.
func (p *bindingPlan) markReplacement() {
	key, loose := replacementKeys(p.Config)
	switch {
	case !attribute.Known(p.Config, "scope", roleIDAttribute, roleNameAttribute), p.roleIsNew():
		key = ""
	case !attribute.Known(p.Config, principalsAttribute):
		key = loose
	}
	p.Private.Replacement = &key
}

// leave reports false if the delete is not half of a replacement whose create is yet to come.
func (r *replacedBindings) leave(ctx context.Context, b binding) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := protocol.PrivateState(ctx).Replacement
	if key == nil || *key == "" || r.created[*key] {
		return false
	}
	r.left[*key] = append(r.left[*key], b)
	return true
}

// take gives a create what its delete has left, if anything.
func (r *replacedBindings) take(config cty.Value) (b binding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	exact, loose := replacementKeys(config)
	r.created[exact], r.created[loose] = true, true
	for _, key := range []string{exact, loose} {
		if left := r.left[key]; len(left) > 0 {
			b, r.left[key] = left[0], left[1:]
			return binding{common: b.common, assignments: b.assignments, leftovers: b.leftovers}
		}
	}
	return b
}
