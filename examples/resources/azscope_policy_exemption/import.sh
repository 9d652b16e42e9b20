terraform import azscope_policy_exemption.legacy \
  /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/legacy/providers/Microsoft.Authorization/policyExemptions/legacy-in-us
