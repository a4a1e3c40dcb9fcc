package web_test

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/latch/latch/internal/front/web/live"
)

func (s served) address() *url.URL {
	address, err := url.Parse(s.url)
	if err != nil {
		s.Fatal(err)
	}
	return address
}

// ask puts requests to the desk over one socket, and returns the last reply.
func (s served) ask(requests ...live.Request) (reply live.Reply) {
	conn, _, err := websocket.Dial(s.Context(), s.address().JoinPath("socket").String(), nil)
	if err != nil {
		s.Fatal(err)
	}
	defer conn.CloseNow()
	conn.SetReadLimit(-1)
	for _, request := range requests {
		reply = live.Reply{}
		if err := cmp.Or(wsjson.Write(s.Context(), conn, request), wsjson.Read(s.Context(), conn, &reply)); err != nil {
			s.Fatal(err)
		}
	}
	return reply
}

func TestServeAnswersOnlyItsOwnPage(t *testing.T) {
	s := startServer(t, vault)
	own := s.address()
	if !net.ParseIP(own.Hostname()).IsLoopback() {
		t.Errorf("it listens on %s", own.Host)
	}
	token := "?" + own.RawQuery
	if other := startServer(t, vault).address(); other.RawQuery == own.RawQuery {
		t.Errorf("two servers have the token %s", token)
	}
	for _, c := range []struct {
		title, method, path, host, origin string
		want                              int
	}{
		{title: "its own address", path: "/" + token, want: http.StatusOK},
		{title: "localhost", path: "/" + token, host: "localhost:" + own.Port(), want: http.StatusOK},
		{title: "no token", path: "/", want: http.StatusForbidden},
		{title: "a part of the token", path: "/" + token[:len(token)-1], want: http.StatusForbidden},
		{title: "a socket with no token", path: "/socket", want: http.StatusForbidden},
		{title: "another name", path: "/" + token, host: "other.example:" + own.Port(), want: http.StatusForbidden},
		{title: "another port", path: "/" + token, host: "127.0.0.1", want: http.StatusForbidden},
		{title: "another origin", path: "/socket" + token, origin: "http://other.example", want: http.StatusForbidden},
		{title: "a file's origin", path: "/socket" + token, origin: "null", want: http.StatusForbidden},
		{title: "a file beside it", path: "/level.latch" + token, want: http.StatusNotFound},
		{title: "a write", method: http.MethodPut, path: "/" + token, want: http.StatusMethodNotAllowed},
	} {
		// Each goes to the test's own server. Only its headers say otherwise.
		request, _ := http.NewRequest(c.method, "http://"+own.Host+c.path, nil)
		request.Host = cmp.Or(c.host, own.Host)
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != c.want {
			t.Errorf("%s: status %d, want %d", c.title, response.StatusCode, c.want)
		}
	}
}

func TestServeReadsAndWritesNothingElse(t *testing.T) {
	s := startServer(t, vault)
	other := filepath.Join(filepath.Dir(s.path), "other.latch")
	if err := os.WriteFile(other, []byte("take key\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{`include "` + filepath.ToSlash(other) + `"`, `include "other.latch"`, "save copy.latch"} {
		if reply := s.ask(live.Request{Kind: live.Open}, live.Request{Kind: live.Try, Text: text}); reply.Error == "" || reply.Run != nil {
			t.Errorf("%s was not refused: %+v", text, reply)
		}
	}
	if files, _ := os.ReadDir(filepath.Dir(s.path)); len(files) != 2 {
		t.Errorf("the folder now has %v", files)
	}
}

func TestServeRunsNoProgramWithoutLeave(t *testing.T) {
	reply := startServer(t, example(t, "stonecutter/cairn")).ask(live.Request{Kind: live.Open, Play: live.Play{Scenario: "main"}})
	said := reply.Error
	if reply.Run != nil {
		said += reply.Run.Result.Note
	}
	if !strings.Contains(said, "--allow-exec") {
		t.Errorf("it does not ask for leave: %+v", reply)
	}
}
