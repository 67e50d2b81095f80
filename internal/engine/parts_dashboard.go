package engine

import "github.com/afterword/afterword/internal/engine/op"

func dashboardParts() []op.Part { return nil }
