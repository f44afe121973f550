package chart

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/mcp-faultline/faultline/dashboards"
)

// Number writes a value. It never rounds a share to 0% or 100% that is not.
func Number(value float64, unit dashboards.Unit) string {
	switch unit {
	case dashboards.Share:
		switch {
		case value > 0 && value < 0.0001:
			return "<0.01%"
		case value >= 0.9995 && value < 1-1e-9:
			return ">99.9%"
		case value > 0 && value < 0.00995:
			return strconv.FormatFloat(value*100, 'f', 2, 64) + "%"
		case value > 0 && value < 0.9995:
			return strconv.FormatFloat(value*100, 'f', 1, 64) + "%"
		}
		return short(value*100) + "%"
	case dashboards.Milliseconds:
		return duration(value / 1000)
	case dashboards.Seconds:
		return duration(value)
	}
	return whole(value)
}

func whole(value float64) string { return humanize.Commaf(math.Round(value)) }

// short keeps about three digits.
func short(value float64) string {
	decimals := 2
	if value >= 100 {
		return whole(value)
	} else if value >= 10 {
		decimals = 1
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', decimals, 64), "0"), ".")
}

func duration(seconds float64) string {
	switch {
	case seconds > 0 && seconds < 1:
		return short(seconds*1000) + " ms"
	case seconds < 60:
		return short(seconds) + " s"
	case seconds < 3600:
		return short(seconds/60) + " min"
	case seconds < 2*86400:
		return short(seconds/3600) + " h"
	}
	return short(seconds/86400) + " d"
}

// axisLabel is Number, with less room.
func axisLabel(value float64, unit dashboards.Unit) string {
	switch {
	case value == 0:
		return "0"
	case unit == dashboards.Share:
		return short(value*100) + "%"
	case unit == dashboards.Milliseconds && value >= 1000:
		return short(value/1000) + " s"
	case unit != dashboards.Count || value < 1e4:
		return Number(value, unit)
	case value < 1e6:
		return short(value/1e3) + "k"
	}
	return short(value/1e6) + "M"
}
