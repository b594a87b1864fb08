// Writes schemas/, docs/fields.md and the constructs' props from src/model/schema/, and the guard's page from its rules.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { editorSchemas } from './editor-schemas';
import { fieldReference } from './field-reference';
import { guardReference } from './guard-reference';
import { propTypes } from './props';

const root = join(__dirname, '..');

for (const [name, text] of Object.entries(editorSchemas())) writeFileSync(join(root, 'schemas', name), text);
writeFileSync(join(root, 'docs', 'fields.md'), fieldReference());
writeFileSync(join(root, 'docs', 'guard-rules.md'), guardReference());
writeFileSync(join(root, 'constructs', 'props.generated.ts'), propTypes());
