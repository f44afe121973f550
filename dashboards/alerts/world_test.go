package alerts_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/dashboards/alerts"
	"github.com/mcp-faultline/faultline/internal/testing/stacktest"
	"github.com/mcp-faultline/faultline/sink"
)

func TestMain(m *testing.M) { stacktest.Main(m) }

const (
	second = time.Second
	minute = time.Minute
	hour   = time.Hour
	day    = 24 * time.Hour
)

// Simulated times count from this Monday.
var epoch = time.Date(2025, 3, 3, 0, 0, 0, 0, time.UTC)

// A flow is calls of one kind and outcome, from one time until another.
type flow struct {
	source, server, tenant, method string
	credential                     string
	category                       classify.Category
	status                         uint16
	from, until                    time.Duration
	// Calls come at random, at rate a second times any shape, or else one in every period.
	rate   float64
	shape  func(time.Duration) float64
	period time.Duration
	weight float64
	// failuresOnly marks its source.
	failuresOnly bool
	// A call shows once it has ended, after takes, and its source has reported it, after late.
	takes, late time.Duration
	// spread is over how many bins of the histogram its quicker calls lie.
	spread uint8
	// benign is a user's rule, and unsure the classifier's doubt.
	benign, unsure bool
}

type shares = map[classify.Category]float64

// failing splits a flow into failures, which return at once, and successes for the rest.
func (f flow) failing(s shares) []flow {
	f.category = classify.OK
	flows := []flow{f}
	for _, category := range classify.Categories() {
		if share := s[category]; share > 0 {
			part := f
			part.category, part.rate, part.takes = category, f.rate*share, 0
			flows[0].rate -= part.rate
			flows = append(flows, part)
		}
	}
	return flows
}

func (f flow) during(from, until time.Duration) flow {
	f.from, f.until = from, until
	return f
}

func daily(t time.Duration) float64 { return 1 - 0.8*math.Cos(2*math.Pi*t.Hours()/24) }

func poisson(r *rand.Rand, mean float64) (n uint32) {
	if mean > 200 {
		return uint32(math.Round(mean + r.NormFloat64()*math.Sqrt(mean)))
	}
	for t := r.ExpFloat64(); t < mean; t += r.ExpFloat64() {
		n++
	}
	return n
}

// A world is simulated counts in a real ClickHouse, read as the read-only user.
type world struct {
	t      testing.TB
	store  *sink.Store
	reader *sink.Store
	config alerts.Config
}

// simulate writes what settling would. Before detailFrom it writes only the hours.
func simulate(t testing.TB, seed uint64, detailFrom time.Duration, flows ...[]flow) *world {
	t.Helper()
	store, readerURL := stacktest.Store(t)
	exec := func(sql string) {
		t.Helper()
		stacktest.Must(t, store.Conn.Exec(t.Context(), sql))
	}
	insert := func(table string, fill func(add func(...any) error, column func(int, any) error) error) {
		batch, err := store.Conn.PrepareBatch(t.Context(), "INSERT INTO "+table)
		stacktest.Must(t, err)
		stacktest.Must(t, fill(batch.Append, func(i int, values any) error { return batch.Column(i).Append(values) }))
		stacktest.Must(t, batch.Send())
	}
	exec(`CREATE TABLE flows (flow UInt32, source String, server String, tenant String, method String, category String,
		disposition String, owner String, status UInt16, weight Float64, failures_only Bool,
		credential String, sure Bool, takes UInt32, late UInt32, spread UInt8) ENGINE = Memory`)
	exec("CREATE TABLE counts (flow UInt32, at UInt32, n UInt32) ENGINE = Memory")

	all := slices.Concat(flows...)
	insert("flows", func(add func(...any) error, _ func(int, any) error) (err error) {
		for i, f := range all {
			disposition, owner := classify.DispositionOK, classify.Owner("")
			if f.category != classify.OK {
				disposition, owner = f.category.Disposition(), f.category.Owner()
			}
			if f.benign && f.category != classify.OK {
				disposition = classify.Benign
			}
			err = cmp.Or(err, add(uint32(i), cmp.Or(f.source, "gateway"), f.server, f.tenant, cmp.Or(f.method, "tools/call"), string(f.category),
				string(disposition), string(owner), f.status, cmp.Or(f.weight, 1), f.failuresOnly,
				f.credential, !f.unsure, uint32(f.takes.Seconds()), uint32(f.late.Seconds()), max(f.spread, 1)))
		}
		return err
	})
	var ids, times, counts []uint32
	for i, f := range all {
		r := rand.New(rand.NewPCG(seed, uint64(i)))
		var step time.Duration
		for at := f.from; at < f.until; at += step {
			if step = cmp.Or(f.period, 5*second); f.period == 0 && at+hour <= min(detailFrom, f.until) && at%hour == 0 {
				step = hour
			}
			n := uint32(1)
			if mean := f.rate * step.Seconds(); f.shape != nil {
				n = poisson(r, mean*f.shape(at))
			} else if f.period == 0 {
				n = poisson(r, mean)
			}
			if n > 0 {
				ids, times, counts = append(ids, uint32(i)), append(times, uint32(epoch.Add(at).Unix())), append(counts, n)
			}
		}
	}
	insert("counts", func(_ func(...any) error, column func(int, any) error) error {
		return cmp.Or(column(0, ids), column(1, times), column(2, counts))
	})

	// The views pass over what would not have arrived by the end of their range.
	for view, table := range map[string]string{"calls": "call_versions", "sources": "source_versions"} {
		exec("ALTER TABLE " + table + " ADD COLUMN arrives DateTime")
		var definition string
		stacktest.Must(t, store.Conn.QueryRow(t.Context(), "SHOW CREATE VIEW "+view).Scan(&definition))
		exec(strings.Replace(definition, "CREATE VIEW", "CREATE OR REPLACE VIEW", 1) + " AND arrives <= {until:DateTime}")
	}
	for _, periods := range []string{
		fmt.Sprintf("SELECT flow, 5 AS grain, intDiv(at, 5) * 5 AS bucket, at AS last, n AS count FROM counts WHERE at >= %d", epoch.Add(detailFrom).Unix()),
		"SELECT flow, 3600 AS grain, intDiv(at, 3600) * 3600 AS bucket, max(at) AS last, sum(n) AS count FROM counts GROUP BY ALL",
	} {
		rows := "(SELECT *, if(grain = 5, bucket + toUInt32(takes / exp2((spread - 1) / 4)) + late, 0) AS arrives FROM (" + periods + ") AS p JOIN flows USING flow)"
		exec(`INSERT INTO call_versions (grain, bucket, arrives, version, source, server, tenant, credential, method, tool,
				category, disposition, owner, status, sure, calls, seen, rated, latency_bins, latency_calls)
			SELECT grain, bucket, arrives, 1, source, server, tenant, credential, method, 'search', category, disposition, owner, status, sure,
				count * weight AS calls, count, if(failures_only, 0, calls),
				arrayMap(i -> floor(4 * log2(16 * greatest(1000 * takes, 100))) - i, reverse(range(least(count, spread)))) AS bins,
				arrayMap(bin -> calls / length(bins), bins)
			FROM ` + rows)
		exec(`INSERT INTO source_versions (grain, bucket, arrives, version, source, rating, last_seen, seen)
			SELECT grain, bucket, arrives, 1, source, if(failures_only, 'failures_only', 'rated'), max(last + takes), sum(count) FROM ` + rows + ` GROUP BY ALL`)
	}
	exec(`INSERT INTO commits (grain, bucket, version, committed) SELECT DISTINCT grain, bucket, 1, toDateTime(0) FROM source_versions`)
	exec("DROP TABLE counts")

	reader, err := sink.Open(sink.Options{URL: readerURL})
	stacktest.Must(t, err)
	t.Cleanup(func() { reader.Close() })
	return &world{t: t, store: store, reader: reader}
}

// at returns a rule's alerts by their server, server/tenant or source.
func (w *world) at(now time.Duration, rule string) map[string]alerts.Alert {
	w.t.Helper()
	found, err := alerts.Find(rule).Evaluate(w.t.Context(), w.reader.Conn, &w.config, "http://ui", epoch.Add(now))
	stacktest.Must(w.t, err)
	named := map[string]alerts.Alert{}
	for _, a := range found {
		named[strings.TrimSuffix(a.Labels["source"]+a.Labels["server"]+"/"+a.Labels["tenant"], "/")] = a
	}
	if len(named) != len(found) {
		w.t.Errorf("%s at %v has two alerts with the same labels", rule, now)
	}
	return named
}

// expect checks that exactly the named alerts fire.
func (w *world) expect(now time.Duration, rule string, want ...string) map[string]alerts.Alert {
	w.t.Helper()
	found := w.at(now, rule)
	for name, a := range found {
		if !slices.Contains(want, name) {
			w.t.Errorf("at %v, %s fires for %s: %s", now, rule, name, a.Annotations["description"])
		}
	}
	for _, name := range want {
		if _, ok := found[name]; !ok {
			w.t.Errorf("at %v, %s does not fire for %s", now, rule, name)
		}
	}
	return found
}

func says(t testing.TB, a alerts.Alert, phrases ...string) {
	t.Helper()
	text := a.Annotations["summary"] + ". " + a.Annotations["description"]
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in %q", phrase, text)
		}
	}
}

func saysNot(t testing.TB, a alerts.Alert, phrases ...string) {
	t.Helper()
	text := a.Annotations["summary"] + ". " + a.Annotations["description"]
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q is in %q", phrase, text)
		}
	}
}
