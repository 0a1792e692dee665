package shell

import (
	"strings"
	"testing"
)

func TestFlashCommandsAreFoundWithTheirDevices(t *testing.T) {
	const any, none = "[]", ""
	dir := t.TempDir()
	for want, commands := range map[string][]string{
		any: {
			"pio run -t upload", "platformio run --target=uploadfs -e esp32", "pio test -e native -e uno", "idf.py build flash monitor", "idf.py erase-flash",
			"west flash -r jlink", "openocd -f board.cfg -c 'program a.elf verify reset exit'", "probe-rs run --chip nRF52840 app",
			"avrdude -c usbasp -P usb -p m328p -U flash:w:a.hex", "python3 -m esptool write_flash 0 a.bin", "make && sudo -E west flash",
			"python $IDF_PATH/tools/idf.py flash", `bash -lc "cd fw; pio run -t upload"`, "echo 'west flash' | sh", "esptool -p $PORT erase_flash",
			"for p in a b; do esptool.py --port /dev/ttyUSB* erase_flash; done", "if ($x) { .\\tools\\ESPTOOL.EXE erase_flash }", "esptool write_flash 0 version",
			"ESPPORT=/dev/a make; idf.py flash", "echo $(west flash)",
			"make flash", "make -j8 all fuses", "make -C fw erase_chip", "make set-lock-bits", "ninja app-flash", "just burnFuses", "npm run upload",
			"cmake --build build --target flash", "west build -t flash", "./flash.sh", "sudo bash tools/erase-all.sh", "python3 scripts/program_board.py",
			"st-flash write a.bin 0x8000000", "espefuse.py burn_efuse JTAG_DISABLE", "cargo flash --chip x", "idf.py efuse-burn X",
			"cmake --build b --target all flash", "cmake --build b --target=flash", "ssh pi 'cd fw; make flash'", "sh -c 'flash-board now'", "docker run x './flash.sh now'",
		},
		"[/dev/a]": {
			"pio run -t upload --upload-port /dev/a", "uv run esptool --port=/dev/a write-flash 0 a.bin", "ESPPORT=/dev/a idf.py flash",
			"env ESPTOOL_PORT=/dev/a timeout 60 esptool.py chip_id", "avrdude -p m328p -P/dev/a -U flash:w:a.hex", "ESPPORT=/dev/b idf.py -p /dev/a flash | tee log",
		},
		"[/dev/a /dev/b]": {"idf.py -p /dev/b flash && idf.py -p /dev/a flash"},
		"[0483:374b]":     {"probe-rs download --probe 0483:374b a.elf"},
		none: {
			"pio run", "pio test -e native", "idf.py build", "west build -b nrf52dk", "esptool.py --chip esp32 merge_bin -o flash.bin 0 a.bin", "esptool version",
			"openocd --version", "probe-rs list", "west flash --help", "which openocd avrdude", "command -v esptool", "pip install esptool",
			"python -m pip install -U esptool", "sudo apt-get install -y openocd", "echo west flash", `git commit -m "fix idf.py flash"`, "cat openocd.cfg", "ls tools/openocd",
			"grep -r avrdude . && bash build.sh", "make", "make clean all", "make flash.bin", "make -C flash", "gcc -c flash.c", "cat flash.sh", "./program", "cargo build",
			"pio run -t clean -e uno_isp", "west build -t rom_report samples/flash_shell", "cmake -Bout -S samples/flash", "make app.dfu", "ctest -R 'flash driver'",
		},
	} {
		for _, command := range commands {
			got := none
			if devices, _ := flashing(command, dir); devices != nil {
				got = "[" + strings.Join(devices, " ") + "]"
			}
			if got != want || New(Options{Project: dir}).Intent(t.Context(), command, dir).Once != (want != none) {
				t.Errorf("%q: got %q, want %q", command, got, want)
			}
		}
	}
}

func TestLiveOutputKeepsColoursAndTheResultDoesNot(t *testing.T) {
	var live string
	out := output{stream: func(text string) { live += text }}
	for _, b := range []byte("10%\x1b[K\x1b[32m\r99%\x1b[0m\r\n\x1b[?25l\x1b[>4;2m\x1b[1;38;5;9merror\x1b[m: x") {
		_, _ = out.Write([]byte{b})
	}
	if want := "10%\r\x1b[32m99%\x1b[0m\n\x1b[1;38;5;9merror\x1b[m: x"; live != want {
		t.Errorf("the screen got %q, want %q", live, want)
	}
	if text := out.take(); text != "99%\nerror: x" {
		t.Errorf("the model got %q", text)
	}
}
