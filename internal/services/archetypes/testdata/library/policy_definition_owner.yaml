name: Tag-Owner
properties:
  parameters:
    owner: {type: String}
  policyRule:
    if: {field: tags.owner, exists: false}
    then:
      effect: modify
      details:
        roleDefinitionIds: [/providers/microsoft.authorization/roleDefinitions/4A9AE827-6DC8-4573-8AC7-8239D42AA03F]
        operations: [{operation: add, field: tags.owner, value: "[parameters('owner')]"}]
