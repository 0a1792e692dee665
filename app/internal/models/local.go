package models

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const (
	localServersVariable = "FANOUT_LOCAL_SERVERS"
	usualLocalServers    = "Ollama=127.0.0.1:11434,llama.cpp=127.0.0.1:8080,LM Studio=127.0.0.1:1234"
	localWait            = 3 * time.Second
)

// LocalServer is an address at which Fanout looked for models.
type LocalServer struct {
	Label string `json:"label"`
	// Name is the provider that it would be connected as.
	Name    string `json:"name"`
	BaseURL string `json:"baseUrl"`
	// Models is empty if none was found.
	Models []string `json:"models"`
	// Problem is set if something answered, but with no models.
	Problem say.Text `json:"problem,omitzero"`
}

// FindLocal asks the usual servers on this computer for their models. It sends no key and stores nothing.
func (r *Registry) FindLocal(ctx context.Context) ([]LocalServer, error) {
	servers, err := localServers(cmp.Or(r.cfg.Variable(localServersVariable), usualLocalServers))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, localWait)
	defer cancel()
	var asking sync.WaitGroup
	for i := range servers {
		servers[i].Name = r.freeName(servers[i].Name, servers[i].BaseURL)
		asking.Go(func() { r.askLocal(ctx, &servers[i]) })
	}
	asking.Wait()
	return servers, nil
}

func (r *Registry) askLocal(ctx context.Context, server *LocalServer) {
	specs, err := fetch(ctx, server.Name, provider.Endpoint{Label: server.Label, BaseURL: server.BaseURL, Client: r.client})
	for _, spec := range specs {
		server.Models = append(server.Models, spec.ID)
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Fault != llm.FaultNetwork {
		server.Problem = failure.Message
	}
}

func localServers(list string) ([]LocalServer, error) {
	servers := []LocalServer{}
	if strings.EqualFold(list, "off") {
		return servers, nil
	}
	for entry := range strings.SplitSeq(list, ",") {
		label, address, paired := strings.Cut(entry, "=")
		name, badName := cleanName(label)
		baseURL, badAddress := cleanURL(name, address)
		if !paired || badName != nil || badAddress != nil || vendor(name) {
			return nil, say.Errorf("%s has the entry %q; write each as NAME=HOST:PORT, with commas between", localServersVariable, entry)
		}
		servers = append(servers, LocalServer{Label: strings.TrimSpace(label), Name: name, BaseURL: baseURL, Models: []string{}})
	}
	return servers, nil
}
