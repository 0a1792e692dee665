//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
)

const dummyKey = "not-a-real-key"

// contender is a program, and its words for the moves of the job.
type contender struct {
	name  string
	start func(p place, url, prompt string) *exec.Cmd
	// delegate starts a helper for each task.
	delegate func(tasks []string) []call
	read     func(p place, file string) call
	// wait is nil where ending the turn waits for the helpers.
	wait []call
}

func contenders() []contender {
	return []contender{fanout, claudeCode("Claude Code", false), claudeCode("Claude Code, background", true), codex, opencode}
}

func fanoutCommand(p place, url string, args ...string) *exec.Cmd {
	return p.command([]string{
		"FANOUT_HOME=" + filepath.Join(p.home, "fanout"), "FANOUT_MODEL=anthropic/claude-sonnet-4-5", "ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + dummyKey,
	}, append([]string{*fanoutPath}, args...)...)
}

var fanout = contender{
	name:  "Fanout",
	start: func(p place, url, prompt string) *exec.Cmd { return fanoutCommand(p, url, "run", prompt) },
	delegate: func(tasks []string) []call {
		var list []object
		for _, task := range tasks {
			list = append(list, object{"type": "general-purpose", "task": task})
		}
		return []call{{"start_helpers", object{"tasks": list, "wait": true}}}
	},
	read: func(_ place, file string) call { return call{"read_file", object{"path": file}} },
}

func oneCallEach(word func(name, task string) call) func([]string) []call {
	return func(tasks []string) (calls []call) {
		for i, task := range tasks {
			calls = append(calls, word(fmt.Sprint("reader", i), task))
		}
		return calls
	}
}

func claudeCode(name string, background bool) contender {
	return contender{
		name: name,
		start: func(p place, url, prompt string) *exec.Cmd {
			env := []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + dummyKey,
				"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
			return p.command(env, *peersPath+"/@anthropic-ai/claude-code-linux-x64/claude", "-p", prompt, "--output-format", "stream-json", "--verbose", "--permission-mode", "manual")
		},
		delegate: oneCallEach(func(name, task string) call {
			return call{"Agent", object{"description": name, "prompt": task, "subagent_type": "general-purpose", "run_in_background": background}}
		}),
		read: func(p place, file string) call {
			return call{"Read", object{"file_path": filepath.Join(p.project, file)}}
		},
	}
}

// Codex has no tool that reads, so it runs cat in its sandbox.
var codex = contender{
	name: "Codex",
	start: func(p place, url, prompt string) *exec.Cmd {
		vendor := *peersPath + "/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl"
		argv := []string{vendor + "/bin/codex", "exec", "--json"}
		for _, setting := range []string{
			`model_provider="bench"`, fmt.Sprintf(`model_providers.bench={name="bench",base_url="%s/v1",env_key="BENCH_KEY",wire_api="responses"}`, url),
			"agents.max_concurrent_threads_per_session=4", "analytics.enabled=false", "check_for_update_on_startup=false", "feedback.enabled=false",
			"features.apps=false", "features.daemon_auto_start=false", "features.plugins=false", `otel.metrics_exporter="none"`,
		} {
			argv = append(argv, "-c", setting)
		}
		return p.command([]string{"BENCH_KEY=" + dummyKey, "PATH=/usr/bin:/bin:" + vendor + "/codex-path"}, append(argv, prompt)...)
	},
	delegate: oneCallEach(func(name, task string) call {
		return call{"collaboration.spawn_agent", object{"task_name": name, "message": task, "fork_turns": "none"}}
	}),
	read: func(_ place, file string) call {
		return call{"exec", fmt.Sprintf(`const ran = await tools.exec_command({cmd: "cat %s", login: false}); text(ran.output)`, file)}
	},
	wait: []call{{"collaboration.wait_agent", object{"timeout_ms": 30000}}},
}

// opencode runs without its snapshots, with which it is slower still.
var opencode = contender{
	name: "opencode",
	start: func(p place, url, prompt string) *exec.Cmd {
		config := get(json.Marshal(object{
			"snapshot": false, "autoupdate": false, "share": "disabled", "model": "anthropic/claude-sonnet-4-5", "enabled_providers": []string{"anthropic"},
			"provider": object{"anthropic": object{"options": object{"baseURL": url + "/v1", "apiKey": dummyKey}}},
		}))
		env := []string{"OPENCODE_CONFIG_CONTENT=" + string(config), "npm_config_offline=true"}
		for _, feature := range []string{"AUTOUPDATE", "CLAUDE_CODE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH", "SHARE"} {
			env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
		}
		return p.command(env, *peersPath+"/opencode-linux-x64/bin/opencode", "run", "--pure", "--format", "json", "--title", "bench", prompt)
	},
	delegate: oneCallEach(func(name, task string) call {
		return call{"task", object{"description": name, "prompt": task, "subagent_type": "general"}}
	}),
	read: func(p place, file string) call {
		return call{"read", object{"filePath": filepath.Join(p.project, file)}}
	},
}
