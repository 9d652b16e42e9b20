# Custom definitions and two sets at the root group, written with heredocs and without reference IDs.
locals {
  root              = "7e4a4700-0000-4000-8000-000000000001"
  allowed_locations = "/providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c"
}

resource "azscope_policy_definition" "tags" {
  for_each            = toset(["Owner", "Team"])
  name                = "require-${each.key}"
  display_name        = "Require ${each.key}"
  policy_type         = "Custom"
  mode                = "indexed"
  management_group_id = local.root

  metadata = <<-JSON
    { "category": "Tags" }
  JSON

  policy_rule = <<-JSON
    {
      "if":   { "field": "tags['${each.key}']", "exists": "false" },
      "then": { "effect": "audit" }
    }
  JSON
}

resource "azscope_policy_set_definition" "tags" {
  name                = "tags"
  display_name        = "Tag governance"
  policy_type         = "Custom"
  management_group_id = local.root

  metadata = <<-JSON
    { "category": "Tags" }
  JSON

  policy_definitions = <<-JSON
    [
      { "comment": "Who to call", "policyDefinitionId": "${azscope_policy_definition.tags["Owner"].id}" },
      { "comment": "Who pays", "policyDefinitionId": "${azscope_policy_definition.tags["Team"].id}", "parameters": {} }
    ]
  JSON
}

resource "azscope_policy_set_definition" "regions" {
  name                = "regions"
  display_name        = "Region governance"
  policy_type         = "Custom"
  management_group_id = local.root

  parameters = <<-JSON
    {
      "regions": {
        "type": "array",
        "metadata": { "displayName": "Regions" },
        "allowedValues": [["westeurope", "northeurope"], ["uksouth"]],
        "defaultValue": ["westeurope", "northeurope"]
      }
    }
  JSON

  dynamic "policy_definition_reference" {
    for_each = ["\"[parameters('regions')]\"", "[\"a\"]", "[\"b\"]", "[\"c\"]", "[\"c\"]", "[]"]
    content {
      policy_definition_id = local.allowed_locations
      parameter_values     = <<-JSON
        { "listOfAllowedLocations": { "value": ${policy_definition_reference.value} } }
      JSON
    }
  }
}
