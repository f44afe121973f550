// Package e2e tests the built binary as real processes: it sends known traffic,
// injects faults, and compares every count at the end.
//
// A quick seeded subset runs by default. The first of these repeats each kind of fault
// many times, and the second mixes them:
//
//	go test ./internal/testing/e2e -long -timeout 1h
//	go test ./internal/testing/e2e -run MixedFaults -faults 1000 -timeout 2h -v
package e2e
