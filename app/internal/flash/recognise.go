// Package flash knows the commands that program a board, and gives them its port or probe one at a time.
package flash

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Any stands for the device of a command that names none. It may be any port or probe.
const Any = ""

// flasher describes one program.
type flasher struct {
	// flashes reports whether these arguments reach a board. If it is nil, all do that are not idle.
	flashes func(args []string) bool
	// idle are the arguments with which it touches no board.
	idle string
	// options and variable name the port or probe.
	options, variable string
}

var (
	platformio = flasher{flashes: uploads, options: "--upload-port", variable: "PLATFORMIO_UPLOAD_PORT"}
	flashers   = map[string]flasher{
		"pio": platformio, "platformio": platformio,
		"esptool":  {idle: "version elf2image image_info image-info merge_bin merge-bin make_image make-image", options: "-p --port", variable: "ESPTOOL_PORT"},
		"idf":      {flashes: hasFlashAction, options: "-p --port", variable: "ESPPORT"},
		"west":     {flashes: func(args []string) bool { return slices.Contains(args, "flash") }, options: "--esp-device -i --dev-id --snr"},
		"openocd":  {idle: "-v"},
		"probe-rs": {idle: "-V help list chip complete", options: "--probe", variable: "PROBE_RS_PROBE"},
		"avrdude":  {idle: "-?", options: "-P --port"},
	}
)

// Device reports whether a program with these arguments is a flash command, and
// on which port or probe. Variables are those that the command line sets, as NAME=value.
func Device(program string, args, variables []string) (device string, flashes bool) {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	f, known := flashers[strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".py")]
	idle := strings.Fields(f.idle + " -h --help --version")
	if !known || f.flashes != nil && !f.flashes(args) {
		return Any, false
	}
	// An idle word may also be a file's name, so one that follows a board's command or an option's value does not count.
	if i := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(idle, arg) }); i >= 0 &&
		(args[i] == "--help" || !slices.ContainsFunc(args[:i], reachesBoard)) {
		return Any, false
	}
	for _, variable := range variables {
		if value, ok := strings.CutPrefix(variable, f.variable+"="); ok {
			device = value
		}
	}
	if named := values(args, f.options); len(named) > 0 {
		device = named[len(named)-1]
	}
	if device == "usb" || strings.ContainsAny(device, "$*?[") {
		return Any, true
	}
	return device, true
}

func reachesBoard(arg string) bool {
	return strings.Contains(arg, "flash") || slices.Contains([]string{"download", "run", "erase", "-c", "-f", "-U"}, arg)
}

func uploads(args []string) bool {
	if slices.Contains(args, "test") {
		onHost := slices.Equal(slices.Compact(values(args, "-e --environment")), []string{"native"})
		return !onHost && !slices.Contains(args, "--without-uploading")
	}
	return slices.Contains(args, "upload") || slices.ContainsFunc(values(args, "-t --target"), func(target string) bool {
		return strings.HasPrefix(target, "upload") || slices.Contains([]string{"program", "erase", "fuses", "bootloader"}, target)
	})
}

// hasFlashAction also finds app-flash, erase_flash and their like.
func hasFlashAction(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return arg == "flash" || strings.HasSuffix(arg, "-flash") || strings.HasSuffix(arg, "_flash")
	})
}

// values returns what is given to any of the options, as "-p X", "-pX" or "--port=X".
func values(args []string, options string) (found []string) {
	for i, arg := range args {
		for option := range strings.FieldsSeq(options) {
			switch rest, ok := strings.CutPrefix(arg, option); {
			case ok && rest == "" && i+1 < len(args):
				found = append(found, args[i+1])
			case ok && rest != "" && (rest[0] == '=' || len(option) == 2):
				found = append(found, strings.TrimPrefix(rest, "="))
			}
		}
	}
	return found
}

// identity is the same for all names of a device: a link under /dev/serial/by-id,
// macOS's tty and cu, Windows' \\.\COM10, and a probe's VID:PID with or without its serial number.
func identity(device string) string {
	if resolved, err := filepath.EvalSymlinks(device); err == nil && strings.HasPrefix(device, "/") {
		device = resolved
	} else if parts := strings.Split(device, ":"); len(parts) > 2 && len(parts[0]) == 4 {
		device = parts[0] + ":" + parts[1]
	}
	return strings.ToLower(strings.Replace(strings.TrimPrefix(device, `\\.\`), "/dev/tty.", "/dev/cu.", 1))
}
