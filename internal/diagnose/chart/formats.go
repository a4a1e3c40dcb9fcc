package chart

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"unicode"
)

// A look is how a node is coloured, in both formats.
type look struct {
	class, fill, line string
	dashed            bool
}

var looks = []look{
	{string(Needed), "#ffe3a8", "#a86400", false},
	{string(Optional), "#ffffff", "#a86400", true},
	{string(Unreachable), "#fde3e5", "#cc3340", true},
	{string(Item), "#fff6e3", "#a86400", false},
	{string(Room), "#e3e9ff", "#3d5ce0", false},
	{string(Flag), "#dcf3f0", "#0d8379", false},
	{string(Goal), "#d3f2df", "#17814d", false},
}

func (n Node) look() look {
	return looks[slices.IndexFunc(looks, func(l look) bool { return l.class == string(n.Role) || l.class == string(n.Kind) })]
}

// stages returns the nodes of each stage, after those that have none.
func (c *Chart) stages() (stages [][]Node) {
	for _, n := range c.Nodes {
		for len(stages) <= n.Stage {
			stages = append(stages, nil)
		}
		stages[n.Stage] = append(stages[n.Stage], n)
	}
	return stages
}

func escapeDOT(text string) string {
	return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`).Replace(text)
}

// DOT returns the chart in Graphviz's language.
func (c *Chart) DOT() string {
	shapes := map[Kind]string{Room: "box", Item: "box", Flag: "hexagon", Goal: "doubleoctagon"}
	var b strings.Builder
	b.WriteString("digraph level {\n  graph [rankdir=LR, fontname=\"Helvetica\", fontsize=10, fontcolor=\"#6b7284\", nodesep=0.2, ranksep=0.4, pad=0.2")
	if slices.ContainsFunc(c.Nodes, func(n Node) bool { return n.Kind == Item }) {
		b.WriteString(`, label="\nfilled item: needed    dashed item: optional    red: unreachable    heavy arrow: used up"`)
	}
	b.WriteString("]\n  node [fontname=\"Helvetica\", fontsize=11, height=0.32, width=0.4]\n  edge [fontname=\"Helvetica\", fontsize=10, color=\"#6b7284\", arrowsize=0.7]\n")
	for stage, nodes := range c.stages() {
		indent := "  "
		if stage > 0 {
			fmt.Fprintf(&b, "  subgraph cluster_%d {\n    graph [label=\"stage %[1]d\", style=\"rounded,filled\", color=\"#f3f4f8\"]\n", stage)
			indent = "    "
		}
		for _, n := range nodes {
			look, style := n.look(), "filled"
			if n.Kind == Item {
				style += ",rounded"
			}
			if look.dashed {
				style += ",dashed"
			}
			fmt.Fprintf(&b, "%s%s [label=\"%s\", class=%q, shape=%s, style=%q, fillcolor=%q, color=%q]\n", indent, n.ID, escapeDOT(n.Label), look.class, shapes[n.Kind], style, look.fill, look.line)
		}
		if stage > 0 {
			b.WriteString("  }\n")
		}
	}
	stageOf := map[string]int{}
	for _, n := range c.Nodes {
		stageOf[n.ID] = n.Stage
	}
	for _, e := range c.Edges {
		var attributes []string
		if 0 < stageOf[e.To] && stageOf[e.To] < stageOf[e.From] {
			attributes = append(attributes, "constraint=false") // so that the stages stay in order
		}
		if e.Label != "" {
			attributes = append(attributes, `label="`+escapeDOT(e.Label)+`"`)
		}
		if e.BothWays {
			attributes = append(attributes, "dir=none")
		}
		if e.usesUp() {
			attributes = append(attributes, "penwidth=2.2")
		}
		fmt.Fprintf(&b, "  %s -> %s%s\n", e.From, e.To, strings.TrimSuffix(" ["+strings.Join(attributes, ", ")+"]", " []"))
	}
	return b.String() + "}\n"
}

func (e Edge) usesUp() bool { return !e.Kept && strings.HasPrefix(e.From, string(Item)) }

// Mermaid returns the chart as a Mermaid flowchart.
func (c *Chart) Mermaid() string {
	brackets := map[Kind]string{Room: "[%s]", Item: "(%s)", Flag: "{{%s}}", Goal: "((%s))"}
	var b strings.Builder
	b.WriteString("flowchart LR\n")
	for stage, nodes := range c.stages() {
		indent := "  "
		if stage > 0 {
			fmt.Fprintf(&b, "  subgraph stage%d [\"stage %[1]d\"]\n", stage)
			indent = "    "
		}
		for _, n := range nodes {
			fmt.Fprintf(&b, "%s%s"+brackets[n.Kind]+":::%s\n", indent, n.ID, mermaidText(n.Label), n.look().class)
		}
		if stage > 0 {
			b.WriteString("  end\n")
		}
	}
	for _, e := range c.Edges {
		arrow := "-->"
		if e.BothWays {
			arrow = "---"
		} else if e.usesUp() {
			arrow = "==>"
		}
		if e.Label != "" {
			arrow += "|" + mermaidText(e.Label) + "|"
		}
		fmt.Fprintf(&b, "  %s %s %s\n", e.From, arrow, e.To)
	}
	for _, l := range looks {
		fmt.Fprintf(&b, "  classDef %s fill:%s,stroke:%s,color:#1f2430", l.class, l.fill, l.line)
		if l.dashed {
			b.WriteString(",stroke-dasharray:4")
		}
		b.WriteString("\n")
	}
	return b.String()
}

// mermaidText quotes a label, with a code for each sign that Mermaid, Markdown or HTML might act on.
func mermaidText(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			b.WriteString("<br>")
		case r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || r == ' ' || r == ',':
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return `"` + b.String() + `"`
}

// SVG has Graphviz lay the chart out.
func (c *Chart) SVG(ctx context.Context) (string, error) {
	var svg, complaints strings.Builder
	dot := exec.CommandContext(ctx, "dot", "-Tsvg")
	dot.Stdin, dot.Stdout, dot.Stderr = strings.NewReader(c.DOT()), &svg, &complaints
	switch err := dot.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("SVG needs Graphviz's dot, which is not on the PATH; install Graphviz, or use --format dot or mermaid")
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", fmt.Errorf("dot failed: %w: %s", err, strings.TrimSpace(complaints.String()))
	}
	return svg.String(), nil
}
