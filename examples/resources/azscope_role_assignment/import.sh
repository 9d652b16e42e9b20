# By ID. For an assignment across tenants, add "|" and the GUID of the scope's tenant.
terraform import azscope_role_assignment.auditors \
  /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/providers/Microsoft.Authorization/roleAssignments/6f1c2d3e-0000-4000-8000-000000000001
