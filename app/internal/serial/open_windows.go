package serial

import device "go.bug.st/serial"

func openPort(name string, mode *device.Mode) (device.Port, error) { return device.Open(name, mode) }
