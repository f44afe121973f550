// Package e2e tests the built binary as real processes: it sends known traffic,
// injects faults, and compares every count at the end.
//
// A quick seeded subset runs by default. The long run is
//
//	go test ./internal/testing/e2e -long -timeout 1h
package e2e
