package afterword

import "context"

// Project is one repository's memory. Its ID is empty until something is written to it.
type Project struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Keys are what the project is known by, such as "remote:github.com/acme/shop".
	Keys []string `json:"keys"`
	// Orgs are the orgs whose notes reach it.
	Orgs []string `json:"orgs"`
	// Notes counts the active notes that were written in it.
	Notes int `json:"notes"`
}

// ProjectResponse describes the caller's project.
type ProjectResponse struct {
	Project  Project  `json:"project"`
	Warnings []string `json:"warnings,omitempty"`
}

// Project returns the project that the caller is in.
func (c *Client) Project(ctx context.Context) (ProjectResponse, error) {
	return call[ProjectResponse](ctx, c, "project", struct{}{})
}

// ProjectsResponse lists projects, oldest first.
type ProjectsResponse struct {
	Projects []Project `json:"projects"`
}

// ListProjects returns every project that the caller may see.
func (c *Client) ListProjects(ctx context.Context) (ProjectsResponse, error) {
	return call[ProjectsResponse](ctx, c, "list_projects", struct{}{})
}

// LinkProjectRequest names another project by its name, remote or id.
type LinkProjectRequest struct {
	Other string `json:"other"`
}

// LinkProject makes another project and the caller's one and the same. It cannot be undone.
func (c *Client) LinkProject(ctx context.Context, request LinkProjectRequest) (ProjectResponse, error) {
	return call[ProjectResponse](ctx, c, "link_project", request)
}
