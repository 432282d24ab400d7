package handlers

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/swaggest/swgui/v5emb"
)

// referencePage is Swagger UI. Every address in it is relative to the server's
// root, so that it works under any path prefix that a proxy adds.
const referencePage = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Engram API</title>
<link rel="icon" href="%[1]sconsole/icon.svg">
<link rel="stylesheet" href="%[1]sdocs/swagger-ui.css">
<div id="swagger-ui"></div>
<script src="%[1]sdocs/swagger-ui-bundle.js"></script>
<script>
  const url = new URL("%[1]sopenapi.yaml", location.href).href;
  window.ui = SwaggerUIBundle({
    url, dom_id: "#swagger-ui", deepLinking: true, validatorUrl: null, defaultModelsExpandDepth: -1,
  });
  // Swagger UI takes NDJSON for JSON, and would send its example as one quoted string.
  const sample = ui.fn.getSampleSchema;
  ui.fn.getSampleSchema = (schema, type, ...rest) =>
    sample(schema, type === "application/x-ndjson" ? "text/plain" : type, ...rest);
</script>
</html>
`

// reference serves the API's reference at /docs, and the library's files under it.
func reference() handler {
	files := from(v5emb.New("", "", "/docs/"))
	return func(r *request) (response, error) {
		if strings.TrimSuffix(r.URL.Path, "/") != "/docs" {
			return files(r)
		}
		root := "./"
		if strings.HasSuffix(r.URL.Path, "/") {
			root = "../"
		}
		return func(r *request) error {
			return r.write(http.StatusOK, "text/html; charset=utf-8", fmt.Appendf(nil, referencePage, root))
		}, nil
	}
}
