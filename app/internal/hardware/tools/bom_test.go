package tools

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fanout/helpers/tool"
)

func callWith(t *testing.T, content, name, args string) (tool.Result, error) {
	dir, tools := toolsFor(t, map[string]string{"bom.csv": content})
	action, err := tools[name].Prepare(t.Context(), tool.Env{Project: dir}, []byte(args))
	if err != nil {
		return tool.Result{}, err
	}
	return action.Run(t.Context())
}

func TestEachBOMToolTakesAnEncodingAndSaysWhenItAssumedOne(t *testing.T) {
	// In GBK, R2 is marked 不贴.
	const gbk = "Ref,Value,Notes\nR1,1k,\nR2,2k,\xb2\xbb\xcc\xf9\n"
	for name, more := range map[string]string{"read_bom": "", "source_bom": `,"boards":1`, "export_bom": `,"out":"out.csv"`} {
		for encoding, want := range map[string]string{
			"":        "Windows-1252 was assumed",
			"gbk":     "(GBK, comma-separated, header in row 1): 2 lines, 2 listed and 1 placed",
			"klingon": "is not an encoding that Fanout knows",
		} {
			if result, err := callWith(t, gbk, name, `{"encoding":"`+encoding+`"`+more+`}`); !strings.Contains(fmt.Sprint(result.Text, err), want) {
				t.Errorf("%s in %q gives %q, %v", name, encoding, result.Text, err)
			}
		}
	}
}

func TestABOMStatesItsPartsAsFacts(t *testing.T) {
	result, err := callWith(t, "Ref,Qty,Value,MPN,DNP\nR1-R3,3,4k7,RC1,R2\n,4,,SCREW-M3,\n", "read_bom", "{}")
	for _, want := range [][4]string{
		{"bom", "placed", "6"}, {"R1", "value", "4700", "Ω"}, {"R1", "mpn", "RC1"}, {"R1", "fitted", "true"}, {"R2", "fitted", "false"},
		{"R3", "quantity", "2"}, {"SCREW-M3", "quantity", "4"},
	} {
		if !slices.Contains(result.Facts, tool.Fact{Subject: want[0], Property: want[1], Value: want[2], Unit: want[3], Source: "bom.csv"}) {
			t.Errorf("no %v in %v, %v", want, result.Facts, err)
		}
	}
}

func TestALongBOMHasFactsForNoMoreThanItShows(t *testing.T) {
	var long strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&long, "R%d-R%d,1k,RC1\n", 10*n+1, 10*n+9)
	}
	result, err := callWith(t, "Ref,Value,MPN\n"+long.String(), "read_bom", `{"offset":5000}`)
	if err != nil || len(result.Facts) > maxBOMFacts+4 || result.Facts[3].Subject != "R50001" {
		t.Errorf("%d facts, %v", len(result.Facts), err)
	}
}
