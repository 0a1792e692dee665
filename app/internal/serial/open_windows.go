package serial

import (
	"slices"
	"strings"

	device "go.bug.st/serial"
	"go.bug.st/serial/enumerator"
)

// openPort leaves DTR and RTS down, since they reset most boards. A board with
// native USB has no such wiring, and may send nothing until DTR is up.
func openPort(name string, mode *device.Mode) (device.Port, error) {
	ports, _ := enumerator.GetDetailedPortsList()
	native := slices.ContainsFunc(ports, func(port *enumerator.PortDetails) bool {
		return strings.EqualFold(port.Name, name) && port.IsUSB && !resetsByLines(port.VID, port.PID)
	})
	mode.InitialStatusBits = &device.ModemOutputBits{DTR: native, RTS: native}
	return device.Open(name, mode)
}

// resetsByLines knows the bridges of FTDI, Silicon Labs, WCH and Prolific, those on an Uno and a Mega, and the one inside newer ESP32s.
func resetsByLines(vendor, product string) bool {
	id := strings.ToUpper(vendor + ":" + product)
	return slices.ContainsFunc([]string{
		"0403:", "10C4:", "1A86:", "067B:", "2341:0001", "2341:0010", "2341:0042", "2341:0043", "2A03:0042", "2A03:0043", "303A:1001",
	}, func(known string) bool { return strings.HasPrefix(id, known) })
}
