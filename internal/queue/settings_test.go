package queue

import (
	"reflect"
	"testing"
	"time"

	"github.com/mcp-faultline/faultline/internal/erasure"
)

func TestSettingsMergeAlikeInAnyOrder(t *testing.T) {
	early, late := time.Unix(1, 0), time.Unix(2, 0)
	acme, ada := erasure.Named(erasure.Tenant, "acme"), erasure.Named(erasure.Caller, "ada")
	lifted, asked := erasure.Order{Subject: acme, State: erasure.Lifted, Changed: late}, erasure.Order{Subject: ada, State: erasure.Asked, Changed: early}
	a := Settings{PseudonymKey: Dated[string]{"old", early}, NoText: Dated[bool]{true, early}, Erasures: []erasure.Order{{Subject: acme, State: erasure.Erased, Changed: early}, asked}}
	b := Settings{PseudonymKey: Dated[string]{"new", late}, NoText: Dated[bool]{false, late}, Erasures: []erasure.Order{lifted}}
	want := Settings{a.PseudonymKey, b.NoText, []erasure.Order{asked, lifted}, erasure.NewList(asked)}
	for _, got := range []Settings{a.Merge(b), b.Merge(a), Settings{}.Merge(b).Merge(a).Merge(Settings{}).Merge(b)} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
