name: Guardrails
properties:
  parameters:
    ports: {type: Array}
    owner: {type: String, defaultValue: platform}
  policyDefinitionGroups: [{name: network, displayName: Network}]
  policyDefinitions:
    - policyDefinitionReferenceId: ports
      policyDefinitionId: /providers/Microsoft.Management/managementGroups/contoso/providers/Microsoft.Authorization/policyDefinitions/Deny-Ports
      groupNames: [network]
      parameters: {ports: {value: "[parameters('ports')]"}}
    - policyDefinitionReferenceId: owner
      policyDefinitionId: /providers/Microsoft.Management/managementGroups/contoso/providers/Microsoft.Authorization/policyDefinitions/Tag-Owner
      parameters: {owner: {value: "[parameters('owner')]"}}
    - {policyDefinitionId: /providers/Microsoft.Management/managementGroups/contoso/providers/Microsoft.Authorization/policyDefinitions/Deny-Legacy}
