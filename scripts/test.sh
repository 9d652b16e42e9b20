#!/usr/bin/env bash
# Usage: test.sh simulator|azure [GO TEST ARGUMENT...]
source "$(dirname "$0")/lib.sh"

tenant=$1
shift
if [[ $tenant == azure ]]; then
  [[ -n ${AZSCOPE_TEST_PARENT_GROUP:-} ]] || fail "set AZSCOPE_TEST_PARENT_GROUP to the management group under which the tests may create groups"
  [[ -n ${AZSCOPE_TEST_SUBSCRIPTION:-} ]] || fail "set AZSCOPE_TEST_SUBSCRIPTION to a spare subscription, which the tests move and put back"
  [[ -n ${ARM_TENANT_ID:-} ]] || fail "set ARM_TENANT_ID, and the ARM_* variables that sign in to that tenant"
  export TF_ACC=1
  # One package at a time, because all of them share the spare subscription. A later -run replaces this one.
  set -- -p 1 -timeout 6h -run '^TestAcc[A-Z]' "$@"
else
  # A TF_ACC left in the shell would aim the tests at a real tenant.
  unset TF_ACC
  # Many tests wait more than they compute.
  set -- -timeout 20m -p 3 -parallel 8 "$@"
fi

terraform=$(tool terraform)
export PATH=${terraform%/*}:$PATH
# The tests start thousands of short-lived Go programs, which otherwise spend much of their time collecting.
export GOGC=${GOGC:-400}
cd "$root"
# Go's result cache cannot see what Terraform reads, and make lint runs vet.
exec go test -count=1 -vet=off "$@"
