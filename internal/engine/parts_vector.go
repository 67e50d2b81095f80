package engine

import "github.com/afterword/afterword/internal/engine/op"

func vectorParts() []op.Part { return nil }
