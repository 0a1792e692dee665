package models

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/provider"
)

var (
	dateSuffix    = regexp.MustCompile(`-(\d{8}|\d{4}-\d\d-\d\d)$`)
	versionNumber = regexp.MustCompile(`(\d+)(?:[.-](\d\d?)\b)?`)
	word          = regexp.MustCompile(`[a-z]+`)
)

func undated(id string) string { return dateSuffix.ReplaceAllString(id, "") }

// find matches an id exactly, or else an alias with its dated form.
func find(specs []provider.Spec, id string) provider.Spec {
	i := slices.IndexFunc(specs, func(spec provider.Spec) bool { return spec.ID == id })
	if alias := undated(id); i < 0 {
		i = slices.IndexFunc(specs, func(spec provider.Spec) bool {
			return strings.HasPrefix(spec.ID, alias) && undated(spec.ID) == alias
		})
	}
	if i < 0 {
		return provider.Spec{}
	}
	return specs[i]
}

// generation reads 4.5 from "claude-opus-4-5-20251101" and from "gpt-4.5".
func generation(id string) []int {
	match := versionNumber.FindStringSubmatch(undated(id))
	if match == nil {
		return nil
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return []int{major, minor}
}

// family is an id without its numbers: "claude sonnet", "gpt sol".
func family(id string) string { return strings.Join(word.FindAllString(id, -1), " ") }

// newestFirst orders models of one generation by price, the dearest first.
func newestFirst(a, b provider.Spec) int {
	price := func(spec provider.Spec) float64 { return cmp.Or(spec.Prices, &provider.Prices{}).Output }
	return cmp.Or(slices.Compare(generation(b.ID), generation(a.ID)), cmp.Compare(price(b), price(a)))
}

// newest returns the newest of the models that suit, or one with no ID.
func newest(specs []provider.Spec, suits func(provider.Spec) bool) (found provider.Spec) {
	for _, spec := range specs {
		if suits(spec) && (found.ID == "" || newestFirst(spec, found) < 0) {
			found = spec
		}
	}
	return found
}

// assume describes a model that the catalogue lacks by its nearest forerunner: the newest of its
// family or, in a family that is new too, the dearest of its maker's newest.
func assume(specs []provider.Spec, id string) provider.Spec {
	own, age := family(id), generation(id)
	maker, _, _ := strings.Cut(own, " ")
	older := func(known provider.Spec) bool { return slices.Compare(generation(known.ID), age) <= 0 }
	var spec provider.Spec
	for _, akin := range []func(provider.Spec) bool{
		func(known provider.Spec) bool { return family(known.ID) == own && older(known) },
		func(known provider.Spec) bool { return family(known.ID) == own },
		func(known provider.Spec) bool {
			return strings.HasPrefix(family(known.ID)+" ", maker+" ") && older(known)
		},
	} {
		if spec.ID == "" && age != nil {
			spec = newest(specs, akin)
		}
	}
	if spec.Prices != nil {
		spec.Prices = new(*spec.Prices)
		spec.Prices.Estimated = true
	}
	spec.ID, spec.Label, spec.Retires, spec.TextOnly, spec.Estimated = "", "", "", false, spec.Window > 0
	return spec
}
