package report

import "github.com/mcp-faultline/faultline/internal/query"

// gapCaveats say where calls are missing. Lost data has no names left, so they stand in a report of any scope.
func (w writer) gapCaveats() (caveats []phrase) {
	for _, gap := range w.Gaps {
		when := w.clock(gap.Since) + " to " + w.clock(gap.Until)
		if gap.Since.Unix() <= 0 {
			when = "before " + w.clock(gap.Until)
		}
		if gap.Kind == query.SetAside {
			caveats = append(caveats, say("Counts are too low: ", count(int64(gap.Stretches), "bucket", "buckets"), " of calls from ", when,
				" cannot be counted, and will be tried again. The error is ", foreign(gap.Cause), "."))
		} else if gap.Records > 0 {
			caveats = append(caveats, say("Data was lost, so counts may be too low: about ", count(int64(gap.Records), "record", "records"), " from ", when, ". Cause: ", gap.Cause, "."))
		} else {
			caveats = append(caveats, say("Data was lost, so counts may be too low: an unknown amount from ", when, ". Cause: ", gap.Cause, "."))
		}
	}
	return caveats
}
