terraform import azscope_management_lock.production \
  /subscriptions/00000000-5ab5-4c00-8000-00000000abcd/resourceGroups/rg-production/providers/Microsoft.Authorization/locks/do-not-delete
