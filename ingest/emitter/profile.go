package emitter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// A Profile holds what one emitter does differently from what its keys suggest. docs/profiles.md describes the form.
type Profile struct {
	Name string `yaml:"name"`
	// Fix tells the user how to see tool errors, and Hides what else leaves no record.
	Fix   string `yaml:"fix"`
	Hides string `yaml:"hides"`
	Rule  `yaml:",inline"`
	// Cases refine the rule. Each that matches is applied, in order.
	Cases []Rule `yaml:"cases"`
}

// A Rule says how to read the records that it matches.
type Rule struct {
	// Match holds if any of its items does.
	Match List[Conditions] `yaml:"match"`
	Role  string           `yaml:"role"`
	// Set gives fields a fixed value, or none. Keys says where they are, and wins if one is there.
	Set        map[string]string       `yaml:"set"`
	Keys       map[string]List[Source] `yaml:"keys"`
	ToolErrors string                  `yaml:"tool_errors"`
	Traits     List[string]            `yaml:"traits"`
}

// Conditions hold if every key has a value that fits one of its patterns.
type Conditions map[string]List[string]

// A List may be written as its only item.
type List[T any] []T

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List[T]) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode {
		return node.Decode((*[]T)(l))
	}
	*l = make(List[T], 1)
	return node.Decode(&(*l)[0])
}

// A Source is a key, and perhaps a pattern whose {} picks a part of its value.
type Source struct{ Key, Pattern string }

// UnmarshalYAML reads "key" or "{key: pattern}".
func (s *Source) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode && len(node.Content) == 2 {
		s.Key, s.Pattern = node.Content[0].Value, node.Content[1].Value
		return nil
	}
	return node.Decode(&s.Key)
}

//go:embed profiles/*.yaml
var profileFiles embed.FS

// builtIn returns the profiles in the order of their files. The first that matches reads a record.
var builtIn = sync.OnceValue(func() (all []Profile) {
	files, _ := fs.Glob(profileFiles, "profiles/*.yaml")
	for _, name := range files {
		file, _ := profileFiles.Open(name)
		decoder := yaml.NewDecoder(file)
		decoder.KnownFields(true)
		var profiles []Profile
		if err := decoder.Decode(&profiles); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err)) // They are part of the program.
		}
		all = append(all, profiles...)
	}
	return all
})

// Config is what the configuration file says about reading. Its zero value is the default.
type Config struct {
	Attributes Mapping `yaml:"attributes"`
	// Profiles are tried before the built-in ones.
	Profiles []Profile `yaml:"profiles"`
	// NoBuiltIn leaves the built-in profiles out, to see what the general reader makes of a record.
	NoBuiltIn bool `yaml:"-"`
}

func (c *Config) profiles() []Profile {
	if c.NoBuiltIn {
		return c.Profiles
	}
	return slices.Concat(c.Profiles, builtIn())
}

var profileName = regexp.MustCompile(`^[\w.-]{1,40}$`)

// Check returns the first setting that makes no sense.
func (c *Config) Check() error {
	for _, p := range c.profiles() {
		if !profileName.MatchString(p.Name) {
			return fmt.Errorf("profiles: the name is %q; want up to 40 letters, digits, dots and dashes", p.Name)
		}
		for _, rule := range append([]Rule{p.Rule}, p.Cases...) {
			if err := rule.check(); err != nil {
				return fmt.Errorf("profiles: %s: %w", p.Name, err)
			}
		}
	}
	return c.Attributes.Check()
}

func (r *Rule) check() error {
	if len(r.Match) == 0 || slices.ContainsFunc(r.Match, func(c Conditions) bool { return len(c) == 0 }) {
		return errors.New("match is empty; say which records this is for, such as {$service: my-gateway}")
	}
	problems := []error{among("role", r.Role, roles), among("tool_errors", r.ToolErrors, sights)}
	for _, trait := range r.Traits {
		problems = append(problems, among("a trait", trait, traits))
	}
	checkKey := func(key string) {
		if strings.HasPrefix(key, "$") && !strings.HasPrefix(key, resourcePrefix) {
			problems = append(problems, among("a key with $", key, ownSlots))
		} else if key == "" {
			problems = append(problems, errors.New("a key's name is empty"))
		}
	}
	for _, conditions := range r.Match {
		for key, patterns := range conditions {
			if checkKey(key); len(patterns) == 0 {
				problems = append(problems, fmt.Errorf(`match: %s has no pattern; write "*" for any value, or "" for none`, key))
			}
		}
	}
	for _, sources := range r.Keys {
		for _, s := range sources {
			if checkKey(s.Key); s.Pattern != "" && strings.Count(s.Pattern, "{}") != 1 {
				problems = append(problems, fmt.Errorf("the pattern %q needs one {} for the part to take", s.Pattern))
			}
		}
	}
	fields := map[string]bool{}
	for _, v := range vocabulary[:meanings] {
		fields[v.name] = true
	}
	for _, field := range slices.Concat(slices.Collect(maps.Keys(r.Keys)), slices.Collect(maps.Keys(r.Set))) {
		problems = append(problems, among("a field", field, fields))
	}
	return errors.Join(problems...)
}

func among[T any](what, value string, known map[string]T) error {
	if _, ok := known[value]; ok || value == "" && !strings.HasPrefix(what, "a ") {
		return nil
	}
	return fmt.Errorf("%s is %q; want one of %s", what, value, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
}

// The emitters that no profile names.
const (
	// Conventional spans follow OpenTelemetry's conventions for MCP.
	Conventional = "otel"
	// General records were read by what their keys mean.
	General = "general"
)

// Fixes says, for each emitter that can hide tool errors, how to see them.
func Fixes(own ...Profile) map[string]string {
	const unproven = "it has shown no tool error yet; check with faultline inspect that its outcome is read, or put faultline tap in front of the server"
	fixes := map[string]string{Conventional: unproven, General: unproven}
	for _, p := range slices.Concat(builtIn(), own) {
		if p.Fix != "" {
			fixes[p.Name] = p.Fix
		}
	}
	return fixes
}
