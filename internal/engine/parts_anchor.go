package engine

import (
	"github.com/afterword/afterword/internal/engine/anchor"
	"github.com/afterword/afterword/internal/engine/op"
)

func anchorParts() []op.Part { return []op.Part{anchor.Part()} }
