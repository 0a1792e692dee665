// Package roles makes the agents electronics engineers: what all of them are told, and the built-in helper types.
package roles

import (
	_ "embed"
	"strings"

	"fanout/helpers"
	"fanout/helpers/say"
)

var (
	// Field is in every agent's prompt.
	//go:embed field.md
	Field string
	//go:embed reviewer.md
	reviewer string
	//go:embed component-research.md
	research string
	//go:embed sourcing-bom.md
	sourcing string
)

// Types come before the core's own general-purpose.
var Types = []helpers.HelperType{{
	Name: "reviewer", Label: say.F("Reviewer"), Instructions: reviewer, ReadOnly: true,
	Description: say.F("Independently checks Zener source, schematic, board, ERC/DRC/DFM, manufacturing and sourcing against the spec and request. Returns findings by severity, with evidence. Use after a design change or before ordering. Read-only."),
	Tools:       strings.Fields("read_file glob grep check_board query_netlist query_layout diff_design calculate view_board list_components read_bom source_bom search_library read_datasheet record_part"),
}, {
	Name: "component-research", Label: say.F("Component research"), Instructions: research, ReadOnly: true,
	Description: say.F("Compares parts from libraries, datasheets and the web. Recommends one, with key figures, package, pinout concerns and availability. Start one per part family, several at once. Read-only."),
	Tools:       strings.Fields("read_file glob grep search_library find_parts web_search web_fetch read_datasheet record_part query_netlist calculate read_bom"),
}, {
	Name: "sourcing-bom", Label: say.F("Sourcing & BOM"), Instructions: sourcing,
	Description: say.F("Writes the BOM, sets manufacturer and MPN in Zener or KiCad, and checks stock, price breaks, MOQ, lifecycle and alternates. Flags single-source, low-stock and end-of-life parts. Tell it the number of boards."),
	Tools:       strings.Fields("read_file glob grep write_file edit_file read_bom source_bom export_bom export_fab find_parts list_components set_part edit_schematic check_board diff_design read_datasheet"),
}}
