//go:build !desktop

package desktop

import (
	"context"
	"net/http"
)

const linked = false

func (*Window) show(context.Context, http.Handler) error { return unavailable() }
