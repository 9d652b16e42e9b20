package template

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

const maxIncludeDepth = 8

// parsed is the outcome of parsing a template.
type parsed struct {
	template *Template
	err      error
}

func (r *Renderer) read(name string) (string, error) {
	content, err := r.folders.ReadFile(name)
	r.meter.spend(fileWork + float64(len(content))/bytesPerWork)
	return string(content), err
}

func (r *Renderer) file(args []cty.Value) (cty.Value, error) {
	content, err := r.read(args[0].AsString())
	return cty.StringVal(content), err
}

func (r *Renderer) fileExists(args []cty.Value) (cty.Value, error) {
	_, err := r.read(args[0].AsString())
	if errors.Is(err, fs.ErrNotExist) {
		return cty.False, nil
	}
	return cty.True, err
}

func (r *Renderer) templateFile(args []cty.Value) (cty.Value, error) {
	name, variables := args[0].AsString(), args[1]
	if !variables.Type().IsObjectType() && !variables.Type().IsMapType() {
		return cty.NilVal, errors.New("the variables must be a map")
	}
	if slices.Contains(r.including, name) || len(r.including) == maxIncludeDepth {
		return cty.NilVal, fmt.Errorf("%q includes itself, or templates nest more than %d deep", name, maxIncludeDepth)
	}
	content, err := r.read(name)
	if err != nil {
		return cty.NilVal, err
	}
	included, ok := r.included[content]
	if !ok {
		included.template, included.err = r.parseTemplate([]byte(content), name)
		r.included[content] = included
	}
	if included.err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", name, included.err)
	}
	r.including = append(r.including, name)
	rendered, err := included.template.evaluate(&hcl.EvalContext{Variables: variables.AsValueMap(), Functions: r.scope.Functions})
	r.including = r.including[:len(r.including)-1]
	if err != nil {
		return cty.NilVal, fmt.Errorf("%s: %w", name, err)
	}
	return cty.StringVal(rendered), nil
}
