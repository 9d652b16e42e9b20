// Package rehearsal tests what users copy to test their own modules: the example module with its CI job, and the mock
// defaults.
package rehearsal
