package client

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/mcp-faultline/faultline/ingest"
	"github.com/mcp-faultline/faultline/ingest/event"
	"github.com/mcp-faultline/faultline/ingest/jsonstream"
	"github.com/mcp-faultline/faultline/ingest/otlp"
	"github.com/mcp-faultline/faultline/ingest/record"
)

// A Target takes requests: a Receiver's Accept, or a Client's.
type Target func(context.Context, ingest.Request) (ingest.Result, error)

// An Uploader sends files and keeps the score.
type Uploader struct {
	Target Target
	// Problem is told of each item that was not taken, by file and line.
	Problem func(error)
	// Progress, if set, is called after each request.
	Progress func()

	Accepted, Ignored, Rejected, Unread, Zoneless int
}

// Items is how many have been read.
func (u *Uploader) Items() int { return u.Accepted + u.Unread + u.Ignored + u.Rejected }

// pieceBytes is how much of a file goes into one request.
const pieceBytes = 1 << 20

// File sends the file at path, or standard input for "-". Protobuf and gzip are
// known by the name's ending; the form of anything else by its content.
func (u *Uploader) File(ctx context.Context, path string) error {
	var source io.Reader = os.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		source = file
	}
	name, zipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	var err error
	if zipped {
		source, err = gzip.NewReader(source)
	}
	if err == nil {
		f := &file{Uploader: u, path: path, occurrences: map[uint64]uint32{}}
		f.absolute, _ = filepath.Abs(path) // Without a working directory, it could not have been opened.
		if slices.Contains([]string{".pb", ".binpb", ".protobuf", ".bin"}, filepath.Ext(name)) {
			err = f.sendProtobuf(ctx, source)
		} else {
			err = f.sendRecords(ctx, source)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

type file struct {
	*Uploader
	path, absolute string
	occurrences    map[uint64]uint32
	// The piece being gathered, and the line on which each of its items started.
	piece ingest.Request
	lines []int
}

func (f *file) sendProtobuf(ctx context.Context, source io.Reader) error {
	body, err := io.ReadAll(io.LimitReader(source, ingest.MaxBodyBytes+1))
	if err != nil {
		return err
	}
	if len(body) > ingest.MaxBodyBytes {
		return fmt.Errorf("a protobuf file is one request, and this is larger than the limit of %d MiB", ingest.MaxBodyBytes>>20)
	}
	f.piece = ingest.Request{Format: ingest.TracesProtobuf, Body: body}
	if otlp.IsLogs(body) {
		f.piece.Format = ingest.LogsProtobuf
	}
	return f.flush(ctx)
}

func (f *file) sendRecords(ctx context.Context, source io.Reader) error {
	for items := record.NewStream(source); ; {
		item, err := items.Next()
		if err != nil {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return cmp.Or(f.flush(ctx), err)
		}
		if item.Err != nil {
			f.reject(item.Line, 1, item.Err.Error())
			continue
		}
		format, object := ingest.Events, item.JSON
		switch has := func(key string) bool { return gjson.GetBytes(object, key).Exists() }; {
		case has("resourceSpans") || has("resource_spans"):
			format = ingest.TracesJSON
		case has("resourceLogs") || has("resource_logs"):
			format = ingest.LogsJSON
		case has("resourceMetrics"):
			f.Ignored++
			continue
		default:
			object = event.WithID(object, func() string { return f.deriveID(item) })
		}
		if format != f.piece.Format || len(f.piece.Body)+len(object) > pieceBytes {
			if err := f.flush(ctx); err != nil {
				return err
			}
		}
		f.piece.Format, f.piece.Body, f.lines = format, append(append(f.piece.Body, object...), '\n'), append(f.lines, item.Line)
	}
}

// someTime matches a time of day, or a Unix time under a key that says so.
var someTime = regexp.MustCompile(`\d\d:\d\d:\d\d|(?i:time\w*|ts|at|date)\\?":\\?"?\d[\d.e]{8}`)

// maxOccurrences bounds the memory that a file takes.
const maxOccurrences = 500_000

// deriveID names a record by its content and by how often that has occurred, so
// that sending a file again, in any order or layout, adds nothing. Once too many
// different records have gone by, a new one's place in the file stands in for that.
// Without a time, equal records in two files are two calls, so the file's path counts too.
func (f *file) deriveID(item jsonstream.Item) string {
	canonical := gjson.GetBytes(item.JSON, `@pretty:{"sortKeys":true}|@ugly`).Raw
	if !someTime.MatchString(canonical) {
		canonical += f.absolute
	}
	sum := xxhash.Sum64String(canonical)
	if f.occurrences[sum] == 0 && len(f.occurrences) >= maxOccurrences {
		return fmt.Sprintf("%016x@%d", sum, item.Number)
	}
	f.occurrences[sum]++
	return fmt.Sprintf("%016x-%d", sum, f.occurrences[sum])
}

func (f *file) flush(ctx context.Context) error {
	piece, lines := f.piece, f.lines
	if f.piece.Body, f.lines = f.piece.Body[:0], f.lines[:0]; len(piece.Body) == 0 {
		return nil
	}
	result, err := f.Target(ctx, piece)
	refusal, _ := errors.AsType[*ingest.Refusal](err)
	undecodable := refusal != nil && refusal.Reason == ingest.Undecodable
	if piece.Format != ingest.Events && len(lines) > 1 && (undecodable || result.Rejected > 0) {
		return f.sendSingly(ctx, piece, slices.Clone(lines))
	}
	lines = append(lines, 0) // Protobuf has none.
	if undecodable {
		f.reject(lines[0], 1, err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	f.Accepted, f.Ignored = f.Accepted+result.Accepted, f.Ignored+result.Ignored
	f.Unread, f.Zoneless = f.Unread+result.Unread, f.Zoneless+result.Zoneless
	for _, e := range result.Errors {
		line := lines[0]
		if piece.Format == ingest.Events {
			line = lines[min(e.Item, len(lines))-1]
		}
		f.reject(line, 1, e.Error)
	}
	if more := result.Rejected - len(result.Errors); more > 0 {
		f.reject(0, more, fmt.Sprintf("and %d more", more))
	}
	if f.Progress != nil {
		f.Progress()
	}
	return nil
}

// sendSingly repeats a piece request by request, to find the line at fault. What
// was already taken is then a resend, which is harmless.
func (f *file) sendSingly(ctx context.Context, piece ingest.Request, lines []int) error {
	requests := jsonstream.NewReader(bytes.NewReader(bytes.Clone(piece.Body)))
	for _, line := range lines {
		request, err := requests.Next()
		if err != nil {
			return err
		}
		f.piece.Body, f.lines = append(f.piece.Body, request.JSON...), append(f.lines, line)
		if err := f.flush(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) reject(line, count int, cause string) {
	f.Rejected += count
	if line == 0 {
		f.Problem(fmt.Errorf("%s: %s", f.path, cause))
	} else {
		f.Problem(fmt.Errorf("%s: line %d: %s", f.path, line, cause))
	}
}
