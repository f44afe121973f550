package dashboards

import "github.com/mcp-faultline/faultline/internal/query"

func reviewer() Panel {
	return Panel{
		ID: "reviewer", Title: "Reviewer", Kind: Notice, Width: 24,
		Description: "The language model that reviews doubtful problems. Trouble here changes no count: those problems only wait. No filter applies.",
		Empty:       "No reviewer has been at work in the past week.",
		SQL: `
				SELECT latest_model AS "Model", answers AS "Problems answered", requests AS "Requests in 24 hours", last_asked AS "Last asked", trouble AS "Trouble"
				FROM ` + query.ReviewerStatus("{now}"),
		Columns: []Column{
			{Name: "Model"}, {Name: "Problems answered", Unit: Count}, {Name: "Requests in 24 hours", Unit: Count},
			{Name: "Last asked", Unit: Time}, {Name: "Trouble", Unit: Caveat},
		},
	}
}
