package web

import (
	"math"
	"time"

	"github.com/mcp-faultline/faultline/dashboards"
)

// An axis is the vertical one.
type axis struct {
	// levels are the values at evenly spaced grid lines, from the bottom to the top.
	levels []float64
	// height places a value, from 0 to 1.
	height func(value float64) float64
}

func linearAxis(highest float64, unit dashboards.Unit) axis {
	const mostGaps = 5
	gap := 1.0
	if unit == dashboards.Share {
		gap = 0.001
	}
	for i := 0; gap*mostGaps < highest; i++ {
		gap *= []float64{2, 2.5, 2}[i%3] // 1, 2, 5, 10, 20
	}
	var a axis
	for i := range max(int(math.Ceil(highest/gap)), 2) + 1 {
		a.levels = append(a.levels, gap*float64(i))
	}
	a.height = func(value float64) float64 { return value / a.levels[len(a.levels)-1] }
	return a
}

// logarithmicAxis is for latency, where one timeout would flatten all else. Both ends must be positive.
func logarithmicAxis(lowest, highest float64) axis {
	bottom, top := math.Floor(math.Log10(lowest)), math.Floor(math.Log10(highest))+1
	a := axis{height: func(value float64) float64 { return (math.Log10(value) - bottom) / (top - bottom) }}
	for power := bottom; power <= top; power++ {
		a.levels = append(a.levels, math.Pow(10, power))
	}
	return a
}

// ticks returns a round distance between labels of time, and their layout.
func ticks(length, step time.Duration) (time.Duration, string) {
	const most, day = 6, 24 * time.Hour
	for _, tick := range []time.Duration{5 * time.Second, 15 * time.Second, 30 * time.Second} {
		if length <= (most-1)*tick {
			return tick, time.TimeOnly
		}
	}
	for _, minutes := range []int{1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720} {
		if tick := time.Duration(minutes) * time.Minute; length <= most*tick && tick%step == 0 {
			return tick, "15:04"
		}
	}
	unit := max(step, day)
	return (length + most*unit - 1) / (most * unit) * unit, "Jan 2"
}
