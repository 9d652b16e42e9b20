# Reads the CAF module's state, and writes the moved blocks that lead to this module:
#
#   terraform state pull | jq -r --arg from module.enterprise_scale --arg to module.landing_zone -f leave-caf.jq > moved.tf
#
# With "--arg write overrides" it writes local.caf_overrides instead, which carries over the assignments' parameter values and
# enforcement. With "--slurpfile libraries <a plan of this module, as JSON>" too, it leaves out what the libraries give anyway.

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

def moved_blocks:
  .resources[]
  | select(.mode == "managed" and (.module // "" | . == $from or startswith("\($from).module.role_assignments_for_policy[")))
  | . as $resource
  | .instances[]
  | "moved {\n  from = \($resource.module).\($resource.type).\($resource.name)[\(.index_key | tojson)]\n  to   = \(target($resource))\n}\n";

# HCL has no \b or \f, and reads ${ and %{ as the start of a template.
def hcl_string:
  tojson
  | gsub("\\\\(?<escaped>.)"; {b: "\\u0008", f: "\\u000c"}[.escaped] // "\\\(.escaped)")
  | gsub("(?<sign>[$%])\\{"; "\(.sign)\(.sign){");

# An object's key, bare where HCL allows that.
def hcl_key: if test("\\A[A-Za-z_][A-Za-z0-9_-]*\\z") and (IN("for", "null", "true", "false") | not) then . else hcl_string end;

def hcl:
  if type == "string" then hcl_string
  elif type == "array" then "[\(map(hcl) | join(", "))]"
  elif type == "object" and length > 0 then "{ \(to_entries | map("\(.key | hcl_key) = \(.value | hcl)") | join(", ")) }"
  else tojson end;

# A value is written bare, unless overrides would take it for one that is wrapped as { value = ... }.
# The list ends the try, which in jq 1.6 would reach over what follows.
def parameter_value:
  if if type == "string" then [try fromjson catch null][0] else . end | type == "object" and keys == ["value"]
  then "jsonencode(\({value: .} | hcl))"
  else hcl end;

def block($name; lines): [lines] | select(length > 0) | "\($name) = {", "  \(.[])", "}";

# The lines of an object whose values are HCL already, aligned as terraform fmt does it.
def attributes:
  to_entries | map(.key |= hcl_key) | (map(.key | length) | max) as $width
  | .[] | "\(.key)\(" " * ($width - (.key | length) + 1))= \(.value)";

def values_by_name: if . == null or . == "" then {} else fromjson | map_values(.value) | with_entries(select(.value != null)) end;
def ignoring_case: with_entries(.key |= ascii_downcase);

# The assignments that the libraries give, by key in lower case, or null if no plan was given.
def resolved_assignments:
  $ARGS.named.libraries
  | if . == null then null else
      "\($to).data.azscope_archetypes.this" as $address
      | first(.[0].prior_state.values.root_module | recurse(.child_modules[]?) | .resources[]? | select(.address == $address))
        // error("libraries is not the JSON of a plan that read \($address)")
      | .values.policy_assignments | ignoring_case
    end;

# Each deployed assignment, with only the parameter values and the enforcement that the libraries would not give it.
def carried($resolved):
  .resources[]
  | select(.mode == "managed" and .module == $from and .type == "azurerm_management_group_policy_assignment")
  | .instances[]
  | $resolved[policy_key | ascii_downcase] as $given
  | ($given.parameters | values_by_name) as $given_values
  | .attributes
  | (.parameters | values_by_name) as $values
  | {
      group: (.management_group_id | name),
      name,
      parameters: ($values | with_entries(select(.value != ($given_values | ignoring_case)[.key | ascii_downcase]))),
      enforce: (if .enforce == $given.enforce then null else .enforce end),
      added: ($given_values | keys | map(select(ascii_downcase as $name | $values | ignoring_case | has($name) | not))),
    };

def group_overrides:
  (.[] | select(.added != []) | "# \(.name) gains the libraries' value for \(.added | map(hcl_key) | join(", ")), which an override cannot unset."),
  block(.[0].group | hcl_key;
    block("parameters"; .[] | block(.name | hcl_key; .parameters | map_values(parameter_value) | attributes)),
    block("enforcement_mode"; map(select(.enforce != null) | {key: .name, value: "\(.enforce)"}) | from_entries | attributes));

def overrides:
  resolved_assignments as $resolved
  | [carried($resolved)]
  | select(length > 0)
  | if $resolved == null
    then "# Every parameter value and enforcement mode that the CAF module deployed. None of them follows a library's upgrade while it is here."
    else "# The parameter values and enforcement modes that the CAF module deployed, where the libraries give others." end,
    "locals {", "  caf_overrides = {", "    \(group_by(.group)[] | sort_by(.name) | group_overrides)", "  }", "}";

($ARGS.named.write // "moved") as $write
| if $write == "moved" then [moved_blocks]
  elif $write == "overrides" then [overrides]
  else error("write is moved or overrides, not \($write)") end
| if length == 0 then error("the state has no \(if $write == "moved" then "management group, policy or role" else "policy assignment" end) in \($from)") else .[] end
