package engine

import "github.com/afterword/afterword/internal/engine/op"

func runParts() []op.Part { return nil }
