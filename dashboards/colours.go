package dashboards

import "github.com/mcp-faultline/faultline/classify"

// A Colour is #rrggbb. Each can be read on a light and on a dark page.
type Colour string

const (
	red    Colour = "#e5484d"
	rose   Colour = "#f08c9a"
	wine   Colour = "#a8325e"
	orange Colour = "#f07830"
	amber  Colour = "#e8a013"
	sand   Colour = "#c9b06b"
	brown  Colour = "#a1683a"
	olive  Colour = "#8a9a2b"
	green  Colour = "#30a46c"
	mint   Colour = "#8fcbb0"
	teal   Colour = "#12a5a5"
	sky    Colour = "#62b8ea"
	blue   Colour = "#3e78e0"
	navy   Colour = "#4a55a8"
	violet Colour = "#8e6ad8"
	pink   Colour = "#d65db1"
	slate  Colour = "#7c8798"
	silver Colour = "#b9c0cb"
)

// Colours lists them all, for a style sheet.
var Colours = []Colour{red, rose, wine, orange, amber, sand, brown, olive, green, mint, teal, sky, blue, navy, violet, pink, slate, silver}

// Palette colours the series that are not known beforehand, such as servers.
var Palette = []Colour{blue, teal, violet, orange, pink, olive, sky, brown}

// A Series is one line, or one layer of the bars.
type Series struct {
	Name   string
	Colour Colour
}

var (
	dispositions = []Series{{"ok", mint}, {"benign", silver}, {"retryable", amber}, {"fatal", red}, {"unknown", slate}}
	owners       = []Series{{"server", violet}, {"operator", pink}, {"account", teal}, {"client", sky}, {"caller", blue}, {"unknown", slate}}
	// others stands for the series that a chart has no room for.
	others = Series{"(the rest)", silver}
)

// There are more causes than colours that can be told apart, so a rare cause shares with a common one.
var categoryColours = map[classify.Category]Colour{
	classify.InvalidArguments: blue, classify.UnknownTool: navy, classify.NotFound: sky, classify.Conflict: mint,
	classify.InvalidState: green, classify.TooLarge: olive, classify.ProtocolError: navy,
	classify.Unauthenticated: teal, classify.InsufficientScope: mint, classify.PermissionDenied: green, classify.PlanRestricted: rose,
	classify.PaymentRequired: red, classify.RateLimited: amber, classify.QuotaExhausted: brown,
	classify.PolicyBlocked: sand, classify.Misconfigured: wine,
	classify.Busy: sand, classify.SessionExpired: olive, classify.Timeout: violet, classify.ConnectionLost: rose,
	classify.Unavailable: orange, classify.UpstreamError: pink, classify.InternalError: wine, classify.InvalidResponse: brown,
	classify.Cancelled: silver, classify.Handshake: silver, classify.Unknown: slate,
}

func categories() []Series {
	var series []Series
	for _, category := range classify.Categories() {
		series = append(series, Series{string(category), categoryColours[category]})
	}
	return series
}

// SeriesOf returns the series of a category, a disposition, an owner or an outcome.
func SeriesOf(name string) Series { return Series{name, terms[name]} }

var terms = Terms()

// Terms returns the colour of each word that a column of the unit Term can hold.
func Terms() map[string]Colour {
	terms := map[string]Colour{}
	for _, list := range [][]Series{dispositions, owners, outcomeSeries, categories()} {
		for _, series := range list {
			terms[series.Name] = series.Colour
		}
	}
	return terms
}
