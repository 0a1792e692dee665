// Package windowtest drives a program's real window from a test, on Linux. It reads the page through
// WebKit's remote inspector and sends real input with xdotool, on an X server and a session bus of
// the test's own. It needs Xvfb, dbus-run-session and xdotool, ImageMagick for screenshots,
// and a C compiler with GTK for the program that plays the rest of the desktop.
package windowtest
