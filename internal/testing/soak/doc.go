// Package soak holds the model-based test. Each seed gives one sequence of random edits to a whole configuration, applied by
// real Terraform while the simulator injects faults, and every step is checked against the tenant's own history.
//
// A seed fixes the edits and the faults' odds, but not the order in which Terraform's parallel requests meet them, so
// a failure may need a few runs to repeat. Its log holds every edit, configuration and write.
package soak
