// Package flash knows the commands that program a board, and gives them its port or probe one at a time.
package flash

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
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
		"esptool":     {idle: "version elf2image image_info image-info merge_bin merge-bin make_image make-image", options: "-p --port", variable: "ESPTOOL_PORT"},
		"idf":         {flashes: hasFlashAction, options: "-p --port", variable: "ESPPORT"},
		"west":        {flashes: with("flash"), options: "--esp-device -i --dev-id --snr"},
		"openocd":     {idle: "-v"},
		"probe-rs":    {idle: "-V help list chip complete", options: "--probe", variable: "PROBE_RS_PROBE"},
		"avrdude":     {idle: "-?", options: "-P --port"},
		"espefuse":    {options: "-p --port", variable: "ESPTOOL_PORT"},
		"espflash":    {idle: "-V save-image completions partition-table", options: "-p --port", variable: "ESPFLASH_PORT"},
		"arduino-cli": {flashes: with("upload -u --upload burn-bootloader"), options: "-p --port"},
		"cargo":       {flashes: with("flash embed espflash")},
		"tinygo":      {flashes: with("flash"), options: "-port"},
		"pyocd":       {flashes: with("flash load erase gdbserver gdb commander cmd")},
		"picotool":    {flashes: with("load erase otp")},
		"nrfutil":     {flashes: with("program erase recover dfu")},
		"commander":   {flashes: with("flash masserase pageerase lock")},
		"dfu-util":    {idle: "-V -l --list"},
		"st-flash":    {}, "stm32_programmer_cli": {}, "stm32flash": {}, "nrfjprog": {idle: "-v -i --ids"}, "jlinkexe": {}, "jlink": {}, "bossac": {},
		"dfu-programmer": {}, "teensy_loader_cli": {}, "flashrom": {}, "minichlink": {}, "wlink": {}, "wchisp": {}, "pymcuprog": {},
		"mspdebug": {}, "iceprog": {}, "openfpgaloader": {}, "minipro": {}, "cargo-flash": {}, "cargo-embed": {},
	}
)

// Device reports whether a program with these arguments is a flash command, and
// on which port or probe. Variables are those that the command line sets, as NAME=value.
func Device(program string, args, variables []string) (device string, flashes bool) {
	f, known := find(program)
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
	if named := Values(args, f.options, false); len(named) > 0 {
		device = named[len(named)-1]
	}
	if device == "usb" || strings.ContainsAny(device, "$*?[") {
		return Any, true
	}
	return device, true
}

// Known reports whether Device can judge a program by its arguments.
func Known(program string) bool {
	_, known := find(program)
	return known
}

// Program returns the name of the program at a path, as it is on any system.
func Program(word string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/"))), ".exe")
}

func find(program string) (flasher, bool) {
	f, known := flashers[strings.TrimSuffix(Program(program), ".py")]
	return f, known
}

func with(words string) func([]string) bool {
	return func(args []string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return slices.Contains(args, word) })
	}
}

// deed matches a word of a name that means flashing, erasing or setting fuses.
var deed = regexp.MustCompile(`^((re|do)?flash(all|er|ing|app|boot|fs|rom)?|(re)?program(mer)?|prog|upload(fs|er)?|(chip|mass)?erase(all|chip|flash)?|` +
	`(write|set|burn)?[elh]?fuses?|burn|(un)?lockbits?|dfu|isp|ispload|(write|prog)flash|avrdude|openocd|jlink)$`)

// Named reports whether the name of a script or of a build's target says that it programs a
// board, as flash-app, burnFuses and erase.sh do. The name of a build's product, such as flash.bin, does not.
func Named(name string) bool {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	if slices.Contains(strings.Fields(".bin .hex .elf .uf2 .o .a .d .c .cpp .h .s .ld .map .lst .img .dfu .srec .out .log"), strings.ToLower(path.Ext(name))) {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(hump.ReplaceAllString(name, "$1 $2")), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, deed.MatchString) || slices.Contains(words, "lock") && slices.Contains(words, "bits")
}

var hump = regexp.MustCompile(`([a-z])([A-Z])`)

func reachesBoard(arg string) bool {
	return strings.Contains(arg, "flash") || slices.Contains([]string{"download", "run", "erase", "-c", "-f", "-U"}, arg)
}

func uploads(args []string) bool {
	if slices.Contains(args, "test") {
		onHost := slices.Equal(slices.Compact(Values(args, "-e --environment", false)), []string{"native"})
		return !onHost && !slices.Contains(args, "--without-uploading")
	}
	return slices.Contains(args, "upload") || slices.ContainsFunc(Values(args, "-t --target", false), func(target string) bool {
		return strings.HasPrefix(target, "upload") || slices.Contains([]string{"program", "erase", "fuses", "bootloader"}, target)
	})
}

// hasFlashAction also finds app-flash, erase_flash and their like.
func hasFlashAction(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return arg == "flash" || strings.HasSuffix(arg, "-flash") || strings.HasSuffix(arg, "_flash") || strings.HasPrefix(arg, "erase") || strings.HasPrefix(arg, "efuse-")
	})
}

// Values returns what is given to any of the options, as "-p X", "-pX" or "--port=X". With
// several, an option takes all the words up to the next, as cmake's --target does.
func Values(args []string, options string, several bool) (found []string) {
	for i, arg := range args {
		for option := range strings.FieldsSeq(options) {
			rest, ok := strings.CutPrefix(arg, option)
			after := args[i+1:]
			switch {
			case ok && rest == "" && len(after) > 0:
				found, after = append(found, after[0]), after[1:]
			case ok && rest != "" && (rest[0] == '=' || len(option) == 2):
				found = append(found, strings.TrimPrefix(rest, "="))
			default:
				continue
			}
			for ; several && len(after) > 0 && !strings.HasPrefix(after[0], "-"); after = after[1:] {
				found = append(found, after[0])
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
