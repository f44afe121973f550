package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/mcp-faultline/faultline/classify"
	"github.com/mcp-faultline/faultline/internal/client"
	"github.com/mcp-faultline/faultline/internal/correction"
	"github.com/mcp-faultline/faultline/internal/review"
)

type reviewerFlags struct {
	ReviewerURL        string   `help:"Let a language model review the problems whose cause is not sure. This is the base of its OpenAI-compatible API, such as http://localhost:11434/v1." name:"reviewer-url" placeholder:"URL" group:"Reviewer"`
	ReviewerModel      string   `help:"The model's name at that endpoint." placeholder:"NAME" group:"Reviewer"`
	ReviewerAPIKey     string   `help:"The endpoint's key, if it needs one. Set it in the environment." name:"reviewer-api-key" placeholder:"KEY" group:"Reviewer"`
	ReviewerDailyLimit int      `help:"The most requests in any 24 hours, or in one run of a command." default:"100" group:"Reviewer"`
	ReviewerTimeout    duration `help:"How long to wait for one answer." default:"2m" group:"Reviewer"`
}

func (f reviewerFlags) reviewer() review.Options {
	return review.Options{URL: f.ReviewerURL, Model: f.ReviewerModel, APIKey: f.ReviewerAPIKey, DailyLimit: f.ReviewerDailyLimit, Timeout: time.Duration(f.ReviewerTimeout)}
}

// model returns nil if the flags name none.
func (f reviewerFlags) model() (*review.Model, error) {
	return review.NewModel(f.reviewer()), f.reviewer().Check()
}

func warnOfReviewer(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "Some doubtful causes were not reviewed:", err)
	}
}

type reviewerCmd struct {
	Score scoreReviewerCmd `cmd:"" help:"Compare a model with the built-in classifier, before you trust it."`
}

type scoreReviewerCmd struct {
	reviewerFlags
	apiFlags `group:"Your corrections"`
}

func (*scoreReviewerCmd) Help() string {
	return `It asks the model about the labelled errors that come with Faultline, and about the problems that people have corrected on the server at --url. That is one request for each, outside the daily limit.

Example:

	faultline reviewer score --reviewer-url http://localhost:11434/v1 --reviewer-model NAME`
}

func (c *scoreReviewerCmd) Run(ctx context.Context) error {
	model, err := c.model()
	if err != nil {
		return err
	}
	if model == nil {
		return errors.New("name the model with --reviewer-url and --reviewer-model")
	}
	classifier := classify.BuiltIn()
	score := func(title string, cases []review.Case) error {
		fmt.Fprintf(os.Stderr, "Asking about %d errors...\n", len(cases))
		s, err := review.Measure(ctx, model, classifier, cases)
		if err != nil {
			return err
		}
		return s.Write(os.Stdout, title)
	}
	if err := score("Labelled errors that come with Faultline", review.ShippedCases()); err != nil {
		return err
	}
	corrected, err := c.correctedCases(ctx)
	switch {
	case err != nil:
		fmt.Println("Your corrections were not scored:", err)
	case len(corrected) == 0:
		fmt.Println("Nobody has corrected a cause on your server yet, so there is none to score.")
	default:
		return score("Your corrections, which are mostly cases that the classifier had wrong", corrected)
	}
	return nil
}

// maxCorrectedCases bounds what one run costs.
const maxCorrectedCases = 100

func (c *scoreReviewerCmd) correctedCases(ctx context.Context) (cases []review.Case, err error) {
	server, err := c.api()
	if err != nil {
		return nil, err
	}
	var list struct{ Corrections []correction.Correction }
	err = server.JSON(ctx, client.Request{Path: "/api/v1/corrections"}, &list)
	for _, made := range list.Corrections {
		if !made.ByModel && made.Category != "" && made.Message != "" && len(cases) < maxCorrectedCases {
			cases = append(cases, review.Case{Message: made.Message, Right: []classify.Category{made.Category}})
		}
	}
	return cases, err
}
