package soak

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/testing/acctest"
)

func (e *estate) configuration() string {
	var text strings.Builder
	e.writeHierarchy(&text)
	e.writeRoles(&text)
	e.writeBindings(&text)
	e.writePolicy(&text)
	e.writeExemptionsAndTasks(&text)
	e.locks.write(&text, "name = %s\nscope = %s\nlock_level = %s\nnotes = %s", func(l *lock) []string {
		return quoted(l.name, l.scope, l.level, l.notes)
	})
	return acctest.WithProviderLine(text.String())
}

func (e *estate) writeHierarchy(text *strings.Builder) {
	for _, name := range sortedKeys(e.groups) {
		g := e.groups[name]
		body := fmt.Sprintf("name = %q\ndisplay_name = %q\nparent_management_group_id = %s", name, g.displayName, e.scopeExpression(g.parent))
		if g.listed {
			body += fmt.Sprintf("\nsubscription_ids = %s\non_remove = %q", quotedList(g.subscriptions), g.onRemove)
		}
		writeBlock(text, e.typeName(groupType), name, body)
	}
	e.associations.write(text, "subscription_id = %s\non_destroy = %s\nmanagement_group_id = %s", func(a *association) []string {
		return append(quoted(a.subscription, a.onDestroy), e.scopeExpression(a.group))
	})
}

func (e *estate) writeRoles(text *strings.Builder) {
	for _, name := range sortedKeys(e.roles) {
		writeBlock(text, e.typeName(roleType), name, fmt.Sprintf("name = %q\nscope = %q\npermissions { actions = [%q] }", name, scopeID(top), e.roles[name]))
	}
	e.roleAssignments.write(text, "principal_id = %s\ndescription = %s\nscope = %s\nrole_definition_id = %s", func(a *roleAssignment) []string {
		return append(quoted(a.principal, a.description), e.scopeExpression(a.scope), e.roleExpression(a.role))
	})
}

const (
	policyHeader = "name = %q\ndisplay_name = %[1]q\npolicy_type = \"Custom\"\nmanagement_group_id = %q"
	policyRule   = `
mode = "All"
parameters = jsonencode({ tag = { type = "String", defaultValue = "Owner" } })
policy_rule = jsonencode({ if = { field = "type", in = [%q, "[parameters('tag')]"] }, then = { effect = "audit" } })`
	policyReference = `
policy_definition_reference {
  policy_definition_id = %s.id
  parameter_values = jsonencode({ tag = { value = %q } })
}`
	policyAssignmentBody = ` = %s
name = %s
policy_definition_id = %s
enforce = %s
location = "westeurope"
dynamic "identity" {
  for_each = %s ? [1] : []
  content { type = "SystemAssigned" }
}`
)

func (e *estate) writePolicy(text *strings.Builder) {
	for _, name := range sortedKeys(e.definitions) {
		writeBlock(text, e.typeName(definitionType), name, fmt.Sprintf(policyHeader+policyRule, name, scopeID(top), e.definitions[name]))
	}
	set := fmt.Sprintf(policyHeader, setName, scopeID(top))
	for _, r := range e.references {
		set += fmt.Sprintf(policyReference, e.address(definitionType, r.definition), r.tag)
	}
	writeBlock(text, e.typeName(setType), setName, set)

	_, scopeArgument := e.atLevel("management_group", "")
	e.policyAssignments.write(text, scopeArgument+policyAssignmentBody, func(a *policyAssignment) []string {
		assigned := e.address(setType, setName)
		if a.definition != "" {
			assigned = e.address(definitionType, a.definition)
		}
		return []string{e.scopeExpression(a.group), strconv.Quote(a.name), assigned + ".id", strconv.FormatBool(a.enforce), strconv.FormatBool(a.identity)}
	})
}

// scopeExpression refers to a managed group, so that Terraform orders the two.
func (e *estate) scopeExpression(scope string) string {
	if e.groups[scope] != nil {
		return e.address(groupType, scope) + ".id"
	}
	return strconv.Quote(scopeID(scope))
}

func writeBlock(text *strings.Builder, typeName, name, body string) {
	fmt.Fprintf(text, "resource %q %q {\n  %s\n}\n", typeName, name, strings.ReplaceAll(body, "\n", "\n  "))
}

func quoted(values ...string) (literals []string) {
	for _, value := range values {
		literals = append(literals, strconv.Quote(value))
	}
	return literals
}

func quotedList(values []string) string { return "[" + strings.Join(quoted(values...), ", ") + "]" }
