baseline:
  policy_assignments: [Allowed-Regions]
