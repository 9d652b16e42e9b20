top:
  policy_definitions: [Deny-Ports, Deny-Legacy, Tag-Owner]
  policy_set_definitions: [Guardrails]
  role_definitions: [Operator]
  policy_assignments: [Send-Logs]
zone:
  policy_assignments: [Guardrails]
