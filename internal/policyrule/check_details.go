package policyrule

import (
	"strings"

	"github.com/azscope/terraform-provider-azscope/internal/policyjson"
)

// This file checks the shape of an effect's details. No refusal of these faults is on record, so each is a warning.

const (
	operationsKey     = "operations"
	conflictEffectKey = "conflictEffect"
)

var (
	detailKeys = []string{
		typeField, nameField, "resourceGroupName", "existenceScope", existenceKey, "evaluationDelay", "roleDefinitionIds", "deploymentScope",
		"deployment", operationsKey, conflictEffectKey, "actionNames", "cascadeBehaviors", "defaultState",
	}
	detailKinds = map[string]policyjson.Kind{
		typeField: policyjson.String, nameField: policyjson.String, "resourceGroupName": policyjson.String, "deployment": policyjson.Object,
		"roleDefinitionIds": policyjson.Array, operationsKey: policyjson.Array, "actionNames": policyjson.Array,
	}
	// detailWords are the values that a key, or each item of its array, may have.
	detailWords = map[string][]string{
		"existenceScope":  {"ResourceGroup", "Subscription"},
		"deploymentScope": {"ResourceGroup", "Subscription"},
		conflictEffectKey: {"audit", deny, disabled},
		"actionNames":     {"delete"},
		"defaultState":    {"Unknown", "Compliant", "NonCompliant", "Non-compliant"},
	}
	changeKeys       = []string{"operation", fieldKey, valueKey, "condition"}
	modifyOperations = []string{"add", "addOrReplace", "remove"}
)

func (c *checker) checkDetails() {
	d := c.rule.details
	c.checkKeys(d.written, d.at, detailKeys)
	for _, key := range detailKeys {
		if v := d.written.Get(key); !isMissing(v) && !isExpression(v.Text()) {
			c.checkDetail(key, v, d.at.key(key))
		}
	}
	c.checkChanges(d.written, d.at, false)
	c.checkChanges(d.written.Get(operationsKey), d.at.key(operationsKey), true)
}

func (c *checker) checkKeys(object value, at *place, known []string) {
	for _, f := range object.Fields() {
		if spelling(known, f.Key) == "" && c.problems.hasRoom(true) {
			c.problems.warnf(at.key(f.Key), "%s is not a known key here.%s", quote(f.Key), nearest(f.Key, known))
		}
	}
}

func (c *checker) checkWord(v value, at *place, known []string) {
	if word := v.Scalar(); spelling(known, word) == "" && !isExpression(word) && c.problems.hasRoom(true) {
		c.problems.warnf(at, "%s is not a known value here.%s", quote(word), nearest(word, known))
	}
}

func (c *checker) checkDetail(key string, v value, at *place) {
	switch kind, words := detailKinds[key], detailWords[key]; {
	case kind != policyjson.Absent && v.Kind() != kind:
		c.problems.warnf(at, "Expected %s, but this is %s.", kind, v.Kind())
	case key == "deployment" && !v.Get("properties").Has("template") && !v.Get("properties").Has("templateLink"):
		c.problems.warnf(at, "It needs properties.template.")
	case words != nil && kind == policyjson.Array:
		for i, item := range v.Items() {
			c.checkWord(item, at.item(i), words)
		}
	case words != nil:
		c.checkWord(v, at, words)
	}
}

// checkChanges checks append's details, or modify's operations.
func (c *checker) checkChanges(changes value, at *place, areOperations bool) {
	if changes.Kind() == policyjson.Array && changes.IsEmpty() {
		c.problems.warnf(at, "It holds no changes.")
	}
	for i, change := range changes.Items() {
		at, operation := at.item(i), change.Get("operation")
		c.checkKeys(change, at, changeKeys)
		if areOperations && change.Kind() == policyjson.Object {
			c.checkWord(operation, at.key("operation"), modifyOperations)
			c.checkOperationCondition(change.Get("condition"), at.key("condition"))
		}
		switch name := change.Get(fieldKey).Text(); {
		case isExpression(change.Text()):
		case name == "":
			c.problems.warnf(at, "It needs a field.")
		case (!areOperations || hasPrefixFold(operation.Text(), "add")) && !change.Has(valueKey):
			c.problems.warnf(at, "It needs a value.")
		case !strings.HasPrefix(name, "["):
			c.checkField(parseField(name), at.key(fieldKey))
		}
	}
}

func (c *checker) checkOperationCondition(condition value, at *place) {
	var p parser // The rule's parser has reported any fault in the syntax.
	p.operand(condition, at).walk(at, func(x *expression, at *place) {
		if x.calls("field") || x.calls("resourceGroup") || x.calls("subscription") {
			c.problems.warnf(at, "An operation's condition may not call %s(). Test that in the rule's if.", x.function.name)
		}
	})
}
