// Package logistic is logistic regression, which with more than two classes is
// softmax regression.
package logistic

import (
	"github.com/guagua-go/guagua/builtin/algorithm/internal/glm"
	"github.com/guagua-go/guagua/plugins/input"
)

// Plugin is the logistic algorithm.
var Plugin = glm.New("logistic", "Logistic regression with two or more classes.", input.Class)
