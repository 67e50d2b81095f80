package engine

import "github.com/afterword/afterword/internal/engine/op"

func sessionParts() []op.Part { return nil }
