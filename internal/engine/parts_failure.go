package engine

import "github.com/afterword/afterword/internal/engine/op"

func failureParts() []op.Part { return nil }
