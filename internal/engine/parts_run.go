package engine

import (
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/run"
)

func runParts() []op.Part { return []op.Part{run.Part()} }
