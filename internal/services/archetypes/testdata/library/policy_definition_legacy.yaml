name: Deny-Legacy
properties:
  policyRule:
    if: {field: type, like: Microsoft.ClassicCompute/*}
    then: {effect: deny}
