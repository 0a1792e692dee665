package symbols

import (
	"slices"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
)

func fieldsOf(symbol *sexpr.Node, want design.Role) []*sexpr.Node {
	return slices.DeleteFunc(symbol.Children("property"), func(field *sexpr.Node) bool { return design.RoleOf(field.Arg(0)) != want })
}

// spelling returns the name that most placed symbols give a field, or "".
func spelling(want design.Role, sheets ...*sexpr.Node) string {
	uses, best := map[string]int{}, ""
	for _, sheet := range sheets {
		for _, symbol := range sheet.Children("symbol") {
			for _, field := range fieldsOf(symbol, want) {
				name := field.Arg(0)
				if uses[name]++; uses[name] > uses[best] {
					best = name
				}
			}
		}
	}
	return best
}
