package demo

import "time"

// A route is one server as seen through one gateway.
type route struct {
	gateway *gateway
	server  string
	// rate is the calls reported in an average second.
	rate  float64
	tools []tool
	// faults can strike any of its tools.
	faults []odds
}

type tool struct {
	name    string
	typical time.Duration
	faults  []odds
}

// odds give the share of calls that end in a fault.
type odds struct {
	share float64
	fault fault
}

const ms = time.Millisecond

// Earlier tools are called more often.
var (
	filmoRoute = route{llmProxy, "filmo", 0.7, []tool{
		{"search_clips", 180 * ms, nil},
		{"get_render", 90 * ms, []odds{{0.03, filmoNoRender}}},
		{"render_video", 2400 * ms, []odds{{0.04, filmoBadAspect}, {0.01, filmoCrash}}},
		{"add_captions", 900 * ms, []odds{{0.05, filmoNoAddon}}},
		{"publish_video", 600 * ms, []odds{{0.06, filmoNoScope}}},
	}, []odds{{0.008, filmoRateLimit}, {0.004, cancelled}}}

	platicaRoute = route{llmProxy, "platica", 0.6, []tool{
		{"list_conversations", 140 * ms, nil},
		{"send_chat_message", 1100 * ms, []odds{{0.03, platicaBusy}, {0.02, platicaBadSchedule}, {0.006, platicaTimeout}}},
		{"get_client", 80 * ms, []odds{{0.04, platicaNoClient}}},
		{"create_campaign", 450 * ms, []odds{{0.04, platicaNoRole}}},
	}, []odds{{0.003, platicaRateLimit}, {0.002, platicaExpiredKey}}}

	devspeakRoute = route{edgeGateway, "devspeak", 0.4, []tool{
		{"translate_text", 3200 * ms, []odds{{0.02, devspeakShortInput}, {0.008, devspeakTimeout}, {0.01, devspeakQuota}}},
		{"refine_translation", 2100 * ms, []odds{{0.02, unheardOf}}},
		{"optimize_text", 1500 * ms, []odds{{0.04, devspeakTier}}},
		{"get_account_info", 70 * ms, nil},
	}, []odds{{0.006, devspeakRateLimit}, {0.001, devspeakHTML}, {0.02, oauthStart}}}

	routes = []*route{
		&filmoRoute, &platicaRoute, &devspeakRoute,
		{searchGateway, "docs-search", 0.2, []tool{
			{"search", 60 * ms, []odds{{0.004, overloaded}}},
			{"fetch_page", 240 * ms, []odds{{0.02, pageTooLarge}, {0.01, unexplained}}},
		}, nil},
		{stagingGateway, "warehouse", 0.1, []tool{
			{"run_query", 800 * ms, []odds{{0.03, unexplained}}},
			{"list_tables", 50 * ms, nil},
		}, []odds{{0.004, refused}}},
		{partnerBridge, "invoices", 0.012, []tool{
			{"create_invoice", 300 * ms, []odds{{0.4, duplicateInvoice}, {0.1, pastDueDate}}},
			{"export_ledger", 700 * ms, []odds{{0.3, ledgerOddity}}},
		}, []odds{{0.3, bareRateLimit}, {1, badGateway}}},
	}
)

// versions are those of the servers that state one, as the history begins.
var versions = map[string]string{"filmo": "2.3.1", "platica": "1.12.0", "devspeak": "0.9.4"}

// A person calls tools through a client, with their tenant's key.
type person struct{ user, tenant, client string }

// Earlier ones are busier.
var (
	tenants = []string{"northwind", "bluebird", "kestrel", "juniper", "tidewater", "orchard"}
	clients = []string{"desktop-chat", "ide-agent", "support-bot", "batch-runner"}
)

const usersPerTenant = 25
