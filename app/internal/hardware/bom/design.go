package bom

import "fanout/app/internal/hardware/design"

// SetFitted judges each part of a design as its BOM will, since a field can say DNP in all the ways that a column can.
func SetFitted(parts []*design.Part) {
	components := make([]design.Component, len(parts))
	for i, part := range parts {
		components[i] = part.Component
	}
	var d doubts
	columns, rows := fieldTable(components, &d)
	for i, part := range parts {
		part.Fitted = componentLine(part.Component, columns, rows[i], &d).Placed > 0
	}
}
