#!/usr/bin/env bash
# Usage: move.sh ARMSIM CLI [INIT FLAG...]
# Starts the simulator and moves a subscription with whichever copy of the provider the CLI finds.
# Fails unless the move is one update in place and one PUT.
source "$(dirname "$0")/../lib.sh"

readonly armsim=$1 cli=$2 subscription=00000000-5ab5-4c00-8000-00000000abcd
shift 2
make_scratch
forget_user_settings
[[ -t 1 ]] || export TF_CLI_ARGS_apply=-no-color
cp "$root/scripts/demo/main.tf" "$scratch"
readonly requests=$scratch/requests.log

# The folder stays the caller's, where a version manager may need it to choose the CLI.
run_cli() {
  "$cli" -chdir="$scratch" "$@"
}

start_simulator "$armsim" -founding-case
cat <<END
==> A simulated tenant is listening on $ARM_METADATA_HOSTNAME

    A           a custom role is assignable here
    |-- A1      holds a subscription, in which that role is assigned
    \`-- A2

    azurerm moves a subscription by way of the root group. Azure refuses that here: the role does not exist there.

==> ${cli##*/} apply -var group=A1, which takes the association into state
END
quietly run_cli init "$@"
quietly run_cli apply -auto-approve -var group=A1
earlier=$(wc -l <"$requests")

printf '\n==> %s apply -var group=A2\n' "${cli##*/}"
run_cli apply -auto-approve -var group=A2 | tee "$scratch/apply.log"
grep -q '0 added, 1 changed, 0 destroyed' "$scratch/apply.log" || fail "the move was not one update in place"

printf '\n==> Every write that the tenant received during the move\n\n'
writes=$(tail -n "+$((earlier + 1))" "$requests" | grep -E '^(PUT|PATCH|DELETE) ' || true)
echo "$writes"
[[ $writes == "PUT /providers/Microsoft.Management/managementGroups/A2/subscriptions/$subscription 200" ]] ||
  fail "the move was not one successful PUT"

quietly run_cli plan -detailed-exitcode -var group=A2
printf '\n==> The subscription is in A2, and the next plan is empty\n'
