// Package column tells what a table's columns, or a part's fields, hold by their names.
package column

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// Role is what a column holds.
type Role int

// The roles, and their number.
const (
	Refs Role = iota
	Quantity
	Value
	Footprint
	Manufacturer
	MPN
	LCSC
	Description
	Alternates
	DNP
	Fitted
	Notes
	Supplier
	SupplierPart
	X
	Y
	Net
	Roles
)

// Rank is how surely a header names its role.
type Rank int

// The ranks.
const (
	Sure Rank = iota
	Likely
	// Possible headers are used if there is nothing better, and if their cells bear them out.
	Possible
)

// Meaning is one thing that a header can mean.
type Meaning struct {
	Role Role
	Rank Rank
}

// Key also evens out the spellings of "manufacturer", "number" and "quantity".
func Key(header string) string { return headerSpellings().Replace(plain.Key(header)) }

var headerSpellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"manufacturers", "mfr", "manufacturer", "mfr", "manufacture", "mfr", "manuf", "mfr", "manf", "mfr", "mfgr", "mfr", "mfg", "mfr",
		"numbers", "no", "number", "no", "nummer", "no", "numero", "no", "num", "no", "nr", "no",
		"quantity", "qty", "quantite", "qty", "qnty", "qty", "ue", "u", "ae", "a", "ー", "")
})

var headerNames = sync.OnceValue(func() map[string][]Meaning {
	names := map[string][]Meaning{}
	add := func(role Role, rank Rank, list string) {
		for name := range strings.SplitSeq(list, ",") {
			key := Key(name)
			names[key] = append(names[key], Meaning{role, rank})
		}
	}
	add(Refs, Sure, `designator, designators, refdes, reference designator, reference designators, ref designator, ref designators,
		part reference, part references, schematic reference, component reference, top designator, bottom designator, bezeichner, referenzbezeichner,
		referenzbezeichnung, bauteilbezeichner, bauteilreferenz, bestückungsposition, repère, repères, repère topo, repère topologique, désignateur, désignateurs,
		designador, リファレンス, リファレンス番号, 参照番号, 参照記号, 参照名, 回路記号, 回路番号, 部品記号, 配置番号, デジグネータ, 位号`)
	add(Refs, Likely, `reference, references, ref, refs, ref no, referenz, referenzen, referencia, 記号, ロケーション, 実装位置`)
	add(Refs, Possible, `part, parts, part id, name, names, item, id, position, positions, pos, location, locations, component, components, designation,
		bauteil, bauteile, bezeichnung, kennzeichen, composant, composants, 部品番号, 番号, 部品, 位置, `+cartHeaders)
	add(Quantity, Sure, `qty per pcb, qty per board, qty/board, qty/pcb, qty per unit, qty per assembly, qty per, unit qty, menge pro platine,
		anzahl pro platine, qté par carte, quantité par carte, 員数`)
	add(Quantity, Likely, `qty, qty 1, quantities, qnt, quan, count, pcs, pieces, component count, qty required, required qty, menge, anzahl, anz, stück, stückzahl, stk, qté, nombre, nb,
		cantidad, 数量, 個数, 数, 使用数, 使用数量, 必要数, 用量`)
	add(Quantity, Possible, `amount, order qty, qty ordered, requested qty, requested qty 1, build qty, total qty, qty total, bestellmenge, gesamtmenge, quantité commandée, 注文数, 注文数量, 発注数`)
	add(Value, Sure, `value, values, val, part value, component value, wert, bauteilwert, valeur, valor, 値, 定数, 定数値, 容量, 值`)
	add(Value, Likely, `comment, designation, 規格, 仕様`)
	add(Value, Possible, `name, part, part name, part type, device, component, cmp name, libref, bezeichnung, bauteil, composant, 部品名, 品名, 名称, コメント`)
	add(Footprint, Sure, `footprint, footprints, pcb footprint, footprint name, empreinte, フットプリント, 封装`)
	add(Footprint, Likely, `package, package/case, package/footprint, case, case/package, pattern, pcb decal, decal, gehäuse, bauform, boîtier, encapsulado, パッケージ, 形状, 外形`)
	add(Manufacturer, Sure, `mfr, mfr 1, mfr name, mf, mfn, maker, make, brand, hersteller, herstellername, fabricant, fabricante, メーカー, メーカー名, 製造元, 製造者, 製造メーカー, 制造商`)
	add(MPN, Sure, `mpn, mpn 1, mfr no, mfr pn, mfr pn 1, mfr part, mfr part no, mfr part no 1, mfr 1 part no, mfr product no, mfr order code, mfp, mfpn, mfr ref,
		herstellernummer, herstellerteilenummer, herstellerartikelnummer, hersteller art nr, hersteller teile nr, herstellerbezeichnung, herstellerbestellnummer, hst teile nr,
		référence fabricant, réf fabricant, référence du fabricant, réf fab, référence constructeur, numéro de pièce fabricant, numéro de pièce du fabricant, n° de pièce fabricant,
		型番, 型名, 型式, 部品型番, メーカー型番, メーカー品番, メーカー型名, メーカー部品番号, メーカー製品番号, 製造元部品番号, 型号`)
	add(MPN, Possible, `part no, pn, mp, model, teilenummer, artikelnummer, art nr, numéro de pièce, reference, 品番, 部品番号`)
	add(LCSC, Sure, `lcsc, lcsc no, lcsc part, lcsc part no, lcsc pn, lcsc code, lcsc id, jlc, jlc part, jlc part no, jlcpcb, jlcpcb no, jlcpcb part, jlcpcb part no, lcsc 部品番号, lcsc 品番`)
	add(Description, Sure, `description, desc, descr, part description, item description, beschreibung, descripción, 説明, 概要, 描述`)
	add(Description, Likely, `detailed description, bezeichnung, benennung, libellé, 品名, 部品名, 内容`)
	add(Alternates, Sure, `alternates, alternate, alternative, alternatives, alternate mpn, alt mpn, alternate part, alternate part no, substitute, substitutes, second source,
		mpn 2, mpn 3, mfr part no 2, mfr part no 3, mfr pn 2, ersatz, ersatztyp, alternativen, équivalent, 代替品, 代替型番, 代替部品`)
	add(DNP, Sure, `dnp, dnf, dni, dnm, dnl, nf, do not populate, do not place, do not fit, do not install, not fitted, not populated, not mounted, no fit, no stuff, no load, nopop,
		exclude from bom, excluded from bom, nicht bestückt, nicht bestücken, unbestückt, non monté, ne pas monter, non câblé, 未実装, 非実装, 不実装, 未搭載`)
	add(Fitted, Sure, `fitted, fit, populate, populated, pop, stuff, stuffed, install, installed, mounted, assemble, assembled, bestückt, bestücken, bestückung, monté, monter, câblé, 実装, 実装有無, 搭載`)
	add(Fitted, Possible, `place, placed, mount, load`)
	add(Notes, Sure, `note, notes, comment, comments, remark, remarks, status, config, variant, assembly, assy, pcba, assembly option, assembly status, assembly note, assembly notes, option, bemerkung, bemerkungen,
		anmerkung, hinweis, kommentar, notiz, remarque, remarques, commentaire, commentaires, 備考, 注記, コメント, メモ, 摘要, 备注`)
	add(Supplier, Sure, `supplier, supplier 1, supplier 2, vendor, distributor, lieferant, fournisseur, 購入先, 仕入先`)
	add(SupplierPart, Sure, `supplier part, supplier part no, supplier part no 1, supplier part no 2, supplier pn, supplier and ref, spn, vendor part, vendor part no, vendor pn,
		distributor part no, distributor pn, order code, digikey, digikey no, digikey pn, digikey part no, dk part no, mouser, mouser no, mouser pn, mouser part no,
		farnell, bestellnummer, référence fournisseur, code commande, 通販コード`)
	add(X, Sure, `x, posx, mid x, center x, centre x, ref x, location x, position x, x loc, x pos, x coordinate, sym x, x座標`)
	add(Y, Sure, `y, posy, mid y, center y, centre y, ref y, location y, position y, y loc, y pos, y coordinate, sym y, y座標`)
	add(Net, Sure, `net, net name, netz, netzname, ネット名`)
	return names
})

// IsName reports whether a text is a known header as it stands.
func IsName(header string) bool { return headerNames()[Key(header)] != nil }

// IsCart reports whether a header is one of cartHeaders.
func IsCart(header string) bool {
	return slices.ContainsFunc(strings.Split(cartHeaders, ","), func(h string) bool { return Key(h) == Key(header) })
}

// cartHeaders are where a distributor's cart keeps whatever the buyer typed, often designators.
const cartHeaders = `customer reference, customer no, customer part no, kundenreferenz, référence client`

var (
	aside         = plain.Pattern(`\s*[(\[].*$`)
	variantHeader = plain.Pattern(`(?i)^(dnp|dnf|fitted|populate)[ _:-]|[ _:-](dnp|dnf|fitted|populate)$`)
)

// Meanings looks a header up whole, then without a bracketed aside, then by either half of a bilingual one.
func Meanings(header string) []Meaning {
	if header == "" || len(header) > 120 {
		return nil
	}
	if found := headerNames()[Key(header)]; found != nil {
		return found
	}
	header = plain.Fold(header)
	if lower := strings.ToLower(header); !strings.ContainsAny(header, "([/") && plain.HasDigit(header) && !strings.Contains(lower, "dn") && !strings.Contains(lower, "fitted") {
		// A shortcut for cells of data, since every row is tried as a header.
		return nil
	}
	name := aside().ReplaceAllString(header, "")
	if m := variantHeader().FindStringSubmatch(name); m != nil {
		name = m[1] + m[2]
	}
	if found := headerNames()[Key(name)]; found != nil {
		// Neither "DNP (Lite)" nor "Qty (50 boards)" need hold for the board as such.
		if r := found[0].Role; r == DNP || r == Fitted || r == Quantity && plain.HasDigit(header) {
			return []Meaning{{r, Possible}}
		}
		return found
	}
	if first, second, ok := strings.Cut(name, "/"); ok {
		a, b := headerNames()[Key(first)], headerNames()[Key(second)]
		if a != nil && b != nil {
			return a
		}
	}
	return nil
}

// Column is one of a table's.
type Column struct {
	Index int
	Rank  Rank
}

// Set says where a table keeps what. Each role's columns are in order of preference.
type Set struct {
	Header []string
	Of     [Roles][]Column
}

// Named returns the columns that a header row names.
func Named(header []string) *Set {
	c := &Set{Header: header}
	for i, cell := range header {
		for _, m := range Meanings(cell) {
			if !slices.ContainsFunc(c.Of[m.Role], func(col Column) bool { return col.Index == i }) {
				c.Of[m.Role] = append(c.Of[m.Role], Column{i, m.Rank})
			}
		}
	}
	for _, list := range c.Of {
		slices.SortStableFunc(list, func(a, b Column) int { return cmp.Compare(a.Rank, b.Rank) })
	}
	return c
}

// Has reports whether there is a column for any of the roles.
func (c *Set) Has(roles ...Role) bool {
	return slices.ContainsFunc(roles, func(r Role) bool { return len(c.Of[r]) > 0 })
}

// First returns the index of a role's best column, or -1.
func (c *Set) First(r Role) int {
	if !c.Has(r) {
		return -1
	}
	return c.Of[r][0].Index
}

// Name names a column for a message.
func (c *Set) Name(index int) say.Text {
	if header := Cell(c.Header, index); header != "" {
		return say.F("column %s", plain.Quote(header))
	}
	return say.F("column %d", index+1)
}

// Cell returns a row's cell, or "" if it has none there.
func Cell(row []string, index int) string {
	if index < 0 || index >= len(row) {
		return ""
	}
	return row[index]
}
