package models

import (
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/config"
)

func registryWith(t *testing.T, env map[string]string) *Registry {
	env["FANOUT_HOME"], env["FANOUT_KEYRING"] = t.TempDir(), "off"
	getenv := func(name string) string { return env[name] }
	return New(config.Open(config.FindDirs(getenv), getenv))
}

func TestSavedServiceKeyIsASecretAndYieldsToItsVariable(t *testing.T) {
	env := map[string]string{}
	r := registryWith(t, env)
	if err := r.SetServiceKey("MOUSER_API_KEY", "export MOUSER_API_KEY=dummy-saved"); err != nil {
		t.Fatal(err)
	}
	if key := r.cfg.Variable("MOUSER_API_KEY"); key != "dummy-saved" || !slices.Contains(r.Secrets(), key) {
		t.Errorf("the key is %q, and the secrets are %q", key, r.Secrets())
	}
	if r.SetServiceKey("anthropic", "dummy") == nil {
		t.Error("a provider's key was stored unchecked")
	}
	env["MOUSER_API_KEY"] = "dummy-variable"
	if key := r.cfg.Variable("MOUSER_API_KEY"); key != "dummy-variable" {
		t.Errorf("the key is %q", key)
	}
	if r.SetServiceKey("MOUSER_API_KEY", "dummy-other") == nil {
		t.Error("a key was stored that the variable overrides")
	}
}

func TestLocalServersAreReadFromAList(t *testing.T) {
	servers, err := localServers(usualLocalServers)
	if err != nil || len(servers) != 3 || servers[2].Name != "lm-studio" || servers[2].BaseURL != "http://127.0.0.1:1234/v1" {
		t.Errorf("got %v, %v", servers, err)
	}
	for _, list := range []string{"127.0.0.1:1", "Lab=", "=127.0.0.1:1", "OpenAI=127.0.0.1:1"} {
		if _, err := localServers(list); err == nil || !strings.Contains(err.Error(), localServersVariable) {
			t.Errorf("%q gave %v", list, err)
		}
	}
}
