package demo

import (
	_ "embed"
	"encoding/json"

	"fanout/app/internal/hardware/parts"
)

const distributor = "Made-up Distributor"

//go:embed listings.json
var listingsJSON []byte

// Market is the demo's only distributor. Its figures are made up, and it uses no network.
func Market() *parts.Market {
	var listings []parts.Listing
	if err := json.Unmarshal(listingsJSON, &listings); err != nil {
		panic("the demo's embedded listings are not valid: " + err.Error())
	}
	return parts.Fixed(distributor, listings)
}
