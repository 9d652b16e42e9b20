# Writes the moved blocks from the CAF module to this one, from a state file:
#
#   terraform state pull | jq -r --arg from module.enterprise_scale --arg to module.landing_zone -f leave-caf.jq > moved.tf

def name: split("/") | last;
def key($scope; $within): "\($scope | name)/\($within)";
def policy_key: .index_key | key(split("/providers/Microsoft.Authorization/") | first; name);

# The new address of an instance, or nothing for one that has no place here.
def target($resource):
  def at($address; $key): "\($to).\($address)[\($key | tojson)]";
  .attributes as $a
  | "\($resource.type).\($resource.name)" as $old
  | if $resource.type == "azurerm_management_group" then
      at("azscope_management_group.\($resource.name)"; .index_key | name)
    elif $old == "azurerm_management_group_subscription_association.enterprise_scale" then
      "azscope_management_group_subscription_association.this[\(.index_key | name | tojson)]"
    elif $old == "azurerm_policy_definition.enterprise_scale" then
      at("azscope_policy_definition.this"; policy_key)
    elif $old == "azurerm_policy_set_definition.enterprise_scale" then
      at("azscope_policy_set_definition.this"; policy_key)
    elif $old == "azurerm_management_group_policy_assignment.enterprise_scale" then
      at("azscope_policy_assignment.this"; policy_key)
    elif $old == "azurerm_role_definition.enterprise_scale" then
      at("azscope_role_definition.this"; key($a.scope; $a.name | sub("^\\[[^\\]]*\\] "; "")))
    elif $old == "azurerm_role_assignment.enterprise_scale" then
      at("azscope_role_assignment.access"; key($a.scope; .index_key | name))
    elif $old == "azurerm_role_assignment.for_policy" then
      ($resource.module | capture("\\[\"(?<index_key>[^\"]*)\"\\]$") | policy_key) as $assignment
      | at("azscope_role_assignment.identity"; $assignment + ("/\($a.role_definition_id | name)\($a.scope)" | ascii_downcase))
    else empty end;

[
  .resources[]
  | select(.mode == "managed" and (.module // "" | . == $from or startswith("\($from).module.role_assignments_for_policy[")))
  | . as $resource
  | .instances[]
  | "moved {\n  from = \($resource.module).\($resource.type).\($resource.name)[\(.index_key | tojson)]\n  to   = \(target($resource))\n}\n"
]
| if length == 0 then error("the state has no management group, policy or role in \($from)") else .[] end
