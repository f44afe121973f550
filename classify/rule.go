package classify

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/match"
	"go.yaml.in/yaml/v3"
)

// Config holds a user's rules. Its zero value means the built-in rules alone.
type Config struct {
	// Rules are tried in order, before the built-in ones. The first that matches wins.
	Rules []Rule `yaml:"rules"`
	// Ideas names lists of wordings for phrases to use. A built-in idea's name adds to it.
	Ideas map[string]List[string] `yaml:"ideas"`
	// Vendors applies a vendor's rules to servers whose names do not hold the vendor's.
	// The values are names, in which * stands for anything.
	Vendors map[string][]string `yaml:"vendors"`
}

// A Rule gives a category to the failures that meet all its conditions, or,
// with no category, amends their verdicts. Within a list, one match is enough.
type Rule struct {
	Name string `yaml:"name"`

	// Text holds phrases, in the syntax of package phrase, and Code whole
	// machine codes in any spelling. Where both are given, either will do.
	Text List[string] `yaml:"text"`
	Code List[string] `yaml:"code"`
	// With and Unless hold phrases that must, and must not, occur anywhere in the failure.
	With    List[string] `yaml:"with"`
	Unless  List[string] `yaml:"unless"`
	Status  List[int]    `yaml:"status"`
	RPCCode List[int]    `yaml:"rpc_code"`
	// In these names, * stands for anything and case is ignored.
	Server     List[string] `yaml:"server"`
	Tool       List[string] `yaml:"tool"`
	Method     List[string] `yaml:"method"`
	HTTPMethod List[string] `yaml:"http_method"`
	Field      List[string] `yaml:"field"`
	Vendor     string       `yaml:"vendor"`
	// When holds signals, such as "html" or "not credential_sent". All must hold.
	When List[string] `yaml:"when"`
	// For limits an amendment to verdicts of these categories.
	For List[Category] `yaml:"for"`

	Category Category `yaml:"category"`
	// Weight, from 1 to 100, ranks built-in rules. A user's rule that has one
	// competes with them; without one it wins outright.
	Weight      int         `yaml:"weight"`
	Disposition Disposition `yaml:"disposition"`
	Action      Action      `yaml:"action"`
	Owner       Owner       `yaml:"owner"`
	Hint        string      `yaml:"hint"`

	// Examples must match the rule and get its verdict. Counterexamples must not match it.
	Examples        List[Example] `yaml:"examples"`
	Counterexamples List[Example] `yaml:"counterexamples"`

	file string // empty for a user's rule
	line int
}

// A List is written in YAML as a sequence, or as its one item.
type List[T any] []T

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List[T]) UnmarshalYAML(node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	*l = make([]T, len(items))
	for i, item := range items {
		if text, ok := any(&(*l)[i]).(*string); ok && item.Kind == yaml.ScalarNode {
			*text = item.Value // so that null and 007 stay as they were written
		} else if err := item.Decode(&(*l)[i]); err != nil {
			return err
		}
	}
	return nil
}

// UnmarshalYAML refuses unknown keys and remembers the line, for error messages.
func (r *Rule) UnmarshalYAML(node *yaml.Node) error {
	type plain Rule
	r.line = node.Line
	return decodeStrictly(node, "a rule", (*plain)(r))
}

// decodeStrictly does what Decoder.KnownFields does, which Node.Decode forgets.
func decodeStrictly[T any](node *yaml.Node, what string, into *T) error {
	var keys []string
	for field := range reflect.TypeFor[T]().Fields() {
		if key := field.Tag.Get("yaml"); key != "" {
			keys = append(keys, key)
		}
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("line %d: %s is a mapping with the keys %s", node.Line, what, strings.Join(keys, ", "))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if key := pair[0]; !slices.Contains(keys, key.Value) && key.Value != "<<" {
			return fmt.Errorf("line %d: %s has no key %q; its keys are %s", key.Line, what, key.Value, strings.Join(keys, ", "))
		}
	}
	return node.Decode(into)
}

// source says where the rule was written.
func (r *Rule) source() string {
	switch {
	case r.file != "":
		return fmt.Sprintf("%s:%d", r.file, r.line)
	case r.line > 0:
		return fmt.Sprintf("line %d", r.line)
	}
	return "config"
}

func (r *Rule) title() string { return cmp.Or(r.Name, string(r.Category), "amendment") }

func (r *Rule) isUsers() bool { return r.file == "" }

func (r *Rule) hasWording() bool { return len(r.Text)+len(r.Code) > 0 }

func (r *Rule) validate() error {
	conditions := len(r.With) + len(r.Status) + len(r.RPCCode) + len(r.Server) + len(r.Tool) + len(r.Method) +
		len(r.HTTPMethod) + len(r.Field) + len(r.Vendor) + len(r.When) + len(r.For)
	switch {
	case conditions == 0 && !r.hasWording():
		return errors.New("it would match every failure: give it text, a code, a status or a server")
	case r.Category == "" && r.Disposition == "" && r.Action == "" && r.Owner == "" && r.Hint == "":
		return errors.New("it changes nothing: give it a category, disposition, action, owner or hint")
	case r.Category != "" && len(r.For) > 0:
		return errors.New(`"for" belongs to a rule without a category, which amends verdicts`)
	case r.Weight < 0 || r.Weight > maxWeight:
		return fmt.Errorf("weight %d is not between 1 and %d", r.Weight, maxWeight)
	}
	for _, status := range r.Status {
		if status < 300 || status > 599 {
			return fmt.Errorf("status %d is not a failing HTTP status (300 to 599)", status)
		}
	}
	for _, category := range r.For {
		if err := checkName("category", category, func(d definition) Category { return d.category }); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkName("category", r.Category, func(d definition) Category { return d.category }),
		checkName("disposition", r.Disposition, func(d definition) Disposition { return d.disposition }),
		checkName("action", r.Action, func(d definition) Action { return d.action }),
		checkName("owner", r.Owner, func(d definition) Owner { return d.owner }),
	)
}

// checkName accepts an empty name, or one from a column of the taxonomy.
func checkName[T ~string](what string, name T, column func(definition) T) error {
	if name == "" || slices.ContainsFunc(taxonomy, func(d definition) bool { return column(d) == name }) {
		return nil
	}
	var names []string
	for _, d := range taxonomy {
		names = append(names, string(column(d)))
	}
	slices.Sort(names)
	return fmt.Errorf("there is no %s %q; use one of %s", what, name, strings.Join(slices.Compact(names), ", "))
}

// matchesAny reports whether there are no patterns, or one matches the name.
func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if strings.EqualFold(pattern, name) || strings.Contains(pattern, "*") && match.Match(strings.ToLower(name), strings.ToLower(pattern)) {
			return true
		}
	}
	return len(patterns) == 0
}
