// Package lsp is the language server. It translates between the Language Server Protocol and package analysis.
//
// Start with [Serve]; the requests that it answers are listed in server.go. Each edit makes a
// new document (document.go), which is checked at once and then played and solved in the background (diagnostics.go).
package lsp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A server handles one message at a time, so that edits and questions keep
// their order. Only the playing of scripts goes on in the background.
type server struct {
	conn    jsonrpc2.Conn
	version string
	exited  chan struct{}

	mutex     sync.Mutex // held to handle a message, and to publish from the background
	phase     phase
	documents map[uri.URI]*document
	// nestsSymbols says that the editor takes the newer, hierarchical form of a document's symbols.
	nestsSymbols bool
}

// A phase is how far a server is through the protocol's life cycle.
type phase int8

const (
	uninitialized phase = iota
	running
	shutDown
)

// Serve talks to an editor until that says exit or goes away, or ctx ends. It reports whether the editor asked to shut down first.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) (orderly bool, err error) {
	s := &server{version: version, documents: map[uri.URI]*document{}, exited: make(chan struct{}, 1)}
	s.conn = jsonrpc2.NewConn(newStream(in, out), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.Background(), s.handle)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go s.watchDisk(ctx)
	select {
	case <-ctx.Done():
		return false, context.Cause(ctx)
	case <-s.exited:
	case <-s.conn.Done():
		if err := s.conn.Err(); err != nil && !errors.Is(err, io.EOF) {
			return false, err
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.phase == shutDown, nil
}

// codec encodes JSON with the protocol package, since encoding/json cannot decode its union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

func (s *server) handle(_ context.Context, req *jsonrpc2.Request) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	result, err := s.dispatch(req)
	if !req.IsCall() {
		return nil, nil // an error here would end the connection
	}
	return result, err
}

// dispatch handles the messages that start and stop the server, and passes all others on to serve.
func (s *server) dispatch(req *jsonrpc2.Request) (any, error) {
	switch method := req.Method(); {
	case method == "exit":
		select {
		case s.exited <- struct{}{}:
		default:
		}
		return nil, nil
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	case method == "initialize" && s.phase == running:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been initialized already")
	case method == "initialize":
		return call(req, s.initialize)
	case s.phase == uninitialized:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "initialize must come first")
	case method == "shutdown":
		s.phase = shutDown
		for _, d := range s.documents {
			d.cancel()
		}
		clear(s.documents)
		return nil, nil
	}
	s.refresh((*document).isStale)
	return s.serve(req)
}

func (s *server) serve(req *jsonrpc2.Request) (any, error) {
	switch req.Method() {
	case "textDocument/didSave", "workspace/didChangeWatchedFiles":
		// A quick change may leave a file's modification time as it was, so every document with an include is read again.
		s.refresh(func(d *document) bool { return len(d.named) > 0 })
		return nil, nil
	case "textDocument/didOpen":
		return call(req, s.didOpen)
	case "textDocument/didChange":
		return call(req, s.didChange)
	case "textDocument/didClose":
		return call(req, s.didClose)
	case "textDocument/completion":
		return ask(s, req, (*document).completion)
	case "textDocument/hover":
		return ask(s, req, (*document).hover)
	case "textDocument/definition":
		return ask(s, req, (*document).definition)
	case "textDocument/references":
		return call(req, s.references)
	case "textDocument/documentSymbol":
		if s.nestsSymbols {
			return ask(s, req, (*document).symbols)
		}
		return ask(s, req, (*document).flatSymbols)
	case "textDocument/formatting":
		return ask(s, req, (*document).formatting)
	case "textDocument/semanticTokens/full":
		return ask(s, req, (*document).semanticTokens)
	case "textDocument/codeAction":
		return call(req, s.codeActions)
	case "textDocument/rename":
		return call(req, s.rename)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "%s is not supported", req.Method())
}

func call[P, R any](req *jsonrpc2.Request, method func(*P) (R, error)) (any, error) {
	var params P
	if err := protocol.Unmarshal(bytes.Clone(req.Params()), &params); err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return method(&params)
}

// ask answers a question about a place in a document, or with null if that is not open.
func ask[R any](s *server, req *jsonrpc2.Request, method func(d *document, offset int) R) (any, error) {
	return call(req, func(p *protocol.TextDocumentPositionParams) (any, error) {
		if d := s.documents[p.TextDocument.URI]; d != nil {
			return method(d, d.offset(p.Position)), nil
		}
		return nil, nil
	})
}

// initializeParams has only the fields that the server reads, so that an editor's mistake in any other does no harm.
type initializeParams struct {
	Capabilities struct {
		TextDocument struct {
			DocumentSymbol struct {
				Hierarchical bool `json:"hierarchicalDocumentSymbolSupport"`
			} `json:"documentSymbol"`
		} `json:"textDocument"`
	} `json:"capabilities"`
}

func (s *server) initialize(p *initializeParams) (*protocol.InitializeResult, error) {
	s.phase, s.nestsSymbols = running, p.Capabilities.TextDocument.DocumentSymbol.Hierarchical
	const yes = protocol.Boolean(true)
	whole := &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes}
	legend := protocol.SemanticTokensLegend{TokenTypes: tokenTypes, TokenModifiers: []string{}}
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "latch", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:           whole,
			CompletionProvider:         &protocol.CompletionOptions{},
			CodeActionProvider:         yes,
			HoverProvider:              yes,
			DefinitionProvider:         yes,
			ReferencesProvider:         yes,
			RenameProvider:             yes,
			DocumentSymbolProvider:     yes,
			DocumentFormattingProvider: yes,
			SemanticTokensProvider:     &protocol.SemanticTokensOptions{Full: yes, Legend: legend},
		},
	}, nil
}

type nothing *struct{}

func (s *server) didOpen(p *protocol.DidOpenTextDocumentParams) (nothing, error) {
	s.refreshUsersOf(s.update(p.TextDocument.URI, p.TextDocument.Version, p.TextDocument.Text))
	return nil, nil
}

func (s *server) didChange(p *protocol.DidChangeTextDocumentParams) (nothing, error) {
	var text string
	if d := s.documents[p.TextDocument.URI]; d != nil {
		text = d.text
	}
	for _, change := range p.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = change.Text
		case *protocol.TextDocumentContentChangePartial: // which some editors send whatever the server has asked for
			starts := lineStarts(text)
			from, to := offsetIn(text, starts, change.Range.Start), offsetIn(text, starts, change.Range.End)
			text = text[:min(from, to)] + change.Text + text[max(from, to):]
		}
	}
	s.refreshUsersOf(s.update(p.TextDocument.URI, p.TextDocument.Version, text))
	return nil, nil
}

func (s *server) didClose(p *protocol.DidCloseTextDocumentParams) (nothing, error) {
	if d := s.documents[p.TextDocument.URI]; d != nil {
		d.cancel()
		delete(s.documents, d.uri)
		s.publish(&document{uri: d.uri, version: d.version})
		s.refreshUsersOf(d)
	}
	return nil, nil
}
