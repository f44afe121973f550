package classify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An Example is a failure that shows what a rule is for. In YAML it is an
// error's text, or a mapping with an event's fields. The server, tool, method,
// status and JSON-RPC code that it leaves out are the first that its rule names.
type Example struct {
	Error string `yaml:"error"`
	// Response is text, or a structure that stands for its JSON.
	Response       any               `yaml:"response"`
	HTTPStatus     int               `yaml:"http_status"`
	RPCCode        *int              `yaml:"rpc_code"`
	Headers        map[string]string `yaml:"headers"`
	CredentialSent *bool             `yaml:"credential_sent"`
	Server         string            `yaml:"server"`
	Tool           string            `yaml:"tool"`
	Method         string            `yaml:"method"`
	HTTPMethod     string            `yaml:"http_method"`

	line int
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (x *Example) UnmarshalYAML(node *yaml.Node) error {
	type plain Example
	if x.line = node.Line; node.Kind == yaml.ScalarNode {
		x.Error = node.Value
		return nil
	}
	if err := decodeStrictly(node, "an example", (*plain)(x)); err != nil {
		return fmt.Errorf("%w (put quotes around a text that holds a colon)", err)
	}
	return nil
}

func (x Example) evidence(r *Rule) (Evidence, error) {
	first := func(names []string) string {
		if len(names) == 0 {
			return ""
		}
		return strings.ReplaceAll(names[0], "*", "")
	}
	e := Evidence{
		Server: cmp.Or(x.Server, first(r.Server), r.Vendor), Tool: cmp.Or(x.Tool, first(r.Tool)),
		Method: cmp.Or(x.Method, first(r.Method), "tools/call"), HTTPMethod: cmp.Or(x.HTTPMethod, first(r.HTTPMethod)),
		HTTPStatus: x.HTTPStatus, RPCCode: x.RPCCode, Headers: x.Headers, CredentialSent: x.CredentialSent, Error: x.Error, Failed: true,
	}
	if e.HTTPStatus == 0 && len(r.Status) > 0 {
		e.HTTPStatus = r.Status[0]
	}
	if e.RPCCode == nil && len(r.RPCCode) > 0 {
		e.RPCCode = &r.RPCCode[0]
	}
	if text, ok := x.Response.(string); ok || x.Response == nil {
		e.Response = text
		return e, nil
	}
	response, err := json.Marshal(x.Response)
	e.Response = string(response)
	return e, err
}

// An ExampleResult is the outcome of one example or counterexample.
type ExampleResult struct {
	Rule string
	// Line is where the example is written.
	Line int
	// Problem is empty if the example passed.
	Problem string
}

// TestExamples runs the examples of the rules that c was configured with.
func (c *Classifier) TestExamples() []ExampleResult {
	var results []ExampleResult
	for i := range c.rules {
		if c.rules[i].isUsers() {
			results = append(results, c.testRule(int32(i))...)
		}
	}
	return results
}

func (c *Classifier) testRule(index int32) []ExampleResult {
	var results []ExampleResult
	r := &c.rules[index]
	for i, example := range slices.Concat(r.Examples, r.Counterexamples) {
		result := ExampleResult{Rule: r.title(), Line: example.line}
		e, err := example.evidence(&r.Rule)
		x := c.Explain(e)
		matched := slices.ContainsFunc(x.Rules, func(m RuleMatch) bool { return m.rule == index })
		switch {
		case err != nil:
			result.Problem = "its response cannot be written as JSON: " + err.Error()
		case i >= len(r.Examples):
			if matched {
				result.Problem = "the rule matches this counterexample"
			}
		case !matched:
			result.Problem = fmt.Sprintf("the rule does not match; the verdict is %s", x.Verdict.Category)
		case r.Category != "" && x.Verdict.Category != r.Category && !x.Rules[0].Won:
			result.Problem = fmt.Sprintf("the rule matches, but the model says %s", x.Verdict.Category)
		case r.Category != "" && x.Verdict.Category != r.Category:
			result.Problem = fmt.Sprintf("the rule matches, but %q (%s) wins with %s", x.Rules[0].Name, x.Rules[0].Source, x.Verdict.Category)
		}
		results = append(results, result)
	}
	return results
}
