name: Allowed-Regions
properties:
  displayName: Allowed regions
  policyDefinitionId: /providers/Microsoft.Authorization/policyDefinitions/e56962a6-4747-49cd-b67b-bf8b01975c4c
  parameters:
    listOfAllowedLocations:
      value: ["${default_location}"]
