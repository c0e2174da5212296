// Checks the document in the file against the OpenAPI schema and specification.
import { compileErrors, validate } from "@readme/openapi-parser";

const result = await validate(process.argv[2], { resolve: { external: false } });
console.log(result.valid ? `valid, with ${result.warnings.length} warnings` : compileErrors(result));
