package serve

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/latch/latch/grammar"
	"github.com/latch/latch/internal/base/watch"
	"github.com/latch/latch/internal/front/web/live"
)

// A pageGroup counts the open pages, which an HTTP server forgets once they have a socket.
// A page may be running a stonecutter's program, and has to clear that up before the process ends.
type pageGroup struct {
	mutex    sync.RWMutex
	isClosed bool
}

func (g *pageGroup) do(serve func()) {
	g.mutex.RLock()
	defer g.mutex.RUnlock()
	if !g.isClosed {
		serve()
	}
}

// close waits for all pages, and lets no new one begin.
func (g *pageGroup) close() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.isClosed = true
}

// A page is one browser tab. It has a desk, and a lane for each kind of proof.
type page struct {
	*Server
	conn  *websocket.Conn
	desk  *live.Desk
	lanes map[live.Kind]*lane
	// sources is the version that the desk plays, and read the files of the latest that it has opened.
	sources atomic.Pointer[[]*grammar.Source]
	read    atomic.Pointer[watch.Files]
}

// A lane runs one proof at a time.
type lane struct {
	prover *live.Prover
	cancel context.CancelFunc // of the latest request
	busy   sync.Mutex
}

// The limits on one page's requests.
const (
	longestRequest = 8 << 20
	mostWaiting    = 256
)

func (s *Server) socket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // Accept has answered
	}
	defer conn.CloseNow()
	conn.SetReadLimit(longestRequest)
	p := &page{Server: s, conn: conn, desk: live.NewDesk(s.options), lanes: map[live.Kind]*lane{}}
	p.sources.Store(new([]*grammar.Source))

	ctx, cancel := context.WithCancel(r.Context())
	waiting := make(chan live.Request, mostWaiting)
	var working sync.WaitGroup
	defer working.Wait()
	defer close(waiting)
	defer cancel()
	working.Go(func() { p.watch(ctx) })
	working.Go(func() {
		for request := range waiting {
			p.play(ctx, request)
		}
	})
	for {
		var request live.Request
		if err := wsjson.Read(ctx, conn, &request); err != nil {
			return
		}
		if request.Kind.IsProof() {
			p.prove(ctx, request)
			continue
		}
		if request.Kind == live.Open {
			p.cancelProofs()
		}
		waiting <- request
	}
}

func (p *page) send(ctx context.Context, reply live.Reply) {
	wsjson.Write(ctx, p.conn, reply) // an error closes the socket, which ends the page
}

// play answers a request for the desk.
func (p *page) play(ctx context.Context, request live.Request) {
	if ctx.Err() != nil {
		return
	}
	var reply live.Reply
	if request.Kind == live.Open {
		reply = p.open(ctx, request)
	} else {
		reply = p.desk.Answer(ctx, request)
	}
	reply.ID, reply.IsDone = request.ID, true
	p.send(ctx, reply)
}

// open reads the script as it is on disk now.
func (p *page) open(ctx context.Context, request live.Request) live.Reply {
	files := &watch.Files{}
	defer p.read.Store(files)
	read := func(path string) (*grammar.Source, error) {
		files.Add(path)
		return grammar.ReadFile(path)
	}
	src, err := read(p.path)
	if err != nil {
		return live.Reply{Error: err.Error()}
	}
	reply := p.desk.Open(ctx, request, src, read)
	p.sources.Store(new(p.desk.Sources()))
	return reply
}

// prove starts on a proof, in place of any earlier one of its kind.
func (p *page) prove(ctx context.Context, request live.Request) {
	l := p.lanes[request.Kind]
	if l == nil {
		l = &lane{prover: live.NewProver(p.options), cancel: func() {}}
		p.lanes[request.Kind] = l
	}
	l.cancel()
	proving, cancel := context.WithCancel(ctx)
	l.cancel = cancel
	sources := *p.sources.Load()
	send := func(reply live.Reply) {
		reply.ID = request.ID
		p.send(ctx, reply)
	}
	go func() {
		defer cancel()
		l.busy.Lock()
		defer l.busy.Unlock()
		if proving.Err() == nil {
			l.prover.Answer(proving, request, sources, send)
		}
		send(live.Reply{IsDone: true})
	}()
}

func (p *page) cancelProofs() {
	for _, l := range p.lanes {
		l.cancel()
	}
}

// watch tells the page once when a file of the latest version has changed. The page then opens the script again.
func (p *page) watch(ctx context.Context) {
	const interval = 15 * time.Millisecond
	ticks := time.NewTicker(interval)
	defer ticks.Stop()
	var changed *watch.Files // seen at the tick before, since one save may be several writes
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks.C:
		}
		switch files := p.read.Load(); {
		case files == nil:
		case files == changed && p.read.CompareAndSwap(files, nil):
			p.send(ctx, live.Reply{HasChanged: true})
		case files.Changed():
			changed = files
		}
	}
}
