package models

import (
	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// The vendors' models as of December 2026. Retired ones stay for
// as long as a stored setting or list may name them, so that none is chosen.
var (
	anthropicSeed = seed{Preferred: "claude-sonnet-5-5", Small: "claude-haiku-5-5", Specs: []provider.Spec{
		model("claude-fable-5-2", "Claude Fable 5.2", 1_000_000, 128_000, toMax, usd(8, 40, 0.2, 10), ""),
		model("claude-fable-5-1", "Claude Fable 5.1", 1_000_000, 128_000, toMax, usd(10, 50, 0.25, 12.5), ""),
		model("claude-fable-5", "Claude Fable 5", 1_000_000, 128_000, toMax, usd(10, 50, 1, 12.5), ""),
		model("claude-opus-5-5", "Claude Opus 5.5", 1_000_000, 128_000, toMax, usd(4, 20, 0.2, 5), ""),
		model("claude-opus-5", "Claude Opus 5", 1_000_000, 128_000, toMax, usd(5, 25, 0.5, 6.25), ""),
		model("claude-opus-4-8", "Claude Opus 4.8", 1_000_000, 128_000, toMax, usd(5, 25, 0.5, 6.25), ""),
		model("claude-opus-4-7", "Claude Opus 4.7", 1_000_000, 128_000, toMax, usd(5, 25, 0.5, 6.25), ""),
		model("claude-opus-4-6", "Claude Opus 4.6", 200_000, 128_000, noXHigh, usd(5, 25, 0.5, 6.25), ""),
		model("claude-opus-4-5-20251101", "Claude Opus 4.5", 200_000, 64_000, thinking{provider.ThinksByBudget, toHigh.efforts}, usd(5, 25, 0.5, 6.25), "2027-01-22"),
		model("claude-opus-4-1-20250805", "Claude Opus 4.1", 200_000, 32_000, budgeted, usd(15, 75, 1.5, 18.75), "2026-08-05"),
		model("claude-opus-4-20250514", "Claude Opus 4", 200_000, 32_000, budgeted, usd(15, 75, 1.5, 18.75), "2026-06-15"),
		model("claude-sonnet-5-5", "Claude Sonnet 5.5", 1_000_000, 128_000, toMax, usd(2, 10, 0.1, 2.5), ""),
		model("claude-sonnet-5", "Claude Sonnet 5", 1_000_000, 128_000, toMax, usd(2, 10, 0.2, 2.5), ""),
		model("claude-sonnet-4-6", "Claude Sonnet 4.6", 200_000, 128_000, noXHigh, usd(3, 15, 0.3, 3.75), ""),
		model("claude-sonnet-4-5-20250929", "Claude Sonnet 4.5", 200_000, 64_000, budgeted, usd(3, 15, 0.3, 3.75), "2026-11-30"),
		model("claude-sonnet-4-20250514", "Claude Sonnet 4", 200_000, 64_000, budgeted, usd(3, 15, 0.3, 3.75), "2026-06-15"),
		model("claude-haiku-5-5", "Claude Haiku 5.5", 1_000_000, 128_000, toMax, above(100_000, 5, 5, usd(0.1, 0.5, 0.01, 0.125)), ""),
		model("claude-haiku-4-5-20251001", "Claude Haiku 4.5", 200_000, 64_000, budgeted, usd(1, 5, 0.1, 1.25), ""),
	}}
	openaiSeed = seed{Preferred: "gpt-6.2-sol", Small: "gpt-6-luna", Specs: []provider.Spec{
		model("gpt-6.2-astra", "GPT-6.2 Astra", 1_050_000, 128_000, toMax, above(272_000, 2, 1.5, usd(8, 40, 0.4, 10)), ""),
		model("gpt-6.2-sol", "GPT-6.2 Sol", 1_050_000, 128_000, toMax, above(272_000, 2, 1.5, usd(2, 10, 0.1, 2.5)), ""),
		model("gpt-6.1-sol", "GPT-6.1 Sol", 1_050_000, 128_000, toMax, usd(2, 10, 0.1, 2.5), ""),
		model("gpt-6.1-terra", "GPT-6.1 Terra", 1_050_000, 128_000, toMax, usd(1, 5, 0.05, 1.25), ""),
		model("gpt-6-astra", "GPT-6 Astra", 1_050_000, 128_000, toMax, usd(10, 50, 1, 12.5), ""),
		model("gpt-6-sol", "GPT-6 Sol", 1_050_000, 128_000, toMax, usd(2, 10, 0.2, 2.5), ""),
		model("gpt-6-luna", "GPT-6 Luna", 1_050_000, 128_000, toMax, usd(0.1, 0.5, 0.01, 0.125), ""),
		model("gpt-5.6-sol", "GPT-5.6 Sol", 1_050_000, 128_000, toMax, usd(4, 20, 0.4, 5), ""),
		model("gpt-5.6-terra", "GPT-5.6 Terra", 1_050_000, 128_000, toMax, usd(2, 12, 0.2, 2.5), ""),
		model("gpt-5.6-luna", "GPT-5.6 Luna", 1_050_000, 128_000, toMax, usd(0.2, 1.2, 0.02, 0.25), ""),
		model("gpt-5.5", "GPT-5.5", 1_050_000, 128_000, toXHigh, usd(5, 30, 0.5, 5), ""),
		model("gpt-5.5-pro", "GPT-5.5 Pro", 1_050_000, 128_000, fromMedium, usd(30, 180, 30, 30), ""),
		model("gpt-5.4", "GPT-5.4", 1_050_000, 128_000, toXHigh, usd(2.5, 15, 0.25, 2.5), ""),
		model("gpt-5.4-pro", "GPT-5.4 Pro", 1_050_000, 128_000, fromMedium, usd(30, 180, 30, 30), ""),
		model("gpt-5.4-mini", "GPT-5.4 Mini", 400_000, 128_000, toXHigh, usd(0.75, 4.5, 0.075, 0.75), ""),
		model("gpt-5.4-nano", "GPT-5.4 Nano", 400_000, 128_000, toXHigh, usd(0.2, 1.25, 0.02, 0.2), "2027-04-01"),
		model("gpt-5.3-codex", "GPT-5.3 Codex", 400_000, 128_000, toHigh, usd(1.75, 14, 0.175, 1.75), ""),
		model("gpt-5.2", "GPT-5.2", 400_000, 128_000, toHigh, usd(1.75, 14, 0.175, 1.75), ""),
		model("gpt-5.1", "GPT-5.1", 400_000, 128_000, toHigh, usd(1.25, 10, 0.125, 1.25), "2027-04-01"),
		model("gpt-5.1-codex", "GPT-5.1 Codex", 400_000, 128_000, toHigh, usd(1.25, 10, 0.125, 1.25), "2026-07-23"),
		model("gpt-5.1-codex-max", "GPT-5.1 Codex Max", 400_000, 128_000, toHigh, usd(1.25, 10, 0.125, 1.25), "2026-07-23"),
		model("gpt-5-codex", "GPT-5 Codex", 400_000, 128_000, toHigh, usd(1.25, 10, 0.125, 1.25), "2026-07-23"),
		model("gpt-5", "GPT-5", 400_000, 128_000, toHigh, usd(1.25, 10, 0.125, 1.25), "2026-12-11"),
		model("gpt-5-mini", "GPT-5 Mini", 400_000, 128_000, toHigh, usd(0.25, 2, 0.025, 0.25), "2026-12-11"),
		model("gpt-5-nano", "GPT-5 Nano", 400_000, 128_000, toHigh, usd(0.05, 0.4, 0.005, 0.05), "2026-12-11"),
		model("gpt-4.1", "GPT-4.1", 1_047_576, 16_384, never, usd(2, 8, 0.5, 2), "2027-01-14"),
		model("gpt-4.1-mini", "GPT-4.1 Mini", 1_047_576, 16_384, never, usd(0.4, 1.6, 0.1, 0.4), "2027-01-14"),
		model("gpt-4.1-nano", "GPT-4.1 Nano", 1_047_576, 16_384, never, usd(0.1, 0.4, 0.025, 0.1), "2026-10-23"),
		model("gpt-4o", "GPT-4o", 128_000, 8192, never, usd(2.5, 10, 1.25, 2.5), "2027-01-14"),
		model("gpt-4o-mini", "GPT-4o Mini", 128_000, 8192, never, usd(0.15, 0.6, 0.075, 0.15), "2027-01-14"),
		model("o4-mini", "o4 Mini", 200_000, 50_000, toHigh, usd(1.1, 4.4, 0.275, 1.1), "2026-10-23"),
		model("o3", "o3", 200_000, 50_000, toHigh, usd(2, 8, 0.5, 2), "2026-12-11"),
		model("o3-mini", "o3 Mini", 200_000, 50_000, toHigh, usd(1.1, 4.4, 0.55, 1.1), "2026-10-23"),
	}}
)

func model(id, label string, window, output int, t thinking, prices *provider.Prices, retires string) provider.Spec {
	return provider.Spec{ID: id, Label: label, Window: window, MaxOutput: output, Thinking: t.way, Efforts: t.efforts, Prices: prices, Retires: retires}
}

type thinking struct {
	way     provider.Thinking
	efforts []llm.Effort
}

var (
	toMax      = thinking{provider.ThinksByLevel, llm.Efforts()}
	toXHigh    = thinking{provider.ThinksByLevel, llm.Efforts()[:4]}
	toHigh     = thinking{provider.ThinksByLevel, llm.Efforts()[:3]}
	fromMedium = thinking{provider.ThinksByLevel, llm.Efforts()[1:4]}
	noXHigh    = thinking{provider.ThinksByLevel, []llm.Effort{"low", "medium", "high", "max"}}
	budgeted   = thinking{way: provider.ThinksByBudget}
	never      = thinking{way: provider.ThinksNever}
)

func usd(input, output, cacheRead, cacheWrite float64) *provider.Prices {
	return &provider.Prices{Input: input, Output: output, CacheRead: cacheRead, CacheWrite: cacheWrite}
}

// above multiplies the prices of input and of output in a request of more than so many tokens.
func above(tokens int, input, output float64, p *provider.Prices) *provider.Prices {
	p.LongFrom, p.Long = tokens, usd(p.Input*input, p.Output*output, p.CacheRead*input, p.CacheWrite*input)
	return p
}
