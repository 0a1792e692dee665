//go:build !desktop

package desktop

import (
	"context"
	"net/http"
)

const linked = false

func (*Window) show(context.Context, context.CancelFunc, http.Handler) error { return unavailable() }
