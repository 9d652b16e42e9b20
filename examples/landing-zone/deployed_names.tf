# A definition or set under a new name is created beside the old one, and its users are pointed at it.

locals {
  renamable = concat(
    [for definition in local.definitions : { id = definition.id, name = definition.name }],
    [for set in local.sets : { id = set.id, name = set.name }],
  )
  deployed_ids = {
    for policy in local.renamable : lower(policy.id) => "${trimsuffix(policy.id, policy.name)}${var.deployed_names[policy.name]}"
    if contains(keys(var.deployed_names), policy.name)
  }
  unused_deployed_names = setsubtract(keys(var.deployed_names), local.renamable[*].name)

  references = { for key, set in local.sets : key => [
    for reference in jsondecode(set.policy_definitions) :
    merge(reference, { policyDefinitionId = lookup(local.deployed_ids, lower(reference.policyDefinitionId), reference.policyDefinitionId) })
  ] }
}
