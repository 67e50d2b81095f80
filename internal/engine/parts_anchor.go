package engine

import "github.com/afterword/afterword/internal/engine/op"

func anchorParts() []op.Part { return nil }
