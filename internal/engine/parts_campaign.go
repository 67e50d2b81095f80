package engine

import (
	"github.com/afterword/afterword/internal/engine/campaign"
	"github.com/afterword/afterword/internal/engine/document"
	"github.com/afterword/afterword/internal/engine/notebook"
	"github.com/afterword/afterword/internal/engine/op"
	"github.com/afterword/afterword/internal/engine/tables"
)

func campaignParts() []op.Part {
	return []op.Part{campaign.Part(), document.Part(), notebook.Part(), tables.Part()}
}
