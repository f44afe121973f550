package grafana

import (
	"fmt"
	"slices"

	"github.com/mcp-faultline/faultline/dashboards"
)

type dataLink struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

// A linker makes the links in one dashboard's tables.
type linker struct {
	from  dashboards.Dashboard
	all   []dashboards.Dashboard
	uiURL string
}

func (k linker) link(l dashboards.Link) dataLink {
	switch page := k.uiURL + l.Page + "${__data.fields." + l.Key + "}"; l.Page {
	case dashboards.ProblemPage:
		return dataLink{"This problem in Faultline", page + "?since=${__from:date:iso}&until=${__to:date:iso}"}
	case dashboards.FailurePage:
		return dataLink{"This failure in Faultline", page}
	}
	to := k.all[slices.IndexFunc(k.all, func(d dashboards.Dashboard) bool { return d.UID == l.Dashboard })]
	url := "/d/" + to.UID + "?${__url_time_range}"
	for _, variable := range slices.Concat([]string{"datasource", "method"}, dashboards.SharedFilters, k.from.Filters) {
		if !slices.Contains(l.Sets, variable) && variable != dashboards.ProblemFilter {
			url += "&${" + variable + ":queryparam}"
		}
	}
	for _, filter := range l.Sets {
		url += "&var-" + filter + "=${__data.fields." + key(filter) + "}"
	}
	if i := slices.IndexFunc(to.Panels, func(p dashboards.Panel) bool { return p.ID == l.Panel }); i >= 0 {
		return dataLink{to.Panels[i].Title, fmt.Sprintf("%s&viewPanel=%d", url, i+1)}
	}
	return dataLink{to.Title, url}
}
