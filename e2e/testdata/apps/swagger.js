import "swagger-ui-dist/swagger-ui.css";
import SwaggerUI from "swagger-ui-dist/swagger-ui-bundle.js";

const parameters = [
  { name: "state", in: "query", schema: { type: "string", enum: ["open", "shut"] } },
  { name: "limit", in: "query", schema: { type: "integer" } },
];
const resource = (name) => {
  const operation = (verb) => ({
    summary: `${verb} ${name}`,
    tags: [name],
    parameters,
    responses: { 200: { description: "Done" } },
  });
  return [`/${name}`, { get: operation("List"), delete: operation("Remove") }];
};
SwaggerUI({
  dom_id: "#app",
  validatorUrl: null,
  docExpansion: "full",
  tryItOutEnabled: true,
  filter: true,
  spec: {
    openapi: "3.0.0",
    info: { title: "Harbour", version: "1" },
    paths: Object.fromEntries(["docks", "locks"].map(resource)),
  },
});
