package tap

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"io"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// lines reads the stdio transport: a message a line. Stray text costs only its own line.
type lines struct{ outliner }

func (l *lines) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		_, _ = l.outliner.Write(line)
		if line[len(line)-1] == '\n' {
			l.reset()
		}
	}
	return len(p), nil
}

// maxFieldBytes bounds what is kept of an event's line, other than its data.
const maxFieldBytes = 1 << 10

// events reads server-sent events, and passes their data on without holding it.
type events struct {
	data outliner
	// sawID is told the id of each finished event that has one.
	sawID func(string)

	line            []byte
	id              string
	inData, afterCR bool
}

func (e *events) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		if e.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		end := bytes.IndexAny(rest, "\r\n")
		if e.afterCR = end >= 0 && rest[end] == '\r'; end < 0 {
			e.continueLine(rest)
			break
		}
		e.continueLine(rest[:end])
		e.endLine()
		rest = rest[end+1:]
	}
	return len(p), nil
}

func (e *events) continueLine(p []byte) {
	for ; len(p) > 0 && !e.inData && len(e.line) < maxFieldBytes; p = p[1:] {
		e.line = append(e.line, p[0])
		e.inData = string(e.line) == "data:" || string(e.line) == "\uFEFFdata:"
	}
	if e.inData {
		_, _ = e.data.Write(p)
	}
}

func (e *events) endLine() {
	if id, ok := bytes.CutPrefix(e.line, []byte("id:")); ok {
		e.id = strings.TrimPrefix(string(id), " ")
	} else if len(e.line) == 0 {
		if e.id != "" {
			e.sawID(e.id)
		}
		e.id = ""
		e.data.reset()
	}
	e.line, e.inData = e.line[:0], false
}

// head keeps the start of a body.
type head struct {
	kept []byte
	cut  bool
}

func (h *head) Write(p []byte) (int, error) {
	room := memberRoom - len(h.kept)
	h.kept, h.cut = append(h.kept, p[:min(len(p), room)]...), h.cut || len(p) > room
	return len(p), nil
}

// String leaves out a word that was cut, which may be half a secret.
func (h *head) String() string {
	if h.cut {
		return string(h.kept[:max(bytes.LastIndexAny(h.kept, " ,\n"), 0)])
	}
	return string(h.kept)
}

// maxWindow is the most that zstd may ask of a decoder in HTTP (RFC 9659).
const maxWindow = 8 << 20

var decompressors = map[string]func(io.Reader) (io.ReadCloser, error){
	"gzip":    func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
	"deflate": zlib.NewReader,
	"br":      func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(brotli.NewReader(r)), nil },
	"zstd": func(r io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	},
}

// decoding returns a writer that undoes a Content-Encoding for plain, and never
// fails. finish waits until plain has had everything, and says if all could be decoded.
func decoding(encoding string, plain io.Writer) (w io.Writer, finish func() bool) {
	encoding = cmp.Or(strings.ToLower(encoding), "identity")
	if encoding == "identity" {
		return plain, func() bool { return true }
	}
	open, known := decompressors[encoding]
	if !known {
		return io.Discard, func() bool { return false }
	}
	compressed, pipe := io.Pipe()
	result := make(chan error, 1)
	go func() {
		decoder, err := open(compressed)
		if err == nil {
			_, err = io.Copy(plain, decoder)
			decoder.Close()
		}
		_, _ = io.Copy(io.Discard, compressed)
		result <- err
	}()
	return pipe, func() bool {
		pipe.Close()
		return <-result == nil
	}
}
