package design

import (
	"slices"
	"testing"

	"fanout/helpers/say"
)

func TestAFailedMatchLeavesTheNamesAsTheyWere(t *testing.T) {
	want := []string{"unconnected-(U1-Pad1)", "GND"}
	names := slices.Clone(want)
	if _, err := Match(say.F("net"), "MOTOR_ENABLE", names, nil); err == nil || !slices.Equal(names, want) {
		t.Errorf("names = %q, error = %v", names, err)
	}
}
