// Package linear is least-squares regression: ordinary, ridge, lasso or elastic net.
package linear

import (
	"github.com/guagua-go/guagua/builtin/algorithm/internal/glm"
	"github.com/guagua-go/guagua/plugins/input"
)

// Plugin is the linear algorithm.
var Plugin = glm.New("linear", "Linear regression by least squares.", input.Number)
