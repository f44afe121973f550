package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sashabaranov/go-openai"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/redact"
)

// Options name a model. Their zero value means that there is none.
type Options struct {
	// URL is the base of an OpenAI-compatible API, such as http://localhost:11434/v1.
	URL, Model, APIKey string
	// DailyLimit bounds the requests of any 24 hours.
	DailyLimit int
	// Timeout bounds one request.
	Timeout time.Duration
}

// Check refuses options that name half a reviewer.
func (o Options) Check() error {
	base, err := url.Parse(o.URL)
	switch {
	case o.URL == "" && o.Model == "":
		return nil
	case o.URL == "" || o.Model == "":
		return errors.New("a reviewer needs both --reviewer-url and --reviewer-model")
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return errors.New("--reviewer-url is not the base of an API, such as http://localhost:11434/v1")
	case o.DailyLimit < 1 || o.Timeout <= 0:
		return errors.New("--reviewer-daily-limit and --reviewer-timeout must be more than 0")
	}
	return nil
}

// A Model answers questions. It is not safe for concurrent use.
type Model struct {
	Options
	client *openai.Client
	// plain is set once the endpoint has refused a request with a schema for the answer.
	plain bool
}

// NewModel returns nil if the options name none. It connects only when it is asked.
func NewModel(o Options) *Model {
	if o.URL == "" {
		return nil
	}
	config := openai.DefaultConfig(o.APIKey)
	config.BaseURL = strings.TrimSuffix(strings.TrimSuffix(o.URL, "/"), "/chat/completions")
	config.HTTPClient = boundedClient{&http.Client{
		Timeout: o.Timeout,
		// Error text goes to the address that the user named, and to no other.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	return &Model{Options: o, client: openai.NewClientWithConfig(config)}
}

type boundedClient struct{ *http.Client }

func (c boundedClient) Do(request *http.Request) (*http.Response, error) {
	answer, err := c.Client.Do(request)
	if err == nil {
		answer.Body = http.MaxBytesReader(nil, answer.Body, 1<<20)
	}
	return answer, err
}

// An Answer is a model's. Its reason is one line of text that nobody has checked.
type Answer struct {
	Category classify.Category `json:"category"`
	Reason   string            `json:"reason"`
}

var (
	// errUnusable may be the fault of one question. Any other error is the endpoint's.
	errUnusable = errors.New("the answer is not JSON with one of the categories")
	// errTryPlain means that the same question should be asked again.
	errTryPlain = errors.New("the endpoint refused a request with a schema for the answer; the next has none")
)

// ask makes one request. Its errors hold nothing that the endpoint wrote, which might quote a key.
func (m *Model) ask(ctx context.Context, examples []Example) (Answer, error) {
	request := openai.ChatCompletionRequest{Model: m.Model, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: instructions}, {Role: openai.ChatMessageRoleUser, Content: question(examples)},
	}}
	if !m.plain {
		request.ResponseFormat, request.MaxCompletionTokens = answerFormat, 2000 // Room for a model that thinks first.
	}
	response, err := m.client.CreateChatCompletion(ctx, request)
	status, text := refusal(err)
	switch {
	case status == http.StatusBadRequest && !m.plain || status == http.StatusUnprocessableEntity && !m.plain:
		m.plain = true
		return Answer{}, errTryPlain
	case status == http.StatusBadRequest:
		return Answer{}, fmt.Errorf("%w: %s", errUnusable, describe(status, text))
	case status != 0:
		return Answer{}, errors.New(describe(status, text))
	case err != nil:
		if failure, ok := errors.AsType[*url.Error](err); ok {
			return Answer{}, fmt.Errorf("the endpoint did not answer: %w", failure.Err)
		}
		return Answer{}, errors.New("the endpoint's answer is not a chat completion; is --reviewer-url the base of its API?")
	case len(response.Choices) == 0:
		return Answer{}, errUnusable
	}
	return parseAnswer(response.Choices[0].Message.Content)
}

func refusal(err error) (status int, text string) {
	if failure, ok := errors.AsType[*openai.RequestError](err); ok {
		return failure.HTTPStatusCode, string(failure.Body)
	}
	if failure, ok := errors.AsType[*openai.APIError](err); ok {
		return failure.HTTPStatusCode, fmt.Sprint(failure.Message, " ", failure.Type)
	}
	return 0, ""
}

// describe tells a rate limit from an empty account, which vendors send with one status.
func describe(status int, text string) string {
	return fmt.Sprintf("the endpoint answered HTTP %d (%s)", status, classify.BuiltIn().Classify(classify.Evidence{HTTPStatus: status, Response: text, Failed: true}).Category)
}

var answerFormat = func() *openai.ChatCompletionResponseFormat {
	categories, _ := json.Marshal(classify.Categories())
	return &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONSchema, JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{
		Name: "cause", Strict: true, Schema: json.RawMessage(`{"type": "object", "additionalProperties": false, "required": ["category", "reason"],
			"properties": {"category": {"type": "string", "enum": ` + string(categories) + `}, "reason": {"type": "string", "maxLength": 200}}}`),
	}}
}()

const maxReasonRunes = 300

// parseAnswer finds the object after any thinking aloud, and inside any code fence.
func parseAnswer(content string) (Answer, error) {
	_, afterThinking, _ := strings.Cut(content, "</think>")
	_, object, _ := strings.Cut(cmp.Or(afterThinking, content), "{")
	var a Answer
	err := json.NewDecoder(strings.NewReader("{" + object)).Decode(&a)
	if a.Category = classify.Category(strings.ToLower(strings.TrimSpace(string(a.Category)))); err != nil || !slices.Contains(classify.Categories(), a.Category) {
		return Answer{}, errUnusable
	}
	reason := []rune(redact.Text(strings.Join(strings.FieldsFunc(a.Reason, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")))
	a.Reason = string(reason[:min(len(reason), maxReasonRunes)])
	return a, nil
}
