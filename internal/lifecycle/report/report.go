// Package report turns errors into the diagnostics that users read.
package report

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
)

// Failure reports that an action, such as "move subscription", failed for an object. Each piece of advice becomes a
// paragraph. A nil error gives no diagnostic.
func Failure(action, object string, err error, advice ...string) diag.Diagnostics {
	if err == nil {
		return nil
	}
	return diag.Diagnostics{{Severity: diag.Error, Summary: fmt.Sprintf("Cannot %s %s", action, object), Detail: Paragraphs(append([]string{err.Error()}, advice...)...)}}
}

// Warning makes a warning. Terraform folds those that share a summary, so the summary names the object.
func Warning(summary string, paragraphs ...string) diag.Diagnostics {
	return diag.Diagnostics{{Severity: diag.Warning, Summary: summary, Detail: Paragraphs(paragraphs...)}}
}

// ImportBlock is indented, because Terraform wraps every line of a diagnostic that is not.
func ImportBlock(typeName, importID string) string {
	quoted := strings.NewReplacer("${", "$${", "%{", "%%{").Replace(fmt.Sprintf("%q", importID))
	return fmt.Sprintf("  import {\n    to = %s.<name>\n    id = %s\n  }", typeName, quoted)
}

// Paragraphs joins the paragraphs that are not empty.
func Paragraphs(paragraphs ...string) string {
	var kept []string
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			kept = append(kept, paragraph)
		}
	}
	return strings.Join(kept, "\n\n")
}

// SomeBullets is Bullets for a list that may be long, of which it gives the start.
func SomeBullets(items ...string) string {
	const listed = 20
	if len(items) > listed {
		items = append(items[:listed:listed], fmt.Sprintf("And %d more.", len(items)-listed))
	}
	return Bullets(items...)
}

// SomeOf lists up to so many items in a sentence, and counts the rest.
func SomeOf(listed int, items []string) string {
	if len(items) > listed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:listed], ", "), len(items)-listed)
	}
	return strings.Join(items, ", ")
}

// Bullets lists the items, one a line.
func Bullets(items ...string) string {
	return "  - " + strings.Join(items, "\n  - ")
}
