package policy_test

import "testing"

func TestASetKeepsTheParametersThatItCannotLose(t *testing.T) {
	f := start(t)
	f.put(platform+definitions+"tag", tagDefinition)
	f.Write(`
locals { parameters = { first = { type = "String" }, second = { type = "String", defaultValue = "b" } } }
resource "azscope_policy_set_definition" "s" {
  name                = "s"
  display_name        = "Set"
  management_group_id = "Platform"
  update_in_place     = true
  parameters          = jsonencode(local.parameters)
  policy_definitions = jsonencode({ for name in keys(local.parameters) : lower(name) => {
    policyDefinitionId = "` + platform + definitions + `tag", parameters = { tag = { value = "[parameters('${name}')]" } }
  } })
  lifecycle { create_before_destroy = true }
}
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "Platform"
  policy_definition_id = azscope_policy_set_definition.s.id
  parameters           = jsonencode({ first = { value = "a" } })
}`)
	f.Apply()

	// The assignment stops passing the parameter that had no default, and the other changes case.
	f.edit(`first = { type = "String" }, second`, "SECOND", `jsonencode({ first = { value = "a" } })`, "null")
	f.Apply().ExpectChanges(all("update", setAddress, assignmentAddress)).ExpectWarning("Removed parameters are kept", "first, with a default value added")
	f.expectStored(platform+sets+"s", `"first":{"type":"String","defaultValue":""}`, `"second":`)
	f.Plan().ExpectEmpty()

	f.edit(`"Set"`, `"Edited"`)
	f.Apply().ExpectChanges(all("update", setAddress)).ExpectNoWarning()

	f.edit("SECOND", `third = { type = "String" }, SECOND`)
	f.TryPlan().ExpectError("Azure cannot update", `the new parameter "third" has no default value`, `deployed_names = { "s" = "s-v2" }`)

	// Under a new name it starts afresh.
	f.edit(`third = { type = "String" }, `, "", `"s"`+"\n", `"s-v2"`+"\n", `= "a"`, `= "a-v2"`)
	f.Apply().AllowWarning("Replacing policy assignment")
	if got := f.stored(platform+sets+"s-v2").Get("properties", "parameters").Keys(); len(got) != 1 {
		t.Errorf("the new set has the parameters %q, want one", got)
	}
}

func TestAReferenceIDThatANewSetLacksIsReported(t *testing.T) {
	f := start(t)
	f.Write(`
resource "azscope_policy_definition" "d" {
  name         = "d"
  display_name = "d"
  mode         = "All"
  policy_rule  = jsonencode(` + plainRule + `)
}
resource "azscope_policy_set_definition" "s" {
  name         = "s"
  display_name = "s"
  policy_definition_reference {
    policy_definition_id = azscope_policy_definition.d.id
    reference_id         = "first"
  }
}
resource "azscope_policy_assignment" "a" {
  name                 = "a"
  scope                = "` + subscription + `"
  policy_definition_id = azscope_policy_set_definition.s.id
  depends_on           = [azscope_policy_set_definition.s]
  non_compliance_message {
    content                        = "No."
    policy_definition_reference_id = "frist"
  }
}`)
	f.Plan().ExpectWarning("Azure may refuse", `reference ID "frist", which its set lacks`, `"first"`)

	// The set's ID is known here, though not all of its arguments are.
	f.edit("azscope_policy_set_definition.s.id", `"`+platform+sets+`s"`, `display_name = "s"`, `display_name = "s"`+"\n"+`management_group_id = "Platform"`)
	f.Plan().ExpectWarning("Azure may refuse", `reference ID "frist", which `+platform+sets+"s lacks")

	f.edit(`"`+platform+sets+`s"`, "azscope_policy_set_definition.s.id", "frist", "FIRST")
	f.Plan().ExpectNoWarning()
}
