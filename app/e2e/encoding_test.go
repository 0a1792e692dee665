package e2e

import (
	"strings"
	"testing"
)

// In Shift-JIS, R1 is a 抵抗 and R2 is marked 未実装.
const shiftJISBOM = "Ref,Value,Notes\nR1,\x92\xef\x8dR,\nR2,1k,\x96\xa2\x8e\xc0\x91\x95\n"

func TestABOMIsReadInTheEncodingOfTheFlagTheSettingOrTheLanguage(t *testing.T) {
	u := newUser(t)
	u.write("bom.csv", shiftJISBOM)
	for _, command := range []string{"bom", "check"} {
		_, message := u.exits(2, command, "bom.csv")
		u.contains(message, "line 2 is not Windows-1252", "--encoding")
		u.contains(u.runs(command, "bom.csv", "--encoding", "sjis"), "(Shift-JIS, comma-separated")
	}

	u.env = append(u.env, "LC_ALL=ja_JP.UTF-8")
	u.contains(u.runs("bom", "bom.csv"), "抵抗", "2 listed and 1 placed", "Shift-JIS was assumed")
	u.contains(u.runs("bom", "bom.csv", "--json"), `"encoding":"Shift-JIS","encodingAssumed":true`)
	u.contains(u.runs("check", "--json"), "Shift-JIS was assumed")

	u.write("west.csv", "Ref,Value\nC1,10\xb5F\n")
	u.settings(`{"encoding": "Windows-1252"}`)
	printed := u.runs("bom", "west.csv", "--json")
	if u.contains(printed, "10µF", `"encoding":"Windows-1252"`); strings.Contains(strings.ToLower(printed), "assumed") {
		t.Errorf("an encoding that was chosen is called assumed: %s", printed)
	}

	// A window that has the project open does not lend the command its encoding.
	u.serves()
	u.contains(u.runs("bom", "bom.csv", "--encoding", "Shift-JIS"), "抵抗")
}
