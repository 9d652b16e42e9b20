name: 3485cc09-cc28-5b69-9679-1732b147a79a
properties:
  roleName: Operator
  permissions: [{actions: ["*/read"]}]
