package engine

import (
	"github.com/afterword/afterword/internal/engine/learning"
	"github.com/afterword/afterword/internal/engine/op"
)

func learningParts() []op.Part { return []op.Part{learning.Part()} }
