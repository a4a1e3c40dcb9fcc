package lsp

import (
	"cmp"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/latch/latch/interp"
)

func (d *document) definition(offset int) []protocol.Location {
	if m, ok := d.script.MentionAt(offset); ok && m.Declared.Source != nil {
		return []protocol.Location{d.location(m.Declared)}
	}
	return []protocol.Location{}
}

func (s *server) references(p *protocol.ReferenceParams) ([]protocol.Location, error) {
	locations := []protocol.Location{}
	d := s.documents[p.TextDocument.URI]
	if d == nil {
		return locations, nil
	}
	for _, m := range d.script.References(d.offset(p.Position)) {
		if p.Context.IncludeDeclaration || m.Span != m.Declared {
			locations = append(locations, d.location(m.Span))
		}
	}
	return locations, nil
}

func (d *document) symbols(int) []protocol.DocumentSymbol {
	kinds := map[string]protocol.SymbolKind{
		"room": protocol.SymbolKindNamespace, "flag": protocol.SymbolKindBoolean, "action": protocol.SymbolKindMethod,
		"macro": protocol.SymbolKindFunction, "scenario": protocol.SymbolKindEvent,
	}
	all := slices.DeleteFunc(d.script.Program.Symbols(), func(sym interp.Symbol) bool { return sym.Declared.Source != d.source })
	slices.SortStableFunc(all, func(a, b interp.Symbol) int { return a.Declared.Offset - b.Declared.Offset })
	symbols := []protocol.DocumentSymbol{}
	for _, sym := range all {
		at := d.rangeOf(sym.Declared)
		kind := cmp.Or(kinds[sym.Kind], protocol.SymbolKindVariable)
		symbols = append(symbols, protocol.DocumentSymbol{Name: sym.Name, Detail: &sym.Kind, Kind: kind, Range: at, SelectionRange: at})
	}
	return symbols
}

// flatSymbols is symbols for an editor that takes only the older form.
func (d *document) flatSymbols(offset int) []protocol.SymbolInformation {
	flat := []protocol.SymbolInformation{}
	for _, sym := range d.symbols(offset) {
		info := protocol.SymbolInformation{Location: protocol.Location{URI: d.uri, Range: sym.Range}}
		info.Name, info.Kind = sym.Name, sym.Kind
		flat = append(flat, info)
	}
	return flat
}
