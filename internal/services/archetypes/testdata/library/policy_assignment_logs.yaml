name: Send-Logs
identity: {type: SystemAssigned}
properties:
  policyDefinitionId: /providers/Microsoft.Authorization/policyDefinitions/2465583e-4e78-4c15-b6be-a36cbc7c8b0f
  definitionVersion: 1.*.*
  parameters:
    logAnalytics: {value: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/logs/providers/Microsoft.OperationalInsights/workspaces/logs}
