//go:build !desktop

package desktop

import (
	"context"
	"errors"
	"net/http"
)

const linked = false

func (*Window) show(context.Context, http.Handler) error { return errors.ErrUnsupported }
