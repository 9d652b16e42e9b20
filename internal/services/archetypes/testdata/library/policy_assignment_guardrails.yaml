name: Guardrails
identity: {type: SystemAssigned}
properties:
  policyDefinitionId: ${root_scope_resource_id}/providers/Microsoft.Authorization/policySetDefinitions/Guardrails
  parameters:
    ports: {value: ["22"]}
  nonComplianceMessages: [{message: "Ports {enforcementMode} be closed.", policyDefinitionReferenceId: ports}]
  overrides: [{kind: policyEffect, value: Audit, selectors: [{kind: policyDefinitionReferenceId, in: [ports]}]}]
  resourceSelectors: [{name: europe, selectors: [{kind: resourceLocation, notIn: [eastus]}]}]
