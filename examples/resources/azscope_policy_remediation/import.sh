terraform import azscope_policy_remediation.cost_centre \
  /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/providers/Microsoft.PolicyInsights/remediations/inherit-cost-centre
