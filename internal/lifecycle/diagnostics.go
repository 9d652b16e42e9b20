package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/azure/locks"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/attribute"
	"github.com/azscope/terraform-provider-azscope/internal/lifecycle/report"
)

// Report adds diagnostics of the resource's own making.
func (op *Operation[T]) Report(diags diag.Diagnostics) { op.diags = append(op.diags, diags...) }

// Warn adds a warning, whose summary names the object.
func (op *Operation[T]) Warn(summary string, paragraphs ...string) {
	op.Report(report.Warning(summary, paragraphs...))
}

// Failed reports whether the operation has reported an error.
func (op *Operation[T]) Failed() bool { return op.diags.HasError() }

// Fail reports an error, if there is one, with what to do about it.
func (op *Operation[T]) Fail(ctx context.Context, verb string, object T, err error, advice ...string) {
	if err == nil {
		return
	}
	if exists, ok := errors.AsType[*azure.ExistsError[T]](err); ok && exists.Same {
		op.Report(op.alreadyExists(exists))
		return
	}
	advice = append(advice, op.sharedAdvice(ctx, object, err))
	if op.resource.Advice != nil {
		advice = append(advice, op.resource.Advice(ctx, op.Client, object, err)...)
	}
	op.Report(report.Failure(verb, op.resource.describe(op.Store, object), err, advice...))
}

func (op *Operation[T]) alreadyExists(exists *azure.ExistsError[T]) diag.Diagnostics {
	detail := "Another resource in this apply is configured with the same one. Remove one of the two."
	if !exists.Duplicate {
		own := "If this is a replacement under create_before_destroy, it is this resource's own: run terraform untaint, or leave out -replace."
		if !op.Prior.IsNull() {
			own = "This resource is in state with its old one. Destroy that first, or keep it under another address."
		}
		detail = report.Paragraphs(
			"Nothing was changed, and no resource in this apply removed it in time. If the plan warned that it passes to another resource, apply again or add a moved block. "+
				"Otherwise, to manage it here, import it, using this resource's own address:", op.ImportBlock(exists.Existing), own)
	}
	return diag.Diagnostics{{Severity: diag.Error, Summary: fmt.Sprintf("The %s already exists", op.resource.describe(op.Store, exists.Existing)), Detail: detail}}
}

// ImportBlock imports the object as this type of resource.
func (op *Operation[T]) ImportBlock(object T) string {
	return report.ImportBlock(op.resource.name.Type, op.resource.Flatten(object, cty.NullVal(cty.DynamicPseudoType))["id"].AsString())
}

const otherTenantAdvice = "The subscription belongs to another tenant than the one signed in to. If it has been transferred, this error is permanent: " +
	"remove its resources from the configuration, and take each out of state with `terraform state rm <address>`, which calls nothing in Azure. Otherwise, check tenant_id."

func (op *Operation[T]) sharedAdvice(ctx context.Context, object T, err error) string {
	switch {
	case errors.Is(err, azure.ErrStillConfigured):
		return "It was kept, since deleting it would remove what is still configured. See the other errors, then apply again. Do not import it."
	case errors.Is(err, azure.ErrRunFailed), errors.Is(err, azure.ErrMayBeConfigured):
		return "It was kept, since the next apply may need it. See the other errors, then apply again."
	case errors.Is(err, azure.ErrWouldLockOut):
		return "Nothing was changed. Give the identity Owner or User Access Administrator there by another role assignment first, or apply this as another identity. If it is tainted, run terraform untaint."
	case azure.IsOtherTenant(err):
		return otherTenantAdvice
	case azure.HasCode(err, "ScopeLocked"):
		// Azure's message gives only the scopes, and the caller may lack the right to list the locks.
		if !op.Store.Named(object) && op.Store.WithName != nil {
			object = op.Store.WithName(object, "any")
		}
		over, _ := locks.For(op.Client).Over(ctx, op.Store.ID(object))
		if len(over) == 0 {
			return "A management lock at or above its scope forbids this. Remove the lock, apply again, and put it back."
		}
		return "Remove the management lock, apply again, and put it back:\n" + report.Bullets(attribute.Each(over, func(lock locks.Lock) string {
			return fmt.Sprintf("%q (%s) on %s", lock.ID.Name(), lock.Level, lock.ID.Scope())
		})...)
	}
	return ""
}
