package engine

import (
	"regexp"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// errCallAsText ends a reply that stands in for a call. A server leaves a call in the
// text when the model misspells its template's markup, or when it has no parser for that.
var errCallAsText = &llm.Error{Fault: llm.FaultModel, Message: say.F("The model keeps writing its tool calls as text, so nothing was run. Choose a model that is made for tools, or turn on tool calls in its server: --jinja in llama.cpp, a tool-call parser in vLLM.")}

// writtenCall finds the name in the ways that models write a call.
var writtenCall = regexp.MustCompile(`(?m)"(?:name|tool|tool_name|function)"\s*:\s*"(?:functions\.)?([\w-]+)"\s*,\s*"(?:arguments|parameters|args|input)"` +
	`|"(?:arguments|parameters)"\s*:\s*\{.*\}\s*,\s*"name"\s*:\s*"([\w-]+)"` +
	`|(?:<function=|invoke name="|<tool_call>\s*|\[TOOL_CALLS\]\s*|to=functions\.|call:)([\w-]+)` +
	`|^\[?([\w-]+)\((?:\w+\s*=|\{")`)

// aside is the most bytes of prose that follow a call, as in "Let me know the result."
const aside = 100

// callAsText reports whether a reply is a call, or ends in a call of one of the tools. One that goes on in prose only speaks of it.
func callAsText(text string, tools []llm.Tool) bool {
	matches := writtenCall.FindAllStringSubmatchIndex(text, -1)
	if matches == nil {
		return false
	}
	last := matches[len(matches)-1]
	name := string(writtenCall.ExpandString(nil, "$1$2$3$4", text, last))
	offered := slices.ContainsFunc(tools, func(t llm.Tool) bool { return t.Name == name })
	line := text[strings.LastIndex(text[:last[0]], "\n")+1:]
	// A call in the middle of a line counts only if nothing follows it.
	if before := strings.TrimLeft(line[:len(line)-len(text[last[0]:])], " \t{[`"); before != "" && before[0] != '<' {
		return offered && strings.ContainsAny(text[len(text)-1:], "}>")
	}
	after := text[strings.LastIndexAny(text, "}])>`")+1:]
	// With a name that is no tool's, it may be JSON or code that was asked for, unless it is all that there is.
	whole := after == "" && strings.ContainsAny(text[:1], "{<") && len(matches) == 1
	return whole || offered && len(after) <= aside
}

// correct tells the model that its call was only text, unless it has just been told so.
func (r *Run) correct() error {
	if r.corrected {
		return errCallAsText
	}
	r.corrected = true
	return r.add(&thread.Input{
		Source: thread.Notice, Note: say.F("The model wrote a tool call as text, so it did not run. It was asked to make the call properly."),
		Text: "You wrote a tool call as text, so nothing was run. Make the call through your tools. If it was only an example, answer in plain words.",
	})
}
