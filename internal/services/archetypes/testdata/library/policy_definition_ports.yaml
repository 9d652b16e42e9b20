name: Deny-Ports
properties:
  mode: All
  metadata: {category: Network}
  parameters:
    ports: {type: Array}
  policyRule:
    if: {field: Microsoft.Network/networkSecurityGroups/securityRules/destinationPortRange, in: "[parameters('ports')]"}
    then: {effect: deny}
