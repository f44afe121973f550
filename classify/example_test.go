package classify_test

import (
	"fmt"
	"log"

	"github.com/mcp-faultline/faultline/classify"
)

// A gateway decides whether to retry.
func Example() {
	classifier, err := classify.New(classify.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for _, body := range []string{
		`{"error": {"message": "Easy there. Try again in 1m30s."}}`,
		`{"error": {"message": "Your prepaid balance is used up."}}`,
	} {
		v := classifier.Classify(classify.Evidence{HTTPStatus: 429, Response: body})
		fmt.Println(v.Category, v.Disposition, "-", v.Hint)
	}
	// Output:
	// rate_limited retryable - Wait 1m30s, then retry.
	// payment_required fatal - Add credits or settle the bill: waiting will not help.
}

// One server's 500 must not be retried.
func ExampleNew() {
	classifier, err := classify.New(classify.Config{Rules: []classify.Rule{
		{Server: []string{"ledger-*"}, Status: []int{500}, Disposition: classify.Fatal},
	}})
	if err != nil {
		log.Fatal(err)
	}
	v := classifier.Classify(classify.Evidence{Server: "ledger-eu", HTTPStatus: 500})
	fmt.Println(v.Category, v.Disposition, v.Action)
	// Output: internal_error fatal investigate
}

func ExampleClassifier_Explain() {
	classifier, err := classify.New(classify.Config{})
	if err != nil {
		log.Fatal(err)
	}
	x := classifier.Explain(classify.Evidence{
		Response: `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"HTTP 403: {\"message\":\"Daily limit reached\"}"}}`,
	})
	fmt.Println(x.Layers, x.Verdict.Status)
	fmt.Printf("%s: %s, on %q\n", x.Rules[0].Category, x.Rules[0].Name, x.Rules[0].Words)
	// Output:
	// [jsonrpc json] 403
	// quota_exhausted: limit on a long window, on "Daily limit"
}
