package engine

import (
	"github.com/afterword/afterword/internal/engine/curate"
	"github.com/afterword/afterword/internal/engine/op"
)

func dashboardParts() []op.Part { return []op.Part{curate.Part()} }
