package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/adopt"
)

func reportAdoption(out io.Writer, plan *adopt.Plan) {
	var adopted, staying int
	for _, module := range plan.Modules {
		if len(module.Adopted)+len(module.Stays) == 0 {
			continue
		}
		if module.Path == "" {
			fmt.Fprintln(out, "The root module")
		} else {
			fmt.Fprintf(out, "%s, in %s\n", module.Path, module.Dir)
		}
		for _, block := range module.Adopted {
			fmt.Fprintf(out, "  adopted  %s (%s -> %s)\n", block.Address, block.From, block.To)
		}
		for _, name := range slices.Sorted(maps.Keys(module.Stays)) {
			fmt.Fprintf(out, "  stays    %s (%s)\n", name, blocks(module.Stays[name]))
			staying += module.Stays[name]
		}
		adopted += len(module.Adopted)
		fmt.Fprintln(out)
	}
	for _, note := range plan.Notes {
		fmt.Fprintf(out, "Note: %s\n\n", note)
	}
	reportChanges(out, plan)
	fmt.Fprintf(out, "Adopted %s, and left %d with azurerm.\n", blocks(adopted), staying)
	if len(plan.Changes) > 0 {
		fmt.Fprintln(out, "Now run init, check that the plan is empty, and apply it.")
	}
}

func reportUndo(out io.Writer, plan *adopt.Plan) {
	reportChanges(out, plan)
	if len(plan.Changes) > 0 {
		fmt.Fprintln(out, "Now run init, check that the plan is empty, and apply it. Keep azscope installed until then.")
	}
}

func reportChanges(out io.Writer, plan *adopt.Plan) {
	for _, change := range plan.Changes {
		if change.Content == nil {
			fmt.Fprintln(out, "Removed", change.Path)
		} else {
			fmt.Fprintln(out, "Wrote", change.Path)
		}
	}
	if len(plan.Changes) == 0 {
		fmt.Fprintln(out, "No file needed to change.")
	}
}

func reportCheck(out io.Writer, plan *adopt.Plan) error {
	if len(plan.Changes) == 0 {
		fmt.Fprintln(out, "Every block that azscope serves is adopted.")
		return nil
	}
	for _, module := range plan.Modules {
		for _, block := range module.Adopted {
			if block.Pending {
				fmt.Fprintln(out, "Not adopted:", strings.TrimPrefix(module.Path+"."+block.Address, "."))
			}
		}
	}
	for _, change := range plan.Changes {
		fmt.Fprintln(out, "Missing or out of date:", change.Path)
	}
	return errors.New("the adoption is not complete. Run azscope-adopt before the next plan")
}

func blocks(count int) string {
	if count == 1 {
		return "1 block"
	}
	return fmt.Sprint(count, " blocks")
}
