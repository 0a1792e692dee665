package windowtest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// inspector speaks WebKit's remote inspector protocol, in which each command for the page travels
// as a string inside a Target message.
type inspector struct {
	addr   string
	conn   *websocket.Conn
	target string
	lastID int
}

type message struct {
	ID     int
	Method string
	Params struct {
		Message    string
		TargetInfo struct{ TargetID, Type string }
	}
	Result evaluation
	Error  *struct{ Message string }
}

type evaluation struct {
	WasThrown bool
	Result    struct{ ObjectID, Description, Value string }
}

// eval returns the JSON of a JavaScript expression's value, awaiting it if it is a promise.
func (in *inspector) eval(limit time.Duration, js string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	if in.conn == nil {
		if err := in.connect(ctx); err != nil {
			return "", err
		}
	}
	promise, err := in.call(ctx, "Runtime.evaluate", map[string]any{
		"expression": "(async () => JSON.stringify(await (\n" + js + "\n)) ?? 'null')()",
	})
	if err != nil {
		return "", err
	}
	settled, err := in.call(ctx, "Runtime.awaitPromise", map[string]any{"promiseObjectId": promise.Result.ObjectID})
	return settled.Result.Value, err
}

var socketPath = regexp.MustCompile(`/socket/\d+/\d+/WebPage`)

// connect reads the page's socket from the server's list. Opening the socket before it is listed crashes the program.
func (in *inspector) connect(ctx context.Context) error {
	client := http.Client{Timeout: timeout, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + in.addr + "/")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	list, err := io.ReadAll(response.Body)
	if err != nil || !socketPath.Match(list) {
		return errors.Join(errors.New("the inspector lists no page"), err)
	}
	if in.conn, _, err = websocket.Dial(ctx, "ws://"+in.addr+string(socketPath.Find(list)), nil); err != nil {
		return err
	}
	in.conn.SetReadLimit(-1)
	for in.target == "" && err == nil {
		_, err = in.read(ctx)
	}
	return err
}

func (in *inspector) close() {
	if in.conn != nil {
		_ = in.conn.CloseNow()
	}
	in.conn, in.target = nil, ""
}

// read returns the next message, unwrapped if it is from the page.
func (in *inspector) read(ctx context.Context) (message, error) {
	var outer, inner message
	if err := wsjson.Read(ctx, in.conn, &outer); err != nil {
		in.close()
		return message{}, err
	}
	switch outer.Method {
	case "Target.targetCreated":
		if outer.Params.TargetInfo.Type == "page" {
			in.target = outer.Params.TargetInfo.TargetID
		}
	case "Target.dispatchMessageFromTarget":
		// Events have parameters of every shape, and none is needed.
		var head struct{ ID int }
		if err := json.Unmarshal([]byte(outer.Params.Message), &head); err != nil || head.ID == 0 {
			return message{}, err
		}
		err := json.Unmarshal([]byte(outer.Params.Message), &inner)
		return inner, err
	}
	return outer, nil
}

func (in *inspector) call(ctx context.Context, method string, params map[string]any) (evaluation, error) {
	in.lastID += 2
	outerID, innerID := in.lastID-1, in.lastID
	inner, _ := json.Marshal(map[string]any{"id": innerID, "method": method, "params": params}) // strings always encode
	if err := wsjson.Write(ctx, in.conn, map[string]any{
		"id":     outerID,
		"method": "Target.sendMessageToTarget",
		"params": map[string]any{"targetId": in.target, "message": string(inner)},
	}); err != nil {
		in.close()
		return evaluation{}, err
	}
	for {
		reply, err := in.read(ctx)
		switch {
		case err != nil:
			return evaluation{}, err
		case reply.Error != nil && (reply.ID == outerID || reply.ID == innerID):
			return evaluation{}, fmt.Errorf("%s: %s", method, reply.Error.Message)
		case reply.ID == innerID && reply.Result.WasThrown:
			return evaluation{}, errors.New("threw " + reply.Result.Result.Description + reply.Result.Result.Value)
		case reply.ID == innerID:
			return reply.Result, nil
		}
	}
}
