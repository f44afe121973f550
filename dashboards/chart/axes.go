package chart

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

// y is a value's distance from the top, in hundredths.
func (a axis) y(value float64) float64 { return math.Round(1e4*(1-max(a.height(value), 0))) / 100 }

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

// ticks labels up to six of the periods, which start at round times of their own zone. The others get no text.
func ticks(periods []Period, step time.Duration) []string {
	distance, layout := tickDistance(time.Duration(len(periods))*step, step)
	var round []int
	for i, p := range periods {
		hour, minute, second := p.Start.Clock()
		if step >= day || time.Duration((hour*60+minute)*60+second)*time.Second%distance == 0 {
			round = append(round, i)
		}
	}
	labels := make([]string, len(periods))
	for n := 0; n < len(round); n += (len(round) + mostTicks - 1) / mostTicks {
		labels[round[n]] = periods[round[n]].Start.Format(layout)
	}
	return labels
}

const mostTicks, day = 6, 24 * time.Hour

// tickDistance is at most a day.
func tickDistance(length, step time.Duration) (distance time.Duration, layout string) {
	for _, tick := range []time.Duration{5 * time.Second, 15 * time.Second, 30 * time.Second} {
		if length <= (mostTicks-1)*tick {
			return tick, time.TimeOnly
		}
	}
	for _, minutes := range []int{1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720} {
		if tick := time.Duration(minutes) * time.Minute; length <= mostTicks*tick && tick%step == 0 {
			return tick, "15:04"
		}
	}
	if length > 366*day {
		return day, "Jan 2006"
	}
	return day, "Jan 2"
}
