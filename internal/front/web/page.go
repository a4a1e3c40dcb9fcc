package web

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/latch/latch/internal/games/picture"
)

//go:embed viewer/*.js viewer/*.css viewer/*.html
var viewerFiles embed.FS

// WritePage writes the replay as one page that needs nothing else.
func (r *Replay) WritePage(w io.Writer) error {
	data, err := json.Marshal(r) // which leaves no < for a browser to read as a tag
	if err != nil {
		return err
	}
	return writePage(w, r.Level.Title, "replay.js", "'none'", data)
}

// WriteLivePage writes the page that talks to the server from which it has come.
func WriteLivePage(w io.Writer, title string) error {
	return writePage(w, title, "served.js", "'self'", []byte("null"))
}

const pageFormat = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline' data:; connect-src %s">
<title>%s · Latch</title>
<style>%s</style>
<script type="importmap">%s</script>
</head>
<body>
%s
<script id="data" type="application/json">%s</script>
<script type="module">import "viewer/%s";</script>
</body>
</html>
`

// writePage writes a page that starts one of the viewer's modules. It may connect only to the source that is given.
func writePage(w io.Writer, title, module, mayConnectTo string, data []byte) error {
	modules := map[string]string{}
	gather(modules, module)
	importMap, err := json.Marshal(map[string]map[string]string{"imports": modules})
	if err != nil {
		return err
	}
	style := picture.CSS + viewerFile("viewer.css") + viewerFile("stage.css") + viewerFile("panes.css")
	_, err = fmt.Fprintf(w, pageFormat, mayConnectTo, html.EscapeString(title), style, importMap, viewerFile("viewer.html"), data, module)
	return err
}

// gather adds a module and those that it imports to an import map, each as a data URL. That
// lets one file hold them with no build step. Such a URL has no folder, so imports get names in place of paths.
func gather(modules map[string]string, name string) {
	if _, known := modules["viewer/"+name]; known {
		return
	}
	text := viewerFile(name)
	renamed := strings.ReplaceAll(text, ` from "./`, ` from "viewer/`)
	modules["viewer/"+name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(renamed))
	for _, match := range regexp.MustCompile(`(?m) from "\./(.+)";\r?$`).FindAllStringSubmatch(text, -1) {
		gather(modules, match[1])
	}
}

func viewerFile(name string) string {
	text, err := viewerFiles.ReadFile("viewer/" + name)
	if err != nil {
		panic(err) // the names are our own, and every test of a page reads them all
	}
	return string(text)
}
