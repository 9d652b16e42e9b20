package policies

import (
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/azure"
	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// concealedError is a refusal whose text lacks the parameter values that Azure quoted.
type concealedError struct {
	error
	text string
}

func (e *concealedError) Error() string { return e.text }

func (e *concealedError) Unwrap() error { return e.error }

// concealValues keeps the object's parameter values, which may be sensitive, out of Azure's refusal to store it.
func (o Object) concealValues(err error) error {
	documents := []policyjson.Value{o.Properties.Parameters}
	for _, reference := range o.Properties.References {
		documents = append(documents, reference.ParameterValues)
	}
	refusal := azure.Refusal(err)
	hide := strings.NewReplacer(
		refusal.Message, policyjson.Conceal(refusal.Message, documents...),
		refusal.Details, policyjson.Conceal(refusal.Details, documents...))
	return &concealedError{err, hide.Replace(err.Error())}
}
