package catalog

import (
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	readFile = "read_file"
	editFile = "edit_file"
	glob     = "glob"
	grep     = "grep"
	shell    = "shell"
)

func named(name string, effect tool.Effect, naming tool.Naming) tool.Tool {
	return tool.Tool{Tool: llm.Tool{Name: name}, Effect: effect, Naming: naming}
}

// in returns a project's types as an app would set them up, with general tools and one more of each effect.
func in(project string) Folder {
	type naming = tool.Naming
	return Folder{
		Project: project, Encoding: func() text.Encoding { return text.Encoding{Name: "Windows-1252", Chosen: true} },
		BuiltIn: []Type{
			{Name: "reviewer", Label: say.Plain("Reviewer"), Description: say.Plain("Reviews."), Instructions: "Method\n", Tools: []string{readFile, "measure"}, ReadOnly: true},
			{Name: "researcher", Description: say.Plain("Looks: far."), Instructions: "Look.", Tools: []string{readFile, "download"}, ReadOnly: true},
			{Name: "writer", Description: say.Plain("Writes."), Instructions: "Write.", Tools: []string{readFile, editFile}},
			{Name: "general-purpose", Description: say.Plain("Works."), Instructions: "Work."},
		},
		Tools: []tool.Tool{
			named(readFile, tool.Read, naming{Aliases: "read codebase"}),
			named("write_file", tool.Edit, naming{Aliases: "write edit/editfiles", Broad: true}),
			named(editFile, tool.Edit, naming{Aliases: "edit multiedit edit/editfiles", Broad: true, Apart: true}),
			named(glob, tool.Read, naming{Aliases: "ls codebase"}),
			named(grep, tool.Read, naming{Aliases: "codebase"}),
			named(shell, tool.Command, naming{Aliases: "bash", Broad: true, Apart: true}),
			named("shell_output", tool.Command, naming{Aliases: "shell bash bashoutput", Apart: true}),
			named("shell_stop", tool.Command, naming{Aliases: "shell bash killshell", Apart: true}),
			named("web_fetch", tool.Fetch, naming{Aliases: "webfetch web/fetch", Broad: true}),
			named("ask_user", tool.None, naming{}),
			named("web_search", tool.Fetch, naming{Aliases: "websearch"}),
			named("measure", tool.Read, naming{}),
			named("download", tool.Fetch, naming{}),
			named("stamp", tool.Edit, naming{}),
			named("build", tool.Command, naming{}),
		},
	}
}

func folder(project string) string { return in(project).dir() }
