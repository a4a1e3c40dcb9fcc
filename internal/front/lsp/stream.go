package lsp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
)

// A stream answers a message that cannot be understood with an error, and goes
// on to the next, where the library's own would end the connection.
type stream struct {
	jsonrpc2.Stream
	frames frames
}

// frames is the part of the library's stream that reads and writes messages without decoding them.
type frames interface {
	ReadFrame(context.Context) ([]byte, int64, error)
	WriteFrame(context.Context, []byte) (int64, error)
}

func newStream(in io.Reader, out io.Writer) stream {
	inner := jsonrpc2.NewHeaderStream(duplex{in, out})
	return stream{inner, inner.(frames)}
}

func (s stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, size, err := s.frames.ReadFrame(ctx)
		if err != nil {
			return nil, 0, err
		}
		code, problem := jsonrpc2.ParseError, "the message is not JSON"
		if json.Valid(frame) {
			message, err := jsonrpc2.DecodeMessage(bytes.Clone(frame))
			if err == nil {
				return message, size, nil
			}
			code, problem = jsonrpc2.InvalidRequest, "the message is not a request, a response or a notification"
		}
		answer := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, problem)
		if _, err := s.frames.WriteFrame(ctx, answer); err != nil {
			return nil, 0, err
		}
	}
}

type duplex struct {
	io.Reader
	io.Writer
}

func (duplex) Close() error { return nil }
