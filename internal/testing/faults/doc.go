// Package faults holds the tests that no edit, lag or outside change makes the provider take over, lose or forget an
// object. They run real Terraform against the simulator, and know the provider only by its requests and messages.
//
// Where a fault could befall any resource, one configuration holds every kind. Where it depends on the order in which
// Terraform starts resources, -runs repeats the test.
package faults
