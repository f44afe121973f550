package main

import (
	"fmt"
	"time"
)

// sizes are the ways to have ten times a workload, after the workload itself.
var sizes = []struct {
	name          string
	calls, window int
}{{"as it is", 1, 1}, {"ten times as dense", 10, 1}, {"ten times as long", 10, 10}}

// growth runs each workload's sizes by turns.
func growth(r *rig) error {
	fmt.Println("| workload | size | CPU seconds a million | spans a second | peak MB | times the time | times the memory |\n|---|---|---|---|---|---|---|")
	for _, w := range workloads {
		bills := make([][]bill, len(sizes))
		for range *runs {
			for i, size := range sizes {
				l := w.load()
				l.Calls, l.Window = size.calls*l.Calls, time.Duration(size.window)*l.Window
				b, err := l.measure(r.startFaultline)
				if err != nil {
					return err
				}
				bills[i] = append(bills[i], b)
			}
		}
		speed := func(i int) float64 { return median(bills[i], func(b bill) float64 { return b.spansPerSecond }) }
		memory := func(i int) float64 { return median(bills[i], func(b bill) float64 { return b.peakMB }) }
		for i, size := range sizes {
			fmt.Printf("| %s | %s | %.1f | %.0f | %.0f | %.1f | %.1f |\n", w.name, size.name,
				median(bills[i], bill.cpu), speed(i), memory(i), float64(size.calls)*speed(0)/speed(i), memory(i)/memory(0))
		}
	}
	return nil
}
